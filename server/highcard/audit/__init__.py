"""Verifying a game: the checks of every stream, every decision in it, and a player's receipts."""

from highcard.audit.auditor import KeptBeside, audit
from highcard.streams.report import Report

__all__ = ["KeptBeside", "Report", "audit"]
