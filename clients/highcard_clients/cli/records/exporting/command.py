"""What `export` writes."""

import asyncio
import sys
from collections.abc import Iterable

from highcard.errors import Refusal
from highcard.rulesets.highcard.csv_tables import TABLES
from highcard.streams.log import Log, RawLog
from highcard.system.progress import progress_bar
from highcard.text.spreadsheet import BYTE_ORDER_MARK, csv_text
from highcard.text.wording import counted
from highcard.tournaments.log import archive_lines, read_tournament
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.records.places import Place, game_or_tournament, is_file
from highcard_clients.cli.records.scratch import Scratch
from highcard_clients.cli.records.selection import Selection
from highcard_clients.cli.records.source import View


def export_one(place: Place, text: str) -> None:
    async def export() -> None:
        if is_file(text):
            _write_game(await place.view(text))
            return
        async with place.of(text).library() as library:

            async def game() -> None:
                _write_game(await library.view(await library.find(text)))

            async def tournament() -> None:
                async for lines in library.exporter().tournament(text):
                    _write(lines.splitlines())

            await game_or_tournament(text, game, tournament)

    asyncio.run(export())


def export_all(place: Place, chosen: Selection, form: str) -> None:
    table = TABLES.get(form)

    async def export(written: Scratch[None]) -> None:
        left_out = 0
        async with place.library() as library, library.exporter().ended(chosen) as (total, records):
            if table:
                result(BYTE_ORDER_MARK + csv_text([table.headings]))
            with progress_bar("Exporting", total, wanted=not sys.stdout.isatty()) as bar:
                async for record in records:
                    if isinstance(record, RawLog):
                        left_out += not (table or _write_tournament(record, written))
                        continue
                    if record and table:
                        result(csv_text(table.rows(record)))
                    elif isinstance(record, Log):
                        _write(record.lines())
                    if record:
                        written[record.state.id] = None
                    bar.advance()
        if left_out and chosen == Selection():
            note(f"Left out: {counted(left_out, 'tournament')} with a game that is withdrawn.")
        if not len(written):
            note("No ended game matches." if any(chosen) else "No game has ended yet.")

    with Scratch[None]() as games:
        asyncio.run(export(games))


def _write_game(view: View) -> None:
    if not (view.has_ended or view.failure):
        raise Refusal("not_finished", f"game {view.game_id} has not ended, so it has no archive")
    view.note_origin()
    _write(view.lines)
    # What a dishonest server sent is evidence, so it is written all the same.
    view.raise_failure()


def _write_tournament(raw: RawLog, written: Scratch[None]) -> bool:
    """Write it only if every game of it was written, or the file would fail its audit."""
    games = read_tournament(raw).decided_games()
    if is_whole := all(game_id in written for game_id in games):
        _write(line.rstrip(b"\n") for line in archive_lines(raw))
    return is_whole


def _write(lines: Iterable[bytes]) -> None:
    print_json_lines(lines, exactly=not sys.stdout.isatty())
