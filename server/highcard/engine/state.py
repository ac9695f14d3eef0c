"""The state of a game of format 2, what each event does to it, and who may see each event."""

from operator import attrgetter
from typing import Any, ClassVar, Final, Self

from msgspec.structs import replace

from highcard.engine import events as e
from highcard.engine.cards import CARDS, PlayingCard
from highcard.engine.limits import MAX_CARDS
from highcard.engine.view import View
from highcard.game.events import PlayerJoined
from highcard.game.limits import MAX_SEATS
from highcard.game.state import SHARED_FOLD, Game, fold_ending
from highcard.game.visibility import CREATED, SHARED_SHOWN, Hidden, Shown, Viewers
from highcard.streams.stream import Event

# From the bottom up. None is a card that the reader of the log was not shown.
Cards = tuple[PlayingCard | None, ...]

_HIDDEN: Final = Hidden(
    {
        **SHARED_SHOWN,
        e.PileGameCreated: Shown(
            f"{CREATED} ruleset ruleset_version ruleset_sha256 title lowest_wins options "
            "house_rules",
            to_open_spectators="seed",
        ),
        e.PileMade: Shown("pile seen_by look count seat", "cards", "cards"),
        e.PileShuffled: Shown("pile", "cards", "cards"),
        e.CardsMoved: Shown("source target count", "cards", "cards"),
        e.CardsShown: Shown("pile count to", "cards", "cards"),
        e.SeatAsked: Shown("seat kind", "text choices count", "text choices count"),
        # A signature would give the choice away, to anyone who tried each that was possible.
        e.MoveMade: Shown("seat prompt kind by", "choice", "choice"),
        e.NoteSet: Shown("name seat value"),
        e.Announced: Shown("text seat"),
        e.ScoresChanged: Shown("points totals"),
        e.RulesetReplaced: Shown("ruleset_version ruleset_sha256"),
    }
)
_EVERYONE: Final = frozenset({None, *range(MAX_SEATS)})
in_hand_order: Final = attrgetter("order")


def _cards(codes: e.Codes | None, count: int) -> Cards:
    if not 0 <= count <= MAX_CARDS:
        raise ValueError("no table has so many cards")
    return (None,) * count if codes is None else tuple(map(CARDS.__getitem__, codes))


def _joined(game: "PileGame", event: PlayerJoined) -> None:
    SHARED_FOLD[PlayerJoined](game, event)
    if None not in game.entrants:
        game.status, game.totals = "playing", (0,) * len(game.entrants)


def _made(game: "PileGame", event: e.PileMade) -> None:
    game.piles = {**game.piles, event.pile: event}
    owner = [event.seat] if event.seen_by == "owner" and event.seat is not None else []
    viewers = _EVERYONE if event.seen_by == "everyone" else frozenset(owner)
    game.viewers = {**game.viewers, event.pile: viewers}
    game.cards[event.pile] = _cards(event.cards, event.count)


def _shuffled(game: "PileGame", event: e.PileShuffled) -> None:
    game.cards[event.pile] = _cards(event.cards, len(game.cards[event.pile]))


def _moved(game: "PileGame", event: e.CardsMoved) -> None:
    moved, source = _cards(event.cards, event.count), game.cards[event.source]
    rest = len(source) - len(moved)
    if source[rest:] == moved and event.cards:
        source = source[:rest]
    elif not event.cards or not all(source):
        # Whoever does not see a pile cannot tell which of its cards are left.
        source = (None,) * rest
    else:
        left = [*source[::-1]]
        for card in moved:
            left.remove(card)
        source = tuple(left[::-1])
    game.cards[event.source] = source
    game.cards[event.target] += moved


def _asked(game: "PileGame", event: e.SeatAsked) -> None:
    if not game.prompts:
        game.turn, game.turn_began_at = game.turn + 1, event.at
        game.receipt_due = game.receipt_due or event.seq
    game.prompts[event.seat] = event


def _chosen(game: "PileGame", event: e.MoveMade) -> None:
    seat = event.seat
    del game.prompts[seat]
    game.timeouts[seat] = (*game.timeouts[seat], event.seq) if event.by == "clock" else ()
    game.moves += 1
    # Once round the table, as in the classic game: a signature costs a fifth of a move.
    if game.moves % len(game.entrants) == 0:
        game.receipt_due = event.seq


def _noted(game: "PileGame", event: e.NoteSet) -> None:
    key = event.name if event.seat is None else f"{event.name}:{event.seat}"
    game.notes = {name: note for name, note in {**game.notes, key: event}.items() if note.value}


def _scored(game: "PileGame", event: e.ScoresChanged) -> None:
    if not len(event.points) == len(event.totals) == len(game.entrants):
        raise ValueError("every seat has a score")
    game.totals = event.totals
    game.score_sheet += (event.points,)


def _replaced(game: "PileGame", event: e.RulesetReplaced) -> None:
    game.ruleset_sha256 = event.ruleset_sha256


def _unchanged(game: "PileGame", event: Event) -> None:
    pass


class PileGame(Game, kw_only=True):
    FOLD: ClassVar = {
        **SHARED_FOLD,
        PlayerJoined: _joined,
        e.PileMade: _made,
        e.PileShuffled: _shuffled,
        e.CardsMoved: _moved,
        e.CardsShown: _unchanged,
        e.SeatAsked: _asked,
        e.MoveMade: _chosen,
        e.NoteSet: _noted,
        e.Announced: _unchanged,
        e.ScoresChanged: _scored,
        e.RulesetReplaced: _replaced,
        e.PileGameFinished: fold_ending,
    }

    HIDDEN: ClassVar = _HIDDEN
    CAN_BE_FILLED: ClassVar = True

    created: e.PileGameCreated
    # Every event so far, for the rules to be run over again. A fork shares the list, which would
    # be slow to copy at each move, so what follows this game's own `seq` may be the fork's.
    stored: list[Event] = []
    # By the pile's id: what it is, who may look through it, and what it holds.
    piles: dict[str, e.PileMade] = {}
    viewers: dict[str, frozenset[int | None]] = {}
    cards: dict[str, Cards] = {}
    # By seat: the prompt that it has yet to answer.
    prompts: dict[int, e.SeatAsked] = {}
    moves: int = 0
    # By NAME, or NAME:SEAT.
    notes: dict[str, e.NoteSet] = {}
    totals: tuple[int, ...] = ()
    # The points of each scoring, by seat.
    score_sheet: tuple[tuple[int, ...], ...] = ()
    # That of the file which decides the game now.
    ruleset_sha256: str | None = None
    # By seat: the history that its last view had, which the next one only adds to.
    histories: dict[int, tuple[Event, ...]] = {}

    @classmethod
    def begin(cls, created: Any) -> Self:
        if not 0 < created.seats <= MAX_SEATS:
            raise ValueError("no table has so many seats")
        game = super().begin(created)
        game.stored, game.ruleset_sha256 = [created], created.ruleset_sha256
        return game

    def evolve(self, *events: Event) -> None:
        if len(self.stored) > self.seq:
            self.stored = self.events
        super().evolve(*events)
        self.stored += events

    @property
    def events(self) -> list[Event]:
        return self.stored[: self.seq]

    def fork(self) -> Self:
        return replace(
            self,
            timeouts=self.timeouts.copy(),
            cards=self.cards.copy(),
            prompts=self.prompts.copy(),
            histories=self.histories.copy(),
        )

    @property
    def scores(self) -> tuple[int, ...]:
        return self.totals

    def to_move(self) -> list[int]:
        return list(self.prompts)

    def prompt_of(self, seat: int) -> int:
        return self.prompts[seat].seq

    def asked(self, seat: int) -> e.SeatAsked | None:
        return None if self.ending or seat in self.resigned else self.prompts.get(seat)

    def sees(self, seat: int | None, pile_id: str) -> bool:
        """Whether a seat, or a spectator (None), may look through a pile."""
        return seat in self.viewers[pile_id]

    def seat_view(self, seat: int, luck: float) -> View:
        asked, known = self.prompts[seat], self.histories.get(seat, ())
        seen = [self.seen_by(seat, event) for event in self.stored[len(known) : self.seq]]
        history = self.histories[seat] = known + tuple(seen)
        return View(
            asked.kind,
            tuple([CARDS.get(choice, choice) for choice in asked.choices or ()]),
            asked.count or 1,
            asked.text or "",
            asked.seq,
            self.turn,
            self.created.ruleset,
            dict(self.created.options),
            seat,
            self.names,
            {pile: self._as_laid_out(pile) for pile in self.piles if self.sees(seat, pile)},
            {pile: len(cards) for pile, cards in self.cards.items()},
            {name: note.value or "" for name, note in self.notes.items()},
            self.totals,
            history,
            luck,
        )

    def insiders(self, event: Any) -> Viewers:
        kind = type(event)
        if kind is e.CardsMoved:
            source, target = self.viewers[event.source], self.viewers[event.target]
            return target if target is _EVERYONE else source | target
        if kind is e.PileMade or kind is e.PileShuffled:
            return self.viewers[event.pile]
        if kind is e.CardsShown:
            return _EVERYONE if event.to is None else self.viewers[event.pile] | {event.to}
        return super().insiders(event)

    def _as_laid_out(self, pile: str) -> Any:
        cards = self.cards[pile]
        return tuple(sorted(cards, key=in_hand_order)) if self.piles[pile].look == "hand" else cards
