"""The work of `check`: finding the files, and judging each apart from the others."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from highcard.errors import BadInput
from highcard.rulesets.highcard.game_file import MAX_GAME_FILE_BYTES, parse_game_file
from highcard.system.reading import STANDARD_INPUT, opened, over_the_limit, read_limited
from highcard.teaching import MAX_OUTPUT_BYTES, Finding, check_output
from highcard.text.decoding import decode_text
from highcard.text.spreadsheet import BYTE_ORDER_MARK, csv_text
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.teaching import check_report as report


def check_files(
    paths: Sequence[str],
    config: Path | None,
    seed: int | None,
    form: Literal["text", "json", "csv"],
) -> bool:
    """Return whether every file passes."""
    names = None
    if config:
        names, seed, warning = parse_game_file(
            read_limited(config, MAX_GAME_FILE_BYTES), str(config)
        )
        if warning:
            note(f"warning: {warning}")
    files = list(dict.fromkeys(file for path in paths for file in _files_in(path, config)))
    if not files:
        raise BadInput(f"there are no files in {', '.join(paths)}")
    if form == "csv":
        result(BYTE_ORDER_MARK + csv_text([report.CSV_HEADINGS]))
    findings = {}
    for file in files:
        # A name that is not UTF-8 holds surrogates, which no report could hold.
        name = os.fsencode(file).decode(errors="backslashreplace")
        finding = findings[name] = _judge(file, seed, names)
        if form == "json":
            print_json_lines([report.as_json(name, finding)])
        elif form == "csv":
            result(csv_text([report.as_row(name, finding)]))
        else:
            result(report.explanation(name, finding))
    if form == "text":
        result(report.overview(findings, has_seed=seed is not None, has_config=bool(config)))
    return all(finding.verdict in ("exact", "layout") for finding in findings.values())


def _files_in(path: str, config: Path | None) -> Iterator[str]:
    """In a folder, pass over the config, what is hidden, and what is no file, such as a pipe."""
    if path == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 - pathlib's can raise
        yield path
        return
    closed: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if os.path.isfile(file) and not (config and file.samefile(config)):  # noqa: PTH113
                yield str(file)
    # Each is then reported as unreadable, with the cause.
    yield from (error.filename for error in closed)


def _judge(file: str, seed: int | None, names: Sequence[str] | None) -> Finding:
    try:
        with opened(file) as stream:
            data = stream.read(MAX_OUTPUT_BYTES + 1)
    except BadInput as error:
        return Finding("unreadable", message=str(error))
    # All that is judged is ASCII, so a name or a prompt in some code page does no harm.
    text, is_cut = decode_text(data[:MAX_OUTPUT_BYTES], "replace"), len(data) > MAX_OUTPUT_BYTES
    finding = check_output(text, seed, names, is_cut=is_cut)
    if is_cut and not finding.faults:
        limit = over_the_limit(MAX_OUTPUT_BYTES, None)
        return Finding("unreadable", message=f"it is {limit}, and shows no fault up to there")
    return finding
