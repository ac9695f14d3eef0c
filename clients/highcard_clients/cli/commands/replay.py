"""`replay`. It reads what was recorded, and never shuffles or asks a strategy."""

import re
import sys
from collections.abc import Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Annotated

import typer

from highcard.engine.events import PileGameCreated
from highcard.engine.format import with_turns
from highcard.engine.state import PileGame
from highcard.errors import BadInput, CorruptGame
from highcard.rulesets.formats import format_of, rebuild, transcript
from highcard.rulesets.highcard.state import classic
from highcard.rulesets.highcard.turn_boundaries import turn_ends
from highcard.services.source import View
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.finding import is_link
from highcard.streams.stream import Event
from highcard.text.wording import counted, inert
from highcard_clients.cli.opening import Place, note_origin
from highcard_clients.cli.options import (
    Db,
    GameOrFile,
    MaxBytes,
    Server,
)
from highcard_clients.cli.output import note, result
from highcard_clients.cli.tables.keyboard import has_screen
from highcard_clients.pile_words import position

app = typer.Typer()


@app.command()
def replay(
    game: GameOrFile,
    turn: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Show the table after this turn; 0 is the deal."),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Step through the turns.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Step line by line, even on a terminal.")
    ] = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Print a game's transcript from its stored events, or step through it."""
    view = Place(db, server, max_bytes).view(game)
    view.raise_failure()
    note_origin(view)
    text = _transcript(view)
    if step and turn is None and is_link(game):
        # It brings in the whole SDK, and the screen below brings in Textual.
        from highcard_clients.sdk.address import Address

        turn = Address.parse(game).turn
    so_far = None if turn is None else _through_turn(view, turn)
    if not step:
        result(text if so_far is None else inert(_position(so_far)))
    elif has_screen() and not plain:
        from highcard_clients.tui.app import view_replay

        view_replay(view.events, turn, view.imported_from)
    else:
        _step_through(_steps(view.events, text, turn))
    if not view.has_ended:
        note(f"game {view.game_id} has not ended; this is what a spectator has seen so far")


def _transcript(view: View) -> str:
    try:
        return inert(transcript(view.events))
    except (LookupError, ValueError):
        raise CorruptGame(view.game_id, "its events do not make a game") from None


def _through_turn(view: View, turn: int) -> list[Event]:
    """Return the events up to the end of a turn, with its score and the cards drawn after it."""
    events, game = view.events, rebuild(view.events)
    if not game.turn:
        raise BadInput(f"game {game.id} has no turns: no hands were dealt to players")
    if isinstance(game, PileGame):
        ends = list(accumulate(map(len, _turns(events))))[: game.turn + bool(game.ending)]
    else:
        ends = turn_ends(events)
    if turn >= len(ends):
        played = counted(len(ends) - 1, "turn")
        raise BadInput(f"there is no turn {turn} to show: game {game.id} has played {played}")
    return events[: ends[turn]]


def _turns(events: Sequence[Event]) -> list[list[Event]]:
    """Split a game of format 2 into its deal and its turns."""
    turns = groupby(with_turns(events), key=itemgetter(0))
    return [[event for _, event in turn] for _, turn in turns]


def _told_by_turn(events: Sequence[Event]) -> list[str]:
    return list(map(format_of(events[0]).transcriber().feed, _turns(events)))


def _position(events: Sequence[Event]) -> str:
    """Return the last turn as the transcript has it, and then the table as it stands."""
    if isinstance(piled := rebuild(events), PileGame):
        told = _told_by_turn(events)[-1].strip() if piled.turn else ""
        heading = f"After turn {piled.turn}:" if piled.turn else "After the deal:"
        return "\n".join([*[told, ""] * bool(told), heading, *position(piled), ""])
    game = classic(piled)
    turn, whole = len(game.history), transcript(events).split("\n")
    lines = [line for line in whole if line.startswith(f"{turn}) ") and turn]
    moment = f"turn {turn} of {game.turns}" if turn else "the deal"
    lines += [""] * bool(lines)
    lines.append(f"After {moment}, with {counted(game.deck.top_card, 'card')} in the deck:")
    lines += [player.describe() for player in game.players]
    lines += ["", whole[-2]] if game.ending else []
    return "".join(f"{line}\n" for line in lines)


def _steps(events: Sequence[Event], text: str, turn: int | None) -> list[str]:
    """Cut the transcript into turns, from this one on."""
    if isinstance(events[0], PileGameCreated):
        return [inert(told) for told in _told_by_turn(events)[turn or 0 :] if told]
    start = re.search(rf"^{turn}\) ", text, re.MULTILINE) if turn else None
    return re.split(r"(?<=\n\n)(?=.)", text[start.start() if start else 0 :])


def _step_through(paragraphs: Sequence[str]) -> None:
    """Print a paragraph for each line of input. When the input ends, print the rest."""
    waiting = bool(sys.stdin)
    if waiting and sys.stdin.isatty():
        note("Press Enter for the next turn, or q and Enter to stop.")
    for number, paragraph in enumerate(paragraphs):
        if number and waiting:
            answer = sys.stdin.buffer.readline()
            if answer.strip().lower() in (b"q", b"quit"):
                return
            waiting = bool(answer)
        result(paragraph)
