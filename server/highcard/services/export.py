"""Writing records out, as archives or as CSV."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator

from msgspec import Struct, field

from highcard.errors import Refusal
from highcard.game.commands import ANY
from highcard.game.state import GameLog
from highcard.protocol.summary import summarize
from highcard.rulesets.formats import read_game
from highcard.services.csv_tables import Table
from highcard.services.scratch import Scratch
from highcard.services.source import Library, Record, Selection, Source, View, Withdrawal
from highcard.streams.log import Log, RawLog
from highcard.streams.many_archives import withdrawal_line
from highcard.system.stages import Progress, Stage, unwatched
from highcard.text.spreadsheet import BYTE_ORDER_MARK, csv_text
from highcard.text.wording import counted
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.log import read_tournament

# It is given lines of JSON, without their ends.
Write = Callable[[Iterable[bytes]], None]


class Exported(Struct):
    games: int = 0
    # The records that are not in it, by the reason for which they were withdrawn.
    lacking: Counter[str] = field(default_factory=Counter)
    # Those that a mirror holds, and its server no longer shows.
    withdrawn: int = 0
    # Among many records, one that lacks a game is left out.
    tournaments_left_out: int = 0
    # Those with games that only the choice of ruleset left out.
    other_rulesets: list[str] = []
    # If it is of one game.
    view: View | None = None

    def remarks(self, *, is_filtered: bool = False) -> Iterator[str]:
        """Say what it lacks, and what it holds that a server would not give."""
        if total := self.lacking.total():
            reasons = ", ".join(f"{count:,} {why}" for why, count in sorted(self.lacking.items()))
            unknown = " Any of them might have matched." * is_filtered
            some = counted(total, "record")
            yield f"Left out: {some} that the operator withdrew ({reasons}).{unknown}"
        if self.tournaments_left_out and not is_filtered:
            some = counted(self.tournaments_left_out, "tournament")
            yield f"Left out: {some} with a game that is withdrawn."
        if self.withdrawn:
            yield f"Included: {counted(self.withdrawn, 'game')} that the server no longer shows."


async def export_one(source: Source, text: str, write: Write) -> Exported:
    """Write a game, or a tournament and its games. One that fails its audit is written too."""
    record = await source.named(text)
    exported = Exported()
    if record.kind == "game":
        view = exported.view = record.view()
        if not (view.has_ended or view.failure):
            raise _not_ended(record)
        write(view.lines)
        return exported
    if record.text is None and not read_tournament(record.raw).ending:
        raise _not_ended(record)
    write(_lines(record))
    async for game in source.fetch_games(TournamentAudit(record.raw).games):
        if isinstance(game, Record) and game.withdrawn and not await source.shows_withdrawn():
            game = Withdrawal(game.raw.id, game.withdrawn)
        if isinstance(game, Withdrawal):
            write([withdrawal_line(*game)])
            exported.lacking[game.reason] += 1
        else:
            write(_lines(game))
            exported.withdrawn += bool(game.withdrawn)
    return exported


async def export_archives(
    library: Library, chosen: Selection, write: Write, progress: Progress = unwatched
) -> Exported:
    exported = Exported()
    with Scratch[None]() as written:
        async for log in chosen_logs(library, chosen, exported, progress):
            if isinstance(log, Log):
                write(log.lines())
                written[log.state.id] = None
                continue
            tournament = read_tournament(log)
            if chosen.ruleset not in (ANY, tournament.settings.ruleset):
                continue
            if all(game_id in written for game_id in tournament.decided_games()):
                write(_lines(Record(log)))
            else:
                exported.tournaments_left_out += 1
    return exported


async def export_table(
    library: Library,
    chosen: Selection,
    table: Table,
    write: Callable[[str], None],
    progress: Progress = unwatched,
) -> Exported:
    exported, heading = Exported(), BYTE_ORDER_MARK + csv_text([table.headings])
    async for log in chosen_logs(library, chosen, exported, progress):
        if isinstance(log, Log):
            write(heading + csv_text(table.rows(log)))
            heading = ""
    write(heading)
    return exported


async def chosen_logs(
    library: Library, chosen: Selection, counts: Exported, progress: Progress
) -> AsyncIterator[GameLog | RawLog]:
    """Yield the chosen games, and each tournament's own log, in the ledger's order."""
    counts.other_rulesets = await library.other_rulesets("ended", chosen)
    is_all = not (chosen.is_narrowed or counts.other_rulesets)
    stage = Stage(progress, "Reading", await library.count() if is_all else None)
    async for record in library.published(chosen):
        if isinstance(record, Withdrawal):
            counts.lacking[record.reason] += 1
        elif record.kind == "tournament":
            yield record.raw
        else:
            stage.advance()
            log = read_game(record.raw)
            if chosen.admits(summarize(log)) and not log.state.created.unlisted:
                counts.games += 1
                counts.withdrawn += bool(record.withdrawn)
                yield log


def _lines(record: Record) -> list[bytes]:
    return (record.text or b"".join(record.raw.archive_lines())).splitlines()


def _not_ended(record: Record) -> Refusal:
    message = f"{record.kind} {record.raw.id} has not ended, so it has no archive"
    return Refusal("not_finished", message)
