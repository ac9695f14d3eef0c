"""A game of any ruleset as the moments that a person can follow, and the pace to show them at."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from highcard.engine import events as e
from highcard.engine.cards import CARDS
from highcard.engine.format import pile_name
from highcard.engine.state import PileGame
from highcard.game.events import PlayerResigned
from highcard.streams.stream import Event
from highcard.text.wording import counted, one_line
from highcard_clients.tui.drawing import label_of

# How long each kind of moment stays, in seconds.
_MOVE: Final = 0.6
_TRICK: Final = 1.6
_READING: Final = 3.0
# Further behind than the first, the table speeds up; than the second, it jumps to the present.
_EASY_BACKLOG: Final = 8
_LONGEST_BACKLOG: Final = 60
_CODE: Final = re.compile(r"\b(?:10|[2-9JQKA])[CDHS]\b")


@dataclass
class Beat:
    game: PileGame
    seconds: float = _MOVE
    # What has happened since the beat before, and what the rules announced of it.
    said: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)
    # The seats that those announcements were about.
    named: set[int | None] = field(default_factory=set)
    # By pile in the middle: the seat that each of its cards came from, if it did from one.
    players: Mapping[str, tuple[int | None, ...]] = field(default_factory=dict)
    # By pile: cards that are being shown, though the pile is hidden.
    shown: dict[str, e.Codes] = field(default_factory=dict)
    points: tuple[int, ...] = ()
    # The latest beat at which played cards were about to be cleared away.
    last_trick: "Beat | None" = None

    @property
    def turns_done(self) -> int:
        return self.game.turn - bool(self.game.prompts and not self.game.ending)


class Beats(list[Beat]):
    """The last one is the present, and changes as events arrive."""

    def __init__(self, events: Sequence[Event]) -> None:
        super().__init__([Beat(PileGame.begin(events[0]))])
        self._taken = 1
        # What has happened in this turn.
        self._has_held_trick = False
        self._shuffled: set[str] = set()
        self.catch_up(events)

    def catch_up(self, events: Sequence[Event]) -> None:
        for event in events[self._taken :]:
            self._pause_before(event)
            self._note(self[-1], event)
            self[-1].game.evolve(event)
            # Or else every beat would copy the whole log.
            self[-1].game.events.clear()
        self._taken = max(self._taken, len(events))

    def _pause_before(self, event: Event) -> None:
        now = self[-1]
        if isinstance(event, e.MoveMade) and len(now.game.prompts) == 1:
            self._has_held_trick, self._shuffled = False, set()
            self._pause(now.seconds)
        elif isinstance(event, e.CardsMoved) and not self._has_held_trick and _clears(now, event):
            self._has_held_trick = True
            self._pause(_TRICK).last_trick = now
        elif isinstance(event, e.CardsMoved | e.PileShuffled) and (now.points or now.shown):
            self._pause(_READING)

    def _pause(self, seconds: float) -> Beat:
        now = self[-1]
        now.seconds = seconds
        self.append(Beat(now.game.fork(), players=now.players, last_trick=now.last_trick))
        return self[-1]

    def _note(self, now: Beat, event: Event) -> None:
        game, who = now.game, now.game.name_of
        match event:
            case e.PileShuffled():
                self._shuffled.add(event.pile)
                now.players = {**now.players, event.pile: ()}
            case e.CardsMoved():
                self._follow_cards(now, event)
            case e.CardsShown(cards=cards) if cards:
                now.shown[event.pile] = cards
                now.said.append(f"From {pile_name(event.pile, who)}: {_labels(cards)}")
                now.seconds = _READING
            case e.MoveMade(by="clock") if event.seat not in game.resigned:
                now.said.append(f"The clock moves for {who(event.seat)}")
            case e.NoteSet(seat=int(seat), value=str()) if not self._has_held_trick:
                now.said.append(f"{event.name} of {who(seat)}: {event.value}")
            case e.Announced():
                text = with_pips(event.text)
                now.news.append(text if event.seat is None else f"{who(event.seat)} {text}")
                now.said.append(now.news[-1])
                now.named.add(event.seat)
                now.seconds = max(now.seconds, _TRICK)
            case e.ScoresChanged():
                now.points = event.points
            case PlayerResigned():
                now.said.append(f"{who(event.seat)} resigns")

    def _follow_cards(self, now: Beat, moved: e.CardsMoved) -> None:
        game, who = now.game, now.game.name_of
        giver, taker = game.piles[moved.source].seat, game.piles[moved.target].seat
        before = now.players.get(moved.target, ())
        before += (None,) * (len(game.cards[moved.target]) - len(before))
        now.players = {**now.players, moved.source: ()}
        if taker is None and giver is not None:
            now.players = {**now.players, moved.target: before + (giver,) * moved.count}
        cards = _labels(moved.cards) if moved.cards else counted(moved.count, "card")
        if moved.source in self._shuffled or self._has_held_trick:
            return
        if giver is not None and taker is None and game.sees(None, moved.target):
            now.said.append(f"{who(giver)} plays {cards}")
        elif giver is None and taker is not None:
            now.said.append(f"{who(taker)} takes {cards} from {pile_name(moved.source, who)}")
        elif giver is not None and taker not in (None, giver):
            assert taker is not None
            # Cards that the viewer has seen change hands matter more than the rest.
            place = len(now.said) if moved.cards else 0
            now.said.insert(place, f"{who(giver)} gives {who(taker)} {cards}")
            now.seconds = max(now.seconds, _READING if moved.cards else _TRICK)


class Pacer:
    """Which beat a live table shows. The server's bots move at once, so it is often behind."""

    def __init__(self, beats: Beats, now: float) -> None:
        self._beats = beats
        self.place, self._since = len(beats) - 1, now

    @property
    def backlog(self) -> int:
        return len(self._beats) - 1 - self.place

    def skip(self, now: float) -> None:
        self.place, self._since = len(self._beats) - 1, now

    def advance(self, now: float) -> bool:
        """Go on if the beat has had its time, and return whether anything changed."""
        if self.backlog > _LONGEST_BACKLOG:
            self.skip(now)
            return True
        haste = max(1.0, self.backlog / _EASY_BACKLOG)
        if not self.backlog or (now - self._since) * haste < self._beats[self.place].seconds:
            return False
        self.place, self._since = self.place + 1, now
        return True


def with_pips(text: str) -> str:
    return _CODE.sub(lambda code: label_of(CARDS[code[0]]), one_line(text))


def _labels(codes: Iterable[str]) -> str:
    return " ".join(label_of(CARDS[code]) for code in codes)


def _clears(now: Beat, moved: e.CardsMoved) -> bool:
    """Whether cards that lie spread in the middle are taken away, after seats have played there."""
    piles = now.game.piles
    spreads = [id for id, pile in piles.items() if pile.look == "spread" and pile.seat is None]
    is_emptied = moved.source in spreads and moved.count == len(now.game.cards[moved.source])
    return is_emptied and any(now.players.get(pile) for pile in spreads)
