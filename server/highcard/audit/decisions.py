"""Deciding a game again: each command goes through `decide`, and the log must hold its events."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from msgspec import to_builtins
from msgspec.structs import replace

from highcard.cards.deck import Deck
from highcard.errors import Refusal
from highcard.game import commands as c
from highcard.game.dealer import Dealer
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.decide import create, decide, settings_of
from highcard.rulesets.highcard.evolve import begin, evolve
from highcard.rulesets.highcard.state import Game
from highcard.rulesets.highcard.versions import Versions
from highcard.streams.differences import first_difference
from highcard.streams.report import Check, CheckName, failed, passed, skipped
from highcard.text.wording import counted

RULE_CHECKS: Final[tuple[CheckName, ...]] = ("table", "shuffle", "deals", "plays", "scores")

# Which check answers for each type of event, and what it means when one is not as decided.
_WRONG: Final[dict[type, tuple[CheckName, str]]] = {
    e.GameCreated: ("table", "the settings break the rules"),
    e.PlayerJoined: ("table", "the join breaks the rules"),
    e.PlayerLeft: ("table", "the leaving breaks the rules"),
    e.PlayerResigned: ("table", "the resignation breaks the rules"),
    e.GameAborted: ("table", "the abort breaks the rules"),
    e.DeckRestocked: ("shuffle", "the deck is not a fresh one"),
    e.DeckShuffled: ("shuffle", "the deck is not in the order that the shuffle gives"),
    e.CardDealt: ("deals", "the deal is not the top card to the seat that is due"),
    e.CardPlayed: ("plays", "the play is not legal"),
    e.TurnResolved: ("scores", "the turn's outcome does not follow from its plays"),
    e.ScoreChanged: ("scores", "the score does not follow from the turn"),
    e.GameFinished: ("scores", "the result does not follow from the game"),
}


class Broken(Exception):
    def __init__(self, check: Check) -> None:
        self.check = check


class TrustingDealer(Dealer):
    """Stands in when the secret is missing or wrong, so that the rest can still be checked."""

    __slots__ = ("_decks",)

    def __init__(self, secret: str, events: Sequence[e.Event]) -> None:
        super().__init__(secret)
        self._decks = [event for event in events if isinstance(event, e.DeckShuffled)]

    def shuffled(
        self, created: e.GameCreated, deck: Deck, number: int = 0, entropy: Sequence[str] = ()
    ) -> tuple[str, ...]:
        if created.seed is not None or number >= len(self._decks):
            return super().shuffled(created, deck, number, entropy)
        recorded = self._decks[number]
        cards = recorded.cards or ()
        if sorted(cards) != sorted(card.code for card in deck):
            message = "the deck is not made of whole packs"
            raise Broken(failed("shuffle", recorded.seq, message, "every card", " ".join(cards)))
        return cards


def decide_again(events: list[e.Event], dealer: Dealer) -> Game:
    """Return the state that a log builds. Raise Broken at the first event that was not due."""
    position = 0
    try:
        game = _begin(events[0], dealer)
        position = 1
        while position < len(events):
            first = events[position]
            due = decide(game, _command_behind(game, first), first.at, dealer)
            end = position + len(due)
            if due != events[position:end]:
                raise Broken(_first_wrong(due, events, position))
            evolve(game, *due)
            position = end
    except Refusal as refusal:
        name, message = _WRONG[type(events[position])]
        found = f"one that they refuse: {refusal.message}"
        expected = "an event that the rules allow"
        raise Broken(failed(name, position + 1, message, expected, found)) from None
    return game


def _begin(created: e.Event, dealer: Dealer) -> Game:
    if not isinstance(created, e.GameCreated):
        raise Refusal("bad_request", "a log starts with game_created")
    versions = Versions(created.format, created.rules)
    due = create(created.game, settings_of(created), created.at, dealer, versions)
    # The commitment has a check of its own.
    due = replace(due, commitment=created.commitment)
    if due != created:
        raise Broken(_first_wrong([due], [created], 0))
    return begin(due)


def _command_behind(game: Game, event: e.Event) -> c.Command:
    if isinstance(event, e.CardPlayed):
        if event.slot is None:
            raise Refusal("bad_request", "it names no slot")
        return c.Play(event.seat, event.turn, event.slot, event.by)
    if isinstance(event, e.PlayerJoined):
        return c.Join(event.name, event.bot, event.entropy, recorded=True)
    if isinstance(event, e.PlayerLeft):
        return c.Leave(event.seat)
    if isinstance(event, e.PlayerResigned):
        return c.Resign(event.seat)
    if isinstance(event, e.GameAborted):
        return c.Abort(event.reason)
    if game.created.kind != "game" and game.status == "waiting":
        return c.DealOut()
    raise Refusal("bad_request", f"no {e.TYPE_NAMES[type(event)]} is due here")


def _first_wrong(due: Sequence[e.Event], events: Sequence[e.Event], start: int) -> Check:
    position, expected = next(
        (position, event)
        for position, event in enumerate(due, start)
        if position >= len(events) or event != events[position]
    )
    name, message = _WRONG[type(expected)]
    found = events[position] if position < len(events) else None
    if type(found) is type(expected):
        values = first_difference(to_builtins(expected), to_builtins(found))
        return failed(name, position + 1, message, *values)
    instead = "the end of the log" if found is None else e.TYPE_NAMES[type(found)]
    return failed(name, position + 1, "an event is missing", e.TYPE_NAMES[type(expected)], instead)


def rules_stopped(seq: int, fault: Check | None) -> list[Check]:
    """Past a wrong or unreadable event there is no state to decide from."""
    return [
        fault if fault and fault.name == name else skipped(name, f"not checked from event {seq} on")
        for name in RULE_CHECKS
    ]


def rules_held(game: Game, events: Sequence[e.Event], *, secret_known: bool) -> list[Check]:
    counts = Counter(map(type, events))
    created = game.created
    if not counts[e.DeckShuffled]:
        shuffle = skipped("shuffle", "no deck was shuffled")
    elif created.seed is not None:
        shuffle = passed("shuffle", f"the deck is the {created.shuffle} shuffle of the seed")
    elif secret_known:
        mixed = " and the players' entropy" if has_entropy(game) else ""
        shuffle = passed("shuffle", f"the deck is the fair shuffle of the secret{mixed}")
    else:
        shuffle = skipped("shuffle", "its order cannot be checked without the right secret")
    return [
        passed("table", "the settings, and who sat where, follow the rules"),
        shuffle,
        passed("deals", f"{counted(counts[e.CardDealt], 'card')} dealt from the top, in order"),
        passed("plays", f"{counted(counts[e.CardPlayed], 'play')}, none illegal"),
        passed("scores", f"{counted(counts[e.TurnResolved], 'turn')} won and scored by the rules"),
    ]


def has_entropy(game: Game) -> bool:
    return any(entrant and entrant.entropy for entrant in game.entrants)
