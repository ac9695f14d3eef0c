"""A `SeatView` as a line of JSON, with cards as their codes."""

from collections.abc import Sequence

import msgspec

from highcard.rulesets.highcard.seat_view import SeatView, Turn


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


def view_line(view: SeatView, history: Sequence[Turn]) -> bytes:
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
