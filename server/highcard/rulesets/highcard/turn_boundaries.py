"""Where each turn begins and ends in a log. No state is built, so the log may be a damaged one."""

from collections.abc import Iterable, Iterator

from highcard.game.events import GameAborted, PlayerJoined, PlayerResigned
from highcard.rulesets.highcard import events as e
from highcard.streams.stream import Event


def with_turns(events: Iterable[Event]) -> Iterator[tuple[int, Event]]:
    """Yield each event with its turn, which is 0 until the first one begins.

    A turn takes in its score and the cards drawn after it. A `deal` or a `deck` has only turn 0.
    """
    turn = resolved = 0
    seated = started = False
    for event in events:
        if isinstance(event, PlayerJoined):
            seated = True
        elif isinstance(event, e.DeckShuffled):
            started = seated
        elif isinstance(event, e.CardPlayed):
            turn = event.turn
        elif isinstance(event, e.TurnResolved):
            turn = resolved = event.turn
        elif isinstance(event, PlayerResigned | GameAborted) and started:
            turn = resolved + 1
        yield turn, event


def turn_ends(events: Iterable[Event]) -> list[int]:
    """For a `game`: `events[: ends[t]]` is the log through turn t, and turn 0 is the deal."""
    ends: list[int] = []
    for count, (turn, event) in enumerate(with_turns(events), 1):
        if isinstance(event, e.DeckShuffled | e.TurnResolved):
            ends.append(count)
        elif turn == len(ends) - 1:
            ends[-1] = count
    return ends
