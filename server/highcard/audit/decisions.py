"""Deciding a game again: each command goes to a referee, and the log must hold its events."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from highcard.engine.ruleset import AbsentRuleset
from highcard.errors import Refusal
from highcard.game import events as e
from highcard.game.dealer import Dealer
from highcard.game.referee import RulesFailed
from highcard.game.ruleset import Ruleset
from highcard.game.state import Game
from highcard.rulesets.catalog import BUILT_IN, Catalog
from highcard.rulesets.formats import format_of
from highcard.streams.differences import first_difference
from highcard.streams.report import Broken, Check, CheckName, failed, passed, skipped
from highcard.streams.stream import Event

_RULE_CHECKS: Final[tuple[CheckName, ...]] = ("table", "shuffle", "deals", "plays", "scores")
# Which check answers for each event that every game has, and what it means if one is wrong.
_FAULTS: Final[dict[str, tuple[CheckName, str]]] = {
    "game_created": ("table", "the settings break the rules"),
    "player_joined": ("table", "the join breaks the rules"),
    "player_left": ("table", "the leaving breaks the rules"),
    "player_resigned": ("table", "the resignation breaks the rules"),
    "game_aborted": ("table", "the abort breaks the rules"),
    "game_finished": ("scores", "the result does not follow from the game"),
}


class Decided(NamedTuple):
    # None unless every event was due.
    game: Game | None
    checks: list[Check]
    rules_checked: bool = False


class _TrustingDealer(Dealer):
    """Stands in when the secret is missing or wrong, so that the rest can still be checked."""

    __slots__ = ("_shuffles",)

    def __init__(self, secret: str, events: Sequence[Event]) -> None:
        super().__init__(secret)
        self._shuffles = [event for event in events if isinstance(event, e.Shuffled)]

    def shuffled(
        self,
        created: e.GameCreated,
        cards: Sequence[str],
        number: int = 0,
        entropy: Sequence[str] = (),
    ) -> tuple[str, ...]:
        if created.seed is not None or number >= len(self._shuffles):
            return super().shuffled(created, cards, number, entropy)
        recorded = self._shuffles[number]
        order = recorded.top_first()
        if sorted(order) != sorted(cards):
            message = "the shuffle adds or loses a card"
            raise Broken(failed("shuffle", recorded.seq, message, "every card", " ".join(order)))
        return order


def check_rules(
    events: list[Event], rows: int, secret: str, secret_known: bool, rulesets: Catalog
) -> Decided:
    """`events` are those of the `rows` that could be read."""
    if not events:
        return _stopped(1, None)
    dealer = Dealer(secret) if secret_known else _TrustingDealer(secret, events)
    try:
        game, rules_checked = _decide_with_best(events, dealer, rulesets)
    except Broken as broken:
        seq = broken.check.seq or 1
        # An event that cannot be read is not missing, and the format check has reported it.
        return _stopped(seq, None if len(events) < rows and seq > len(events) else broken.check)
    if len(events) < rows:
        return _stopped(len(events) + 1, None)
    table = passed("table", "the settings, and who sat where, follow the rules")
    held = format_of(game.created).held(events)
    if game.created.format > 1:
        held.append(_rules_check(rulesets.of(game.created, events), events, rules_checked))
    return Decided(game, [table, _shuffle_check(game, events, secret_known), *held], rules_checked)


def _rules_check(ruleset: Ruleset, events: list[Event], were_run: bool) -> Check:
    is_own = _is_own_code(ruleset, events)
    if were_run:
        code = "its ruleset" if is_own else "the file given, which differs from the server's,"
        return passed("rules", f"{code} gives the same events again")
    if is_own:
        return skipped("rules", "not checked, since the game's ruleset is not at hand")
    return skipped("rules", "not checked: the file given is not the server's, and plays otherwise")


def _is_own_code(ruleset: Ruleset, events: list[Event]) -> bool:
    files = (getattr(event, "ruleset_sha256", None) for event in reversed(events))
    return ruleset.sha256 is None or ruleset.sha256 == next(filter(None, files), None)


def _decide_with_best(events: list[Event], dealer: Dealer, rulesets: Catalog) -> tuple[Game, bool]:
    created = events[0]
    if not isinstance(created, e.GameCreated):
        raise _refused(events, 0, "a log starts with game_created")
    ruleset = rulesets.of(created, events)
    try:
        game = _decide_again(created, events, dealer, ruleset)
    except Broken:
        # Another file than the game's own proves nothing against it.
        if _is_own_code(ruleset, events):
            raise
        return _decide_again(created, events, dealer, BUILT_IN.of(created, events)), False
    return game, not isinstance(ruleset, AbsentRuleset)


def _decide_again(
    created: e.GameCreated, events: list[Event], dealer: Dealer, ruleset: Ruleset
) -> Game:
    """Return the state that a log builds. Raise Broken at the first event that was not due."""
    position, decide = 0, ruleset.referee(dealer).decide
    try:
        # The commitment has a check of its own.
        begun = replace(ruleset.first_event(created, dealer), commitment=created.commitment)
        if begun != created:
            raise _first_wrong([begun], events, 0)
        game, position = format_of(created).begin(created), 1
        while position < len(events):
            first = events[position]
            if not isinstance(first, e.Commanded):
                raise Refusal("bad_request", f"no {first.type} is due here")
            due = decide(game, first.command(), first.at)
            end = position + len(due)
            if due != events[position:end]:
                raise _first_wrong(due, events, position)
            game.evolve(*due)
            position = end
    except Refusal as refusal:
        raise _refused(events, position, refusal.message) from None
    except ValueError:
        raise _refused(events, position, "a card leaves a pile that does not hold it") from None
    except RulesFailed as failure:
        # A false shuffle makes the deal after it impossible, and is the first fault.
        if (made := failure.made) and made != events[made[0].seq - 1 : made[-1].seq]:
            raise _first_wrong(made, events, made[0].seq - 1) from None
        at = min(failure.seq or position + 1, len(events)) - 1
        raise _refused(events, at, str(failure.__cause__ or failure)) from None
    return game


def _fault_of(event: Event, events: Sequence[Event]) -> tuple[CheckName, str]:
    return _FAULTS.get(event.type) or format_of(events[0]).faults[type(event)]


def _refused(events: Sequence[Event], position: int, cause: str) -> Broken:
    name, message = _fault_of(events[position], events)
    expected, found = "an event that the rules allow", f"one that they refuse: {cause}"
    return Broken(failed(name, position + 1, message, expected, found))


def _first_wrong(due: Sequence[Event], events: Sequence[Event], start: int) -> Broken:
    position, expected = next(
        (position, event)
        for position, event in enumerate(due, start)
        if position >= len(events) or event != events[position]
    )
    name, message = _fault_of(expected, events)
    found = events[position] if position < len(events) else None
    if type(found) is type(expected):
        values = first_difference(to_builtins(expected), to_builtins(found))
        return Broken(failed(name, position + 1, message, *values))
    instead = "the end of the log" if found is None else found.type
    return Broken(failed(name, position + 1, "an event is missing", expected.type, instead))


def _stopped(seq: int, fault: Check | None) -> Decided:
    """Past a wrong or unreadable event there is no state to decide from."""
    unchecked = f"not checked from event {seq} on"
    return Decided(
        None, [fault if fault and fault.name == n else skipped(n, unchecked) for n in _RULE_CHECKS]
    )


def _shuffle_check(game: Game, events: Sequence[Event], secret_known: bool) -> Check:
    if not any(isinstance(event, e.Shuffled) for event in events):
        return skipped("shuffle", "no deck was shuffled")
    if game.created.seed is not None:
        return passed("shuffle", f"the deck is the {game.created.shuffle} shuffle of the seed")
    if not secret_known:
        return skipped("shuffle", "its order cannot be checked without the right secret")
    mixed = " and the players' entropy" if has_entropy(game) else ""
    return passed("shuffle", f"the deck is the fair shuffle of the secret{mixed}")


def has_entropy(game: Game) -> bool:
    return any(entrant and entrant.entropy for entrant in game.entrants)
