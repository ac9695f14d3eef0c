"""The sentences for the classic game's own events."""

from collections.abc import Iterable, Iterator

from highcard.game import narrative
from highcard.game.ruleset import Told
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.turn_boundaries import with_turns
from highcard.streams.stream import Event
from highcard.text.wording import counted


def account(events: Iterable[Event]) -> Iterator[Told]:
    return narrative.account(with_turns(events), _sentence)


def _sentence(event: Event, who: narrative.Who) -> str:
    match event:
        case e.ClassicCreated():
            seats = counted(event.seats, "seat" if event.kind == "game" else "hand")
            return narrative.creation(event, seats, counted(event.packs, "pack"))
        case e.DeckRestocked():
            return f"The deck is restocked with {counted(event.packs, 'pack')}."
        case e.DeckShuffled():
            order = f". From the top: {' '.join(event.cards)}" if event.cards else ""
            return f"The deck is shuffled{order}."
        case e.CardDealt():
            return f"{who(event.seat)} is dealt {event.card or 'a card'} into slot {event.slot}."
        case e.CardPlayed():
            card = f"{event.card} from slot {event.slot}" if event.card else "a card face down"
            by = ", by the clock" if event.by == "clock" else ""
            return f"{who(event.seat)} plays {card}{by}."
        case e.TurnResolved():
            cards = ", ".join(f"{who(play.seat)} {play.card}" for play in event.plays)
            outcome = "is tied" if event.winner is None else f"goes to {who(event.winner)}"
            return f"Turn {event.turn} {outcome}: {cards}."
    assert isinstance(event, e.ScoreChanged)
    return f"{who(event.seat)} scores {event.points}, and has {event.total}."
