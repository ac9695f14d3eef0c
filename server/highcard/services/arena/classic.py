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


def view_line(view: SeatView, *, whole: bool) -> bytes:
    """Unless it is to be `whole`, it has only the last turn, and `read_views` keeps the rest."""
    sent = msgspec.structs.asdict(view)
    sent["hand"] = hand = [card and card.code for card in view.hand]
    sent["playable"] = [(slot, code) for slot, code in enumerate(hand) if code]
    sent["history"] = [
        {"cards": [card.code for card in turn.cards], "slots": turn.slots, "winner": turn.winner}
        for turn in (view.history if whole else view.history[-1:])
    ]
    return msgspec.json.encode(sent) + b"\n"


def read_views(lines: Iterable[bytes]) -> Iterator[SeatView]:
    history: tuple[Turn, ...] = ()
    for sent in map(msgspec.json.decode, lines):
        history = history[: sent["turn"] - 1]
        for turn in sent["history"]:
            cards = tuple([BY_CODE[code] for code in turn["cards"]])
            history += (Turn(cards, tuple(turn["slots"]), turn["winner"]),)
        hand = tuple(map(BY_CODE.get, sent["hand"]))
        del sent["playable"]
        yield SeatView(**sent | {"hand": hand, "scores": tuple(sent["scores"]), "history": history})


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
