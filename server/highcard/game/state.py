"""The state that every game has. A format adds its cards, and its own events' part of the fold."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import partial
from typing import Any, ClassVar, Final, Self, cast

from msgspec.structs import replace

from highcard.game import events as e
from highcard.game.names import told_apart
from highcard.game.strategies import View
from highcard.game.visibility import Hidden, Viewers, blanked
from highcard.streams.chain import Entry, canonical
from highcard.streams.log import Log
from highcard.streams.stream import Censor, Event, Stream


class Game(Stream, kw_only=True):
    """Only `evolve` changes it, and in place, since reading logs is the hottest loop there is."""

    # What each type of event does to the state.
    FOLD: ClassVar[Mapping[type, Callable[[Any, Any], None]]]

    HIDDEN: ClassVar[Hidden]
    # Whether a bot may take a free seat that was meant for a person.
    CAN_BE_FILLED: ClassVar[bool] = False

    created: e.GameCreated
    ending: e.Ending | None = None
    # By seat; None while the seat is free.
    entrants: tuple[e.PlayerJoined | None, ...]
    # By seat: the seq of each move in the current run of moves by the clock.
    timeouts: list[tuple[int, ...]]
    resigned: frozenset[int] = frozenset()
    # In a turn some seats are asked to move, under one clock. It is 0 before the start.
    turn: int = 0
    turn_began_at: str = ""
    # A push that holds the event with this seq carries a receipt.
    receipt_due: int = 0

    @classmethod
    def begin(cls, created: Any) -> Self:
        """Return the state after a game's first event."""
        seats = created.seats
        return cls(
            created=created,
            seq=created.seq,
            at=created.at,
            entrants=(None,) * seats,
            timeouts=[()] * seats,
        )

    def evolve(self, *events: Event) -> None:
        fold = self.FOLD
        for event in events:
            fold[type(event)](self, event)
        if events:
            self.seq, self.at = event.seq, event.at

    def fork(self) -> Self:
        """Return a copy that can evolve apart from this one."""
        raise NotImplementedError

    @property
    def scores(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def turns(self) -> int:
        """How many turns the game has, or 0 if that is not known ahead."""
        return 0

    @property
    def turns_played(self) -> int:
        return max(0, self.turn - 1)

    @property
    def places(self) -> tuple[int, ...]:
        return places_of(self.scores, self.resigned, lowest_wins=self.created.lowest_wins)

    def to_move(self) -> list[int]:
        """Return the seats whose move this turn still lacks, while the game is being played."""
        raise NotImplementedError

    def prompt_of(self, seat: int) -> int:
        """Return the number that this seat's next move must name."""
        raise NotImplementedError

    def asked(self, seat: int) -> e.SeatAsked | None:
        """Return the prompt that a seat's player has yet to answer, in a format that has them."""
        return None

    def seat_view(self, seat: int, luck: float) -> View:
        """Return all that a seat may know when it is to move. `luck` is from 0 up to 1."""
        raise NotImplementedError

    def insiders(self, event: Any) -> Viewers:
        """Return who may see more of an event than everyone does."""
        seat = getattr(event, "seat", None)
        holder = None if seat is None else self.entrants[seat]
        # What an earlier holder of the seat sent is not the present holder's to see.
        return (seat,) if holder and event.seq >= holder.seq else ()

    def censor(self, seat: int | None) -> Censor | None:
        if self.ending:
            return None
        return partial(self.seen_by, seat if seat is not None and self.entrants[seat] else None)

    def seen_by(self, seat: int | None, event: Event) -> Event:
        hidden = self.HIDDEN
        if seat is None and self.created.open:
            return blanked(event, hidden.from_open_spectators[type(event)])
        blanks = hidden.from_others[type(event)]
        if blanks and seat in self.insiders(event):
            blanks = hidden.from_insiders[type(event)]
        return blanked(event, blanks)

    def lines_by_seat(
        self, entries: Iterable[Entry], seats: Iterable[int]
    ) -> dict[int, list[bytes]]:
        """Return a running game's events as each of these seats sees them, spelling each once."""
        lines: dict[int, list[bytes]] = {seat: [] for seat in seats}
        from_others, from_insiders = self.HIDDEN.from_others, self.HIDDEN.from_insiders
        for entry in entries:
            event, insiders, outside = entry.event, cast(Viewers, ()), b""
            inside = entry.body
            if blanks := from_others[type(event)]:
                insiders = self.insiders(event)
                if unseen := from_insiders[type(event)]:
                    inside = canonical(replace(event, **unseen))
            for seat, own in lines.items():
                if not blanks or seat in insiders:
                    own.append(inside)
                else:
                    own.append(outside := outside or canonical(replace(event, **blanks)))
        return lines

    @property
    def names(self) -> tuple[str, ...]:
        return told_apart([entrant.name if entrant else "" for entrant in self.entrants])

    def name_of(self, seat: int) -> str:
        return self.names[seat]

    def is_kept_for_a_bot(self, seat: int) -> bool:
        return seat >= self.created.seats - self.created.bots

    def bot_seats(self) -> list[int]:
        return [entrant.seat for entrant in self.entrants if entrant and entrant.bot]


GameLog = Log[Game]


def places_of(
    scores: Sequence[int], resigned: Set[int], *, lowest_wins: bool = False
) -> tuple[int, ...]:
    """Return each seat's place, from 1. Equal scores share one, and all who resigned the last."""
    sign = -1 if lowest_wins else 1
    merits = [(0, 0) if seat in resigned else (1, sign * own) for seat, own in enumerate(scores)]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def winners_of(places: Sequence[int]) -> tuple[int, ...]:
    return tuple(seat for seat, place in enumerate(places) if place == 1)


def _seat(game: Game, seat: int, entrant: e.PlayerJoined | None) -> None:
    entrants = list(game.entrants)
    entrants[seat] = entrant
    game.entrants = tuple(entrants)


def _resigned(game: Game, event: e.PlayerResigned) -> None:
    game.resigned |= {event.seat}


def fold_ending(game: Game, event: e.Ending) -> None:
    game.status = "finished" if isinstance(event, e.GameFinished) else "aborted"
    game.ending = event


SHARED_FOLD: Final[Mapping[type, Callable[[Any, Any], None]]] = {
    e.PlayerJoined: lambda game, event: _seat(game, event.seat, event),
    e.PlayerLeft: lambda game, event: _seat(game, event.seat, None),
    e.PlayerResigned: _resigned,
    e.GameAborted: fold_ending,
}
