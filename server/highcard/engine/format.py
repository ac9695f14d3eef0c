"""Reading format 2: its events in words, its transcript, and what an audit says of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NoReturn, get_args

import msgspec

from highcard.engine import events as e
from highcard.engine.state import PileGame
from highcard.errors import Refusal
from highcard.game import narrative
from highcard.game.events import GameAborted, GameFinished, PlayerJoined, PlayerResigned
from highcard.game.narrative import Who
from highcard.game.ruleset import Format, Told
from highcard.streams.report import Check, passed
from highcard.streams.stream import Event
from highcard.text.wording import counted


def with_turns(events: Iterable[Event]) -> Iterator[tuple[int, Event]]:
    """Yield each event with its turn, which runs from one round of prompts up to the next."""
    turn, was_asking = 0, False
    for event in events:
        is_asking = isinstance(event, e.SeatAsked)
        turn += is_asking and not was_asking
        was_asking = is_asking
        yield turn, event


def pile_name(pile: str, who: Who) -> str:
    name, _, seat = pile.partition(":")
    return f"{who(int(seat))}'s {name}" if seat.isdecimal() and len(seat) < 3 else f"the {name}"


def sentence(event: Event, who: Who) -> str:
    match event:
        case e.PileGameCreated():
            options = (f"{name} {str(value).lower()}" for name, value in event.options.items())
            return narrative.creation(event, event.title, counted(event.seats, "seat"), *options)
        case e.PileMade():
            seer = "its owner" if event.seen_by == "owner" else event.seen_by
            held = f": {_cards(event)}" if event.count else ""
            return f"There is {pile_name(event.pile, who)}, seen by {seer}{held}."
        case e.PileShuffled():
            order = f". From the top: {' '.join(event.top_first())}" if event.cards else ""
            return f"A shuffle of {pile_name(event.pile, who)}{order}."
        case e.CardsMoved():
            source, target = pile_name(event.source, who), pile_name(event.target, who)
            return f"From {source} to {target}: {_cards(event)}."
        case e.CardsShown():
            to = "everyone" if event.to is None else who(event.to)
            return f"Shown to {to}, from {pile_name(event.pile, who)}: {_cards(event)}."
        case e.SeatAsked():
            offer = f": {event.count} of {', '.join(event.choices)}" if event.choices else ""
            return f"{who(event.seat)} is asked ({event.kind}){offer}."
        case e.MoveMade():
            by = ", by the clock" if event.by == "clock" else ""
            choice = " ".join(event.choice) if event.choice else "a hidden choice"
            return f"{who(event.seat)} ({event.kind}{by}): {choice}."
        case e.NoteSet():
            whose = "" if event.seat is None else f" of {who(event.seat)}"
            return f"{event.name}{whose}: {event.value or 'none'}."
        case e.Announced():
            text = event.text if event.text.endswith((".", "!", "?")) else f"{event.text}."
            return text if event.seat is None else f"{who(event.seat)} {text}"
        case e.ScoresChanged():
            rows = enumerate(zip(event.points, event.totals, strict=False))
            return f"Scores: {', '.join(f'{who(s)} {all} ({new:+})' for s, (new, all) in rows)}."
    assert isinstance(event, e.RulesetReplaced)
    return f"The game goes on under a changed file, with the SHA-256 {event.ruleset_sha256}."


def _cards(event: e.PileMade | e.CardsMoved | e.CardsShown) -> str:
    return " ".join(event.cards) if event.cards else counted(event.count, "card")


class PileTranscriber:
    """A transcript grows only at its end, so a live one is always the start of the final one."""

    def __init__(self) -> None:
        self._game: PileGame | None = None
        self._last: Event | None = None

    def feed(self, events: Iterable[Event]) -> str:
        lines: list[str] = []
        for event in events:
            if isinstance(event, e.PileGameCreated):
                self._game = PileGame.begin(event)
                continue
            if self._game is None:
                raise ValueError("a log starts with game_created")
            self._game.evolve(event)
            lines += self._lines(self._game, event)
            self._last = event
        return "".join(f"{line}\n" for line in lines)

    def _lines(self, game: PileGame, event: Event) -> list[str]:
        who, last = game.name_of, self._last
        match event:
            case PlayerJoined() if game.status == "playing":
                return [f"{game.created.title}: {', '.join(map(who, range(game.created.seats)))}"]
            case e.MoveMade() if event.choice:
                return [f"{game.turn}) {sentence(event, who)}"]
            case e.CardsMoved() if isinstance(last, e.MoveMade) and _only_plays(event, last):
                return []
            case e.PileShuffled() | e.CardsMoved() | e.CardsShown():
                return [sentence(event, who)]
            case e.NoteSet() if event.value:
                return [sentence(event, who)]
            case e.Announced() | e.ScoresChanged():
                return [sentence(event, who), ""]
            case PlayerResigned():
                return [f"{who(event.seat)} resigns"]
            case GameFinished(winners=[first, *others]):
                result = "Tie" if others else "Winner"
                return [f"{result} {', '.join(map(who, event.winners))} {event.scores[first]}"]
            case GameAborted():
                return [f"Aborted: {event.reason}"]
        return []


def _only_plays(moved: e.CardsMoved, move: e.MoveMade) -> bool:
    """Whether a movement would say again what the move before it has said."""
    is_own = moved.source.endswith(f":{move.seat}") and ":" not in moved.target
    return is_own and moved.cards is not None and moved.cards == move.choice


def _account(events: Iterable[Event]) -> Iterator[Told]:
    return narrative.account(with_turns(events), sentence)


def _no_review(game: PileGame, events: Sequence[Event]) -> NoReturn:
    raise Refusal("bad_request", f"only the classic game has a review, not {game.created.title}")


def _held(events: Sequence[Event]) -> list[Check]:
    counts = Counter(map(type, events))
    signed = sum(isinstance(event, e.MoveMade) and bool(event.signature) for event in events)
    signatures = f"; {signed:,} signed by their players" if signed else ""
    movements = counted(counts[e.CardsMoved], "movement")
    return [
        passed("deals", f"{movements} of cards, in which none appears or vanishes"),
        passed("plays", f"{counted(counts[e.MoveMade], 'move')}, each as offered{signatures}"),
        passed("scores", f"{counted(counts[e.ScoresChanged], 'scoring')}, and the places, add up"),
    ]


FORMAT_2: Final = Format(
    decode=msgspec.json.Decoder(e.PileEvent).decode,
    types=tuple(kind.__struct_config__.tag for kind in get_args(e.PileEvent)),
    begin=PileGame.begin,
    transcriber=PileTranscriber,
    account=_account,
    play_points=lambda game: (0.0,) * game.created.seats,
    review=_no_review,
    faults={
        e.PileMade: ("deals", "the pile is not the one that the rules make"),
        e.PileShuffled: ("shuffle", "the pile is not in the order that the shuffle gives"),
        e.CardsMoved: ("deals", "the cards do not move as they should"),
        e.CardsShown: ("deals", "the cards shown are not those that are due"),
        e.SeatAsked: ("plays", "the prompt is not the one that is due"),
        e.MoveMade: ("plays", "the move is not legal"),
        e.NoteSet: ("plays", "the note is not the one that is due"),
        e.Announced: ("plays", "the announcement is not the one that is due"),
        e.ScoresChanged: ("scores", "the scores do not follow from the game"),
        e.RulesetReplaced: ("table", "the change of file breaks the rules"),
    },
    held=_held,
)
