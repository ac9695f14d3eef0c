"""The messages at /v1. The JSON Schema in the docs is generated from these types."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from highcard.cards.shuffles import MAX_SEED, ShuffleName
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.record.signing import Hex32, Receipt
from highcard.rules.events import Event

PATH: Final = "/v1"
DEFAULT_HOST: Final = "127.0.0.1"
DEFAULT_PORT: Final = 8765
MAX_PAGE: Final = 200
TIMEOUTS_UNTIL_ABSENT: Final = 3

RequestId = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=64)]
GameId = Annotated[str, Meta(max_length=64)]
# Long enough for 32 characters however they are composed; the rules then check the name.
Name = Annotated[str, Meta(max_length=128)]
After = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class _Request(Struct, tag_field="op", forbid_unknown_fields=True, omit_defaults=True):
    id: RequestId


class BotSeat(Struct, forbid_unknown_fields=True, omit_defaults=True):
    strategy: Annotated[str, Meta(max_length=64)]
    name: Name | None = None


class Create(_Request, tag="create"):
    seats: Annotated[int, Meta(ge=2, le=10)] = 2
    packs: Annotated[int, Meta(ge=1, le=6)] = 1
    seed: Annotated[int, Meta(ge=1, le=MAX_SEED)] | None = None
    shuffle: ShuffleName | None = None
    bots: Annotated[list[BotSeat], Meta(max_length=10)] = []
    clock: Annotated[float, Meta(ge=0, le=86_400)] = 30
    pace: Annotated[float, Meta(ge=0, le=60)] = 1
    unlisted: bool = False
    request: Annotated[str, Meta(min_length=1, max_length=128)] | None = None


class Get(_Request, tag="get"):
    game: GameId


class Join(_Request, tag="join"):
    game: GameId
    name: Name
    token: Annotated[str, Meta(min_length=16, max_length=256)]
    entropy: Annotated[str, Meta(min_length=1, max_length=256)] | None = None
    commitment: Annotated[str, Meta(max_length=64)] | None = None
    after: After = 0


class Play(_Request, tag="play"):
    game: GameId
    turn: Annotated[int, Meta(ge=0, le=2**31 - 1)]
    slot: Annotated[int, Meta(ge=0, le=2)]


class Leave(_Request, tag="leave"):
    game: GameId


class Resign(_Request, tag="resign"):
    game: GameId


class Rematch(_Request, tag="rematch"):
    game: GameId


class Watch(_Request, tag="watch"):
    game: GameId
    after: After = 0


class Unwatch(_Request, tag="unwatch"):
    game: GameId


class List(_Request, tag="list"):
    status: StatusFilter | None = None
    player: Name | None = None
    prefix: GameId | None = None
    order: ListOrder = "created"
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50
    cursor: Annotated[str, Meta(max_length=64)] | None = None


class Lobby(_Request, tag="lobby"):
    follow: bool = True


class Transcript(_Request, tag="transcript"):
    game: GameId


Request = (
    Create
    | Get
    | Join
    | Play
    | Leave
    | Resign
    | Rematch
    | Watch
    | Unwatch
    | List
    | Lobby
    | Transcript
)


class Done(Struct):
    """The reply to leave, resign and unwatch."""

    id: RequestId
    ok: Literal[True]


class Created(Done):
    """The reply to create and rematch."""

    game: str
    commitment: Hex32


class Got(Done):
    table: Summary
    key: Hex32


class Joined(Done):
    seat: int
    seq: int


class Stored(Done):
    """The reply to play and watch."""

    seq: int


class Page(Done):
    """The reply to list and lobby."""

    games: list[Summary]
    cursor: str | None


class Text(Done):
    text: str


class Error(Struct, omit_defaults=True):
    code: str
    message: str
    retry_after: float | None = None


class Failed(Struct):
    id: RequestId | None
    ok: Literal[False]
    error: Error


Reply = Done | Created | Got | Joined | Stored | Page | Text | Failed


class _Push(Struct, tag_field="push"):
    pass


class EventsPush(_Push, tag="events"):
    game: str
    events: list[Event]
    receipt: Receipt | None = None


class TablePush(_Push, tag="table"):
    game: str
    connected: list[int]
    watching: int
    turn: int
    deadline: str | None
    seconds_left: float | None
    rematch: str | None


class UnseatedPush(_Push, tag="unseated"):
    game: str
    seat: int


class ErrorPush(_Push, tag="error"):
    game: str
    error: Error


class LobbyPush(_Push, tag="lobby"):
    games: list[Summary]
    cursor: str | None


Push = EventsPush | TablePush | UnseatedPush | ErrorPush | LobbyPush
