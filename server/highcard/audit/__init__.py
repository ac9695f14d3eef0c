"""Verifying a log: its form, its chain and seal, every decision in it, and a player's receipts."""

from highcard.audit.auditor import Custody, audit
from highcard.streams.report import Report

__all__ = ["Custody", "Report", "audit"]
