"""`games`."""

from typing import Annotated, Final

import msgspec
import typer

from highcard.game.commands import CLASSIC
from highcard.protocol.messages import MAX_PAGE
from highcard.protocol.summary import SeatSummary, StatusFilter, Summary
from highcard.services.source import Library, Selection, WithdrawnSummary
from highcard.text.wording import counted, one_line
from highcard_clients.cli.opening import Place, note_other_rulesets
from highcard_clients.cli.options import (
    Db,
    Json,
    Players,
    Server,
    Since,
    Until,
    WhichRuleset,
)
from highcard_clients.cli.output import note, print_json_lines, result

app = typer.Typer()

_ROW: Final = "{:<16}  {:<16}  {:<8}  {}"


@app.command()
def games(
    players: Players = None,
    ruleset: WhichRuleset = None,
    since: Since = None,
    until: Until = None,
    status: Annotated[StatusFilter | None, typer.Option(help="Only games at this stage.")] = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most games to list, or 0 for all.")
    ] = 50,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """List games, newest first."""
    chosen = Selection.of(players or [], since, until, ruleset)

    async def print_pages(library: Library) -> None:
        shown, cursor = 0, None
        while True:
            size = min(limit - shown, MAX_PAGE) if limit else MAX_PAGE
            summaries, cursor = await library.games(status, chosen, size, cursor)
            if as_json:
                print_json_lines(map(msgspec.json.encode, summaries))
            elif summaries:
                heading = (
                    [] if shown else [_ROW.format("GAME", "CREATED (UTC)", "STATUS", "PLAYERS")]
                )
                rows = [*heading, *map(_row, summaries)]
                result("".join(f"{row}\n" for row in rows))
            shown += len(summaries)
            if cursor is None or 0 < limit <= shown:
                break
        others = await library.other_rulesets(status, chosen)
        if cursor:
            note(f"These are the newest {shown}; --limit 0 lists them all.")
        elif not shown:
            is_narrowed = status or chosen.is_narrowed or others
            note("No game matches." if is_narrowed else "There are no games yet.")
        note_other_rulesets(others, ruleset, found_any=bool(shown))

    Place(db, server).ask(print_pages)


def _row(summary: Summary) -> str:
    created = summary.created_at[:16].replace("T", " ")
    origin = f"  [imported, signed by {summary.signer}]" if summary.imported else ""
    if isinstance(summary, WithdrawnSummary):
        origin += f"  [{summary.withdrawn} on its server]"
    return one_line(_ROW.format(summary.id, created, summary.status, _about(summary) + origin))


def _about(summary: Summary) -> str:
    if summary.kind == "deck":
        return f"a deck of {counted(summary.packs, 'pack')}, dealt out"
    if summary.kind == "deal":
        return f"{counted(summary.packs, 'pack')} dealt to {counted(summary.seats, 'hand')}"
    seats = [_seat(summary, player) for player in summary.players]
    if free := summary.seats - len(seats):
        seats.append(f"({counted(free, 'free seat')})")
    title = "" if summary.ruleset == CLASSIC else f"{summary.title}: "
    return title + " - ".join(seats)


def _seat(summary: Summary, player: SeatSummary) -> str:
    """A star marks a winner, as in a transcript."""
    star = "*" if player.seat in (summary.winners or ()) else ""
    score = dict(enumerate(summary.scores or ())).get(player.seat)
    words = [f"{player.name}{star}", *([] if score is None else [str(score)])]
    return " ".join(words + ["(resigned)"] * player.resigned)
