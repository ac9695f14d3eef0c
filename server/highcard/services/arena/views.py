"""A view and its answer, each as a line on a pipe. A line holds nothing that the view does not."""

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, Final

import msgspec
from msgspec.structs import asdict

from highcard.cards.card import BY_CODE
from highcard.engine.cards import CARDS
from highcard.engine.events import PileEvent, SeatAsked
from highcard.game.commands import Choice
from highcard.game.strategies import BadAnswer
from highcard.rules import View
from highcard.rulesets.highcard.seat_view import SeatView, Turn

AnyView = SeatView | View

_SLOTS: Final = {"0": 0, "1": 1, "2": 2}
# The hook is for a ruleset's cards.
_encode: Final = msgspec.json.Encoder(enc_hook=str).encode
_decode_list: Final = msgspec.json.Decoder(list[str | int]).decode


def view_line(view: AnyView, *, whole: bool) -> bytes:
    """Unless it is to be `whole`, it has only the history that is new to the seat."""
    sent = asdict(view)
    if isinstance(view, View):
        sent |= {"hand": view.hand, "history": view.history[0 if whole else _last_prompt(view) :]}
    else:
        sent["hand"] = hand = [card and card.code for card in view.hand]
        sent["playable"] = [(slot, code) for slot, code in enumerate(hand) if code]
        sent["history"] = [
            {"cards": [card.code for card in one.cards], "slots": one.slots, "winner": one.winner}
            for one in (view.history if whole else view.history[-1:])
        ]
    return _encode(sent) + b"\n"


def read_views(lines: Iterable[bytes]) -> Iterator[tuple[AnyView, bool]]:
    """Yield each view with its whole history, and whether it is the seat's first of a game."""
    history: tuple[Any, ...] = ()
    for sent in map(msgspec.json.decode, lines):
        sent["scores"] = tuple(sent["scores"])
        view, is_first = (_view if "kind" in sent else _classic_view)(sent, history)
        history = view.history
        yield view, is_first


def answer_line(answer: object, view: AnyView) -> bytes:
    return _encode(view.choice_in(answer)) + b"\n"


def read_answer(line: bytes, view: AnyView) -> Choice:
    text = line.decode(errors="replace").strip()
    if isinstance(view, SeatView):
        return view.choice_in(_SLOTS.get(text, text))
    try:
        answer = _decode_list(text)
    except msgspec.DecodeError:
        fault = f"returned {reprlib.repr(text)}, which is not a JSON list of choices,"
        raise BadAnswer(fault) from None
    return view.choice_in(answer)


def _last_prompt(view: View) -> int:
    """Return the number of the seat's prompt before this one, or 0."""
    for event in reversed(view.history[: view.prompt - 1]):
        if type(event) is SeatAsked and event.seat == view.seat:
            return event.seq
    return 0


def _view(sent: dict[str, Any], history: tuple[Any, ...]) -> tuple[AnyView, bool]:
    news = msgspec.convert(sent["history"], tuple[PileEvent, ...])
    sent["history"] = history[: news[0].seq - 1] + news
    sent["choices"] = tuple([CARDS.get(choice, choice) for choice in sent["choices"]])
    sent["piles"] = {pile: tuple(map(CARDS.get, codes)) for pile, codes in sent["piles"].items()}
    sent["names"] = tuple(sent["names"])
    del sent["hand"]
    return View(**sent), news[0].seq == 1


def _classic_view(sent: dict[str, Any], history: tuple[Any, ...]) -> tuple[AnyView, bool]:
    sent["history"] = history[: sent["turn"] - 1] + tuple(
        Turn(tuple([BY_CODE[code] for code in one["cards"]]), tuple(one["slots"]), one["winner"])
        for one in sent["history"]
    )
    sent["hand"] = tuple(map(BY_CODE.get, sent["hand"]))
    del sent["playable"]
    return SeatView(**sent), sent["turn"] == 1
