"""What `check` prints: for people, as JSON and as CSV."""

from collections import Counter
from collections.abc import Mapping
from textwrap import fill
from typing import Final, get_args

import msgspec

from highcard.teaching import Fault, Finding
from highcard.teaching.findings import Verdict
from highcard.text.spreadsheet import Cell
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns

CSV_HEADINGS: Final = (
    *("file", "verdict", "rule", "turn", "line", "expected", "found"),
    *("rules", "message"),
)

_WIDTH: Final = 79


def as_json(file: str, finding: Finding) -> bytes:
    return msgspec.json.encode({"file": file, **msgspec.structs.asdict(finding)})


def as_row(file: str, finding: Finding) -> list[Cell]:
    """One row for a file: its first fault, and the names of all the rules that it breaks."""
    if not finding.faults:
        return [file, finding.verdict, *[None] * 6, finding.message]
    first = finding.faults[0]
    fault = first.rule, first.turn, first.line, first.expected, first.found
    return [file, finding.verdict, *fault, _rules(finding), first.message]


def explanation(file: str, finding: Finding) -> str:
    """Return what a file's author needs to read, which is nothing if it passes."""
    if finding.verdict == "unreadable":
        return f"{one_line(file)}: unreadable\n{_indented(finding.message or '')}\n\n"
    faults = (
        f"{one_line(file)}: {_place(fault)}: {fault.rule}\n{_indented(fault.message)}\n"
        for fault in finding.faults
    )
    return "".join(faults) + "\n" * bool(finding.faults)


def overview(findings: Mapping[str, Finding], *, has_seed: bool, has_config: bool) -> str:
    rows = [
        (one_line(file), finding.verdict, _remark(finding)) for file, finding in findings.items()
    ]
    verdicts = Counter(finding.verdict for finding in findings.values())
    totals = ", ".join(f"{verdicts[name]} {name}" for name in get_args(Verdict) if verdicts[name])
    lines = [
        *columns([("File", "Verdict", ""), *rows], "<<<"),
        "",
        f"{counted(len(findings), 'file')}: {totals}.",
    ]
    if not has_seed:
        lines.append("The order of the shuffle was not checked; give --config or --seed for that.")
    elif has_config and any(finding.kind in ("deck", "deal") for finding in findings.values()):
        lines.append(
            "The order of the shuffle in deck and deal was not checked; give --seed for that."
        )
    return "".join(f"{line}\n" for line in lines)


def _remark(finding: Finding) -> str:
    if finding.faults:
        return f"{_rules(finding)}, from {_place(finding.faults[0])}"
    return one_line(finding.message or "") if finding.verdict == "layout" else ""


def _rules(finding: Finding) -> str:
    return " ".join(fault.rule for fault in finding.faults)


def _place(fault: Fault) -> str:
    return f"line {fault.line}" + ("" if fault.turn is None else f" (turn {fault.turn})")


def _indented(text: str) -> str:
    return fill(one_line(text), _WIDTH, initial_indent="    ", subsequent_indent="    ")
