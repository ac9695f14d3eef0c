"""A log as a plain account: one sentence an event.

It builds no game state and trusts no field, so it can tell a log that fails its audit.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.turn_boundaries import with_turns
from highcard.text.wording import counted, one_line

_BY: Final = {"player": "", "bot": "", "clock": ", by the clock"}


class Told(NamedTuple):
    event: e.Event
    turn: int
    # The seat that the event is about, and its holder's name, if it is about one.
    seat: int | None
    name: str | None
    sentence: str


def account(events: Iterable[e.Event]) -> Iterator[Told]:
    names: dict[int, str] = {}
    for turn, event in with_turns(events):
        if isinstance(event, e.PlayerJoined):
            names[event.seat] = event.name
        seat: int | None = getattr(event, "seat", None)
        name = None if seat is None else names.get(seat)
        yield Told(event, turn, seat, name, one_line(_sentence(event, names)))


def _sentence(event: e.Event, names: Mapping[int, str]) -> str:
    def who(seat: int) -> str:
        name = names.get(seat, f"Seat {seat}")
        return f"{name} (seat {seat})" if list(names.values()).count(name) > 1 else name

    match event:
        case e.GameCreated():
            return _creation(event)
        case e.PlayerJoined():
            role = f", as a bot that plays {event.bot}" if event.bot else ""
            entropy = f", and adds the entropy {event.entropy!r}" if event.entropy else ""
            return f"{event.name} takes seat {event.seat}{role}{entropy}."
        case e.PlayerLeft():
            return f"{event.name} leaves seat {event.seat}."
        case e.PlayerResigned():
            return f"{who(event.seat)} resigns."
        case e.DeckRestocked():
            return f"The deck is restocked with {counted(event.packs, 'pack')}."
        case e.DeckShuffled():
            order = f". From the top: {' '.join(event.cards)}" if event.cards else ""
            return f"The deck is shuffled{order}."
        case e.CardDealt():
            return f"{who(event.seat)} is dealt {event.card or 'a card'} into slot {event.slot}."
        case e.CardPlayed():
            card = f"{event.card} from slot {event.slot}" if event.card else "a card face down"
            return f"{who(event.seat)} plays {card}{_BY[event.by]}."
        case e.TurnResolved():
            cards = ", ".join(f"{who(play.seat)} {play.card}" for play in event.plays)
            outcome = "is tied" if event.winner is None else f"goes to {who(event.winner)}"
            return f"Turn {event.turn} {outcome}: {cards}."
        case e.ScoreChanged():
            return f"{who(event.seat)} scores {event.points}, and has {event.total}."
        case e.GameFinished():
            winners = " and ".join(map(who, event.winners))
            result = f"{winners} {'tie' if len(event.winners) > 1 else 'wins'}"
            scores = ", ".join(f"{who(seat)} {score}" for seat, score in enumerate(event.scores))
            outcome = f"{result}: {scores}" if winners else "Every card has been dealt"
            return f"{outcome}. The secret was {event.secret}."
        case e.GameAborted():
            return f"The game is aborted: {event.reason}. The secret was {event.secret}."


def _creation(created: e.GameCreated) -> str:
    seed = "" if created.seed is None else f" of seed {created.seed}"
    settings = [
        counted(created.seats, "seat" if created.kind == "game" else "hand"),
        counted(created.packs, "pack"),
        f"the {created.shuffle} shuffle{seed}",
    ]
    settings += [f"{created.clock_ms / 1000:g} s a turn"] if created.clock_ms else []
    settings += ["unlisted"] if created.unlisted else []
    return (
        f"{created.kind.capitalize()} {created.game} is created on {created.at[:10]}: "
        f"{', '.join(settings)}. The server commits to {created.commitment}."
    )
