"""An audit's findings as text: one line a check."""

import os
import sys
from collections import Counter
from typing import Final, get_args

from highcard.audit import Report
from highcard.ledger.report import LedgerReport
from highcard.streams.report import CheckName, Unproven
from highcard.text.wording import counted, one_line
from highcard.tournaments.audit import TournamentReport

_WORDS: Final = {"passed": "ok", "failed": "FAILED", "skipped": "skipped"}
_COLOURS: Final = {"passed": 32, "failed": 31, "skipped": 33}


def report_text(report: Report) -> str:
    origin = f", imported, signed by {report.signer or 'no valid key'}" if report.imported else ""
    games = f", {counted(report.games, 'game')}" if isinstance(report, TournamentReport) else ""
    lines = [f"{_title(report)}, {counted(report.events, 'event')}{games}{origin}"]
    lines += [_check_line(check.status, check.name, str(check)) for check in report.checks]
    lines += [f"Not proved: {unproven.message}." for unproven in report.unproven]
    if failure := report.first_failure:
        place = "" if failure.seq is None else f" at event {failure.seq}"
        lines.append(f"The audit FAILED{place}: {one_line(failure.message)}.")
    else:
        but = ""
        if not report.rules_checked:
            but = ", but the rules were not checked, since the ruleset is not at hand"
        lines.append(f"The audit passed{'' if report.ended else ' so far'}{but}.")
    return "".join(f"{line}\n" for line in lines)


def failure_line(report: Report, place: str | None) -> str:
    where = f" ({place})" if place else ""
    return one_line(f"{_title(report)} FAILED{where}: {report.failure}") + "\n"


def rules_unchecked(records: int) -> str:
    return (
        f"The rules of {counted(records, 'record')} were not checked, since the ruleset is not "
        "at hand; name its file with --ruleset."
    )


class AuditCounts:
    """Counts of many audits. It keeps no report, so it does not grow with them."""

    def __init__(self) -> None:
        self.unreadable = 0
        self.ledger: LedgerReport | None = None
        self._failed = self._games = self._tournaments = self._events = self._imported = 0
        self._without_rules = 0
        self._outcomes: Counter[tuple[str, str]] = Counter()
        self._unproven: Counter[Unproven] = Counter()

    @property
    def failed(self) -> bool:
        return bool(self._failed or (self.ledger and not self.ledger.ok))

    def add(self, report: Report) -> None:
        self._failed += not report.ok
        self._events += report.events
        self._outcomes.update([(check.name, check.status) for check in report.checks])
        self._without_rules += report.ok and not report.rules_checked
        if isinstance(report, TournamentReport):
            self._tournaments += 1
            return
        self._games += 1
        self._imported += report.imported
        self._unproven.update(report.unproven)

    def has_run(self, name: CheckName) -> bool:
        return any(self._outcomes[name, status] for status in _WORDS)

    def text(self) -> str:
        lines = []
        for name in filter(self.has_run, get_args(CheckName)):
            counts = {status: n for status in _WORDS if (n := self._outcomes[name, status])}
            overall = next(each for each in ("failed", "passed", "skipped") if each in counts)
            summary = ", ".join(f"{number:,} {status}" for status, number in counts.items())
            lines.append(_check_line(overall, name, summary))
        for check in self.ledger.checks() if self.ledger else ():
            lines.append(_check_line(check.status, check.name, str(check)))
        for unproven, number in self._unproven.most_common():
            lines.append(f"Not proved for {counted(number, 'game')}: {unproven.message}.")
        return "".join(f"{line}\n" for line in [*lines, self.verdict()])

    def verdict(self) -> str:
        unchecked = f" {rules_unchecked(self._without_rules)}" if self._without_rules else ""
        return self._outcome() + unchecked

    def _outcome(self) -> str:
        imported = f" ({self._imported:,} imported)" if self._imported else ""
        tournaments = f" and {counted(self._tournaments, 'tournament')}" * bool(self._tournaments)
        seen = f"{counted(self._games, 'game')}{imported}{tournaments}"
        seen += f", {counted(self._events, 'event')}"
        unread = f"{counted(self.unreadable, 'archive')} could not be read"
        if self._failed:
            more = f", and {unread}" * bool(self.unreadable)
            more += ", and for the ledger" * bool(self.ledger and not self.ledger.ok)
            return f"The audit FAILED for {self._failed:,} of {seen}{more}."
        if self.failed:
            return f"The audit FAILED for the ledger, though each record holds by itself: {seen}."
        if self.unreadable:
            rest = f" The rest passed: {seen}." if self._events else ""
            return f"The audit is incomplete: {unread}.{rest}"
        return f"The audit passed: {seen}."


def _title(report: Report) -> str:
    kind = "Tournament" if isinstance(report, TournamentReport) else "Game"
    return f"{kind} {report.game or '(no valid id)'}"


def _check_line(status: str, name: str, text: str) -> str:
    word = f"{_WORDS[status]:<7}"
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        word = f"\x1b[{_COLOURS[status]}m{word}\x1b[0m"
    return f"  {word}  {name:<10}  {one_line(text)}"
