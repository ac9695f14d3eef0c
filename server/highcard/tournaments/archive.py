"""Reading a tournament's own lines back. What can be parsed is passed on, for an audit to judge."""

from typing import Any

from highcard.errors import BadInput
from highcard.streams.archive import row_of, take_seal
from highcard.streams.chain import Row
from highcard.streams.json_lines import parse_line, read_lines
from highcard.streams.log import RawLog
from highcard.tournaments.log import too_new


def parse_tournament(data: bytes, first_line: int = 1) -> RawLog:
    """Read the lines however they were saved. Raise BadInput if they are not a log."""
    tournament_id, fields = "", dict[str, Any]()
    rows: list[Row] = []
    for number, line in read_lines(data, first_line):
        fields = parse_line(number, line)
        if not fields.keys() & {"seq", "hash"}:
            raise BadInput(f"line {number} is not an event: it has no seq and no hash")
        rows.append(row_of(len(rows) + 1, fields))
        if fields.get("type") == "tournament_created" and not tournament_id:
            if reason := too_new(rows[-1][1]):
                raise BadInput(reason)
            tournament_id = str(fields.get("tournament"))
    if not rows:
        raise BadInput("it is empty")
    if seal := take_seal(fields):
        rows[-1] = row_of(len(rows), fields)
    return RawLog(tournament_id, rows, seal)
