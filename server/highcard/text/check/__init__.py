"""Judging what another program printed for the classic game, for `deck` or for `deal`."""

from highcard.text.check.findings import Fault, Finding
from highcard.text.check.judging import MAX_OUTPUT_BYTES, check_output

__all__ = ["MAX_OUTPUT_BYTES", "Fault", "Finding", "check_output"]
