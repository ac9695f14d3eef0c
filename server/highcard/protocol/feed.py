"""The feed: what the ledger says of listed games and tournaments, as server-sent events."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from highcard.game.commands import ANY
from highcard.protocol.messages import Name, RulesetName
from highcard.protocol.summary import Summary
from highcard.tournaments.view import TournamentSummary

FEED_PATH: Final = "/api/feed"
EVENT_STREAM: Final = "text/event-stream"
BEGINNING: Final = "0"
# A server sends something this often, so that a reader or a proxy can tell it from a dead one.
HEARTBEAT_SECONDS: Final = 15

EventName = Literal["game_ended", "tournament_ended", "withdrawn", "restored", "reset"]


class FeedQuery(Struct, frozen=True, omit_defaults=True):
    # None means from now.
    after: Annotated[str, Meta(max_length=64)] | None = None
    ruleset: RulesetName = ANY
    player: Name | None = None


class Withdrawal(Struct, frozen=True):
    id: str


class Reset(Struct, frozen=True):
    # Whether events that were sent before may come again.
    from_beginning: bool


class FeedEvent(Struct, frozen=True):
    # The cursor from which to go on after this event.
    id: str
    event: EventName
    data: Summary | TournamentSummary | Withdrawal | Reset
