"""Judging what another program printed for the classic game, for `deck` or for `deal`."""

from highcard.teaching.findings import Fault, Finding
from highcard.teaching.judging import MAX_OUTPUT_BYTES, check_output

__all__ = ["MAX_OUTPUT_BYTES", "Fault", "Finding", "check_output"]
