"""A log as a plain account: one sentence an event.

It builds no game state and trusts no field, so it can tell a log that fails its audit.
"""

from collections.abc import Callable, Iterable, Iterator

from highcard.game import events as e
from highcard.game.ruleset import Told
from highcard.streams.stream import Event
from highcard.text.wording import one_line

# Gives the name of a seat's holder.
Who = Callable[[int], str]


def account(
    turns: Iterable[tuple[int, Event]], own_sentence: Callable[[Event, Who], str]
) -> Iterator[Told]:
    """Tell events, each with its turn. `own_sentence` tells those that not every game has."""
    names: dict[int, str] = {}

    def who(seat: int) -> str:
        name = names.get(seat, f"Seat {seat}")
        return f"{name} (seat {seat})" if list(names.values()).count(name) > 1 else name

    for turn, event in turns:
        if isinstance(event, e.PlayerJoined):
            names[event.seat] = event.name
        seat: int | None = getattr(event, "seat", None)
        name = None if seat is None else names.get(seat)
        sentence = _sentence(event, who) or own_sentence(event, who)
        yield Told(event, turn, seat, name, one_line(sentence))


def creation(created: e.GameCreated, *settings: str) -> str:
    seed = "" if created.seed is None else f" of seed {created.seed}"
    listed = [*settings, f"the {created.shuffle} shuffle{seed}"]
    listed += [f"{created.clock_ms / 1000:g} s a turn"] if created.clock_ms else []
    listed += ["unlisted"] if created.unlisted else []
    return (
        f"{created.kind.capitalize()} {created.game} is created on {created.at[:10]}: "
        f"{', '.join(listed)}. The server commits to {created.commitment}."
    )


def _sentence(event: Event, who: Who) -> str | None:
    match event:
        case e.PlayerJoined():
            role = f", as a bot that plays {event.bot}" if event.bot else ""
            entropy = f", and adds the entropy {event.entropy!r}" if event.entropy else ""
            return f"{event.name} takes seat {event.seat}{role}{entropy}."
        case e.PlayerLeft():
            return f"{event.name} leaves seat {event.seat}."
        case e.PlayerResigned():
            return f"{who(event.seat)} resigns."
        case e.GameFinished():
            winners = " and ".join(map(who, event.winners))
            result = f"{winners} {'tie' if len(event.winners) > 1 else 'wins'}"
            scores = ", ".join(f"{who(seat)} {score}" for seat, score in enumerate(event.scores))
            outcome = f"{result}: {scores}" if winners else "Every card has been dealt"
            return f"{outcome}. The secret was {event.secret}."
        case e.GameAborted():
            return f"The game is aborted: {event.reason}. The secret was {event.secret}."
    return None
