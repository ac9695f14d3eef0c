"""What is particular to the classic game: its view and answer on a pipe, and its turns' points."""

import operator
from collections.abc import Iterable, Iterator
from typing import Final

import msgspec

from highcard.cards.card import BY_CODE
from highcard.game.state import Game
from highcard.game.strategies import fault_in
from highcard.rulesets.highcard.seat_view import SeatView, Turn
from highcard.rulesets.highcard.state import classic

_SLOTS: Final = {b"0": 0, b"1": 1, b"2": 2}


class BadAnswer(Exception):
    """The message follows the entrant's name, and goes before "in turn 3"."""


class WireTurn(msgspec.Struct, gc=False):
    cards: list[str]
    slots: tuple[int, ...]
    winner: int | None


class WireView(msgspec.Struct, gc=False):
    seat: int
    turn: int
    turns: int
    packs: int
    hand: list[str | None]
    playable: list[tuple[int, str]]
    scores: tuple[int, ...]
    cards_left: int
    history: list[WireTurn]
    luck: float


def view_line(view: SeatView, *, whole: bool) -> bytes:
    """Unless it is to be `whole`, it has only the last turn, and `read_views` keeps the rest."""
    history = view.history if whole else view.history[-1:]
    hand = [card.code if card else None for card in view.hand]
    sent = WireView(
        view.seat,
        view.turn,
        view.turns,
        view.packs,
        hand,
        [(slot, code) for slot, code in enumerate(hand) if code],
        view.scores,
        view.cards_left,
        [WireTurn([card.code for card in turn.cards], turn.slots, turn.winner) for turn in history],
        view.luck,
    )
    return msgspec.json.encode(sent) + b"\n"


def read_views(lines: Iterable[bytes]) -> Iterator[SeatView]:
    decode = msgspec.json.Decoder(WireView).decode
    history: tuple[Turn, ...] = ()
    for line in lines:
        sent = decode(line)
        if sent.turn == 1:
            history = ()
        for turn in sent.history:
            history += (
                Turn(tuple([BY_CODE[code] for code in turn.cards]), turn.slots, turn.winner),
            )
        hand = tuple([BY_CODE[code] if code else None for code in sent.hand])
        yield SeatView(
            sent.seat,
            sent.turn,
            sent.turns,
            sent.packs,
            hand,
            sent.scores,
            sent.cards_left,
            history,
            sent.luck,
        )


def answer_line(answer: int, view: SeatView) -> bytes:
    if fault := fault_in(answer, view):
        raise BadAnswer(fault)
    return b"%d\n" % operator.index(answer)


def read_answer(line: bytes, view: SeatView) -> int:
    slot = _SLOTS.get(line.strip())
    if slot is not None and view.hand[slot]:
        return slot
    raise BadAnswer(fault_in(line.decode(errors="replace").strip() if slot is None else slot, view))


def starts_game(view: SeatView) -> bool:
    return view.turn == 1


def moment(view: SeatView) -> str:
    return f"in turn {view.turn}"


def seat_to_move(game: Game) -> int:
    return game.to_move()[0]


def gains(game: Game, packs: int) -> list[int]:
    """Return what seat 0 won, less what it lost, in each run of `packs` turns."""
    signs = {0: 1, 1: -1, None: 0}
    each = [
        signs[one.winner] * (one.cards[0].points + one.cards[1].points)
        for one in classic(game).history
    ]
    return [sum(each[at : at + packs]) for at in range(0, len(each), packs)]
