"""The messages at /v1. The JSON Schema in the docs is generated from these types."""

from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Struct, field

from highcard.cards.shuffles import MAX_SEED, ShuffleName
from highcard.game import commands
from highcard.game.commands import CLASSIC
from highcard.game.limits import (
    MAX_CLOCK_SECONDS,
    MAX_ENTROPY_LENGTH,
    MAX_PACE_SECONDS,
    MAX_PACKS,
    MAX_SEATS,
    MAX_STRATEGY_LENGTH,
    MIN_SEATS,
)
from highcard.protocol.base import BasePush, BaseRequest
from highcard.protocol.base import Done as Done
from highcard.protocol.base import RequestId as RequestId
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.streams.signing import Hex32, Receipt

PATH: Final = "/v1"
DEFAULT_HOST: Final = "127.0.0.1"
DEFAULT_PORT: Final = 8765
MAX_PAGE: Final = 200
TIMEOUTS_UNTIL_ABSENT: Final = 3

GameId = Annotated[str, Meta(max_length=64)]
# Long enough for 32 characters however they are composed; the rules then check the name.
Name = Annotated[str, Meta(max_length=128)]
# A date, or an ISO 8601 time.
Moment = Annotated[str, Meta(max_length=64)]
# A ruleset's name. A list also takes "any".
RulesetName = Annotated[str, Meta(pattern="^[a-z][a-z0-9_-]*$", max_length=32)]
Options = Annotated[
    dict[Annotated[str, Meta(max_length=32)], bool | int | Annotated[str, Meta(max_length=64)]],
    Meta(max_length=32),
]
After = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class BotSeat(Struct, forbid_unknown_fields=True, omit_defaults=True):
    strategy: Annotated[str, Meta(max_length=MAX_STRATEGY_LENGTH)]
    name: Name | None = None


class Create(BaseRequest, tag="create"):
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] | None = None
    packs: Annotated[int, Meta(ge=1, le=MAX_PACKS)] = 1
    seed: Annotated[int, Meta(ge=1, le=MAX_SEED)] | None = None
    shuffle: ShuffleName | None = None
    bots: Annotated[list[BotSeat], Meta(max_length=MAX_SEATS)] = field(default_factory=list)
    clock: Annotated[float, Meta(ge=0, le=MAX_CLOCK_SECONDS)] = 30
    pace: Annotated[float, Meta(ge=0, le=MAX_PACE_SECONDS)] = 1
    unlisted: bool = False
    request: Annotated[str, Meta(min_length=1, max_length=128)] | None = None
    # Who means to join, so that a name that would be refused is refused before a table is made.
    host: Name | None = None
    host_key: Hex32 | None = None
    ruleset: RulesetName = CLASSIC
    options: Options = field(default_factory=dict)


class Seek(BaseRequest, tag="seek"):
    ruleset: RulesetName = CLASSIC
    request: Annotated[str, Meta(min_length=1, max_length=128)] | None = None


class Get(BaseRequest, tag="get"):
    game: GameId


class Join(BaseRequest, tag="join"):
    game: GameId
    name: Name
    token: Annotated[str, Meta(min_length=16, max_length=256)]
    entropy: Annotated[str, Meta(min_length=1, max_length=MAX_ENTROPY_LENGTH)] | None = None
    commitment: Annotated[str, Meta(max_length=64)] | None = None
    after: After = 0
    ruleset: RulesetName = CLASSIC


class Play(BaseRequest, tag="play"):
    game: GameId
    turn: Annotated[int, Meta(ge=0, le=2**31 - 1)]
    slot: Annotated[int, Meta(ge=0, le=2)]

    def move_of(self, seat: int) -> commands.Move:
        return commands.Move(seat, self.turn, self.slot, "player")


class Move(BaseRequest, tag="move"):
    game: GameId
    prompt: Annotated[int, Meta(ge=0, le=2**31 - 1)]
    choice: tuple[str, ...]
    signature: Annotated[str, Meta(max_length=128)] | None = None

    def move_of(self, seat: int) -> commands.Move:
        return commands.Move(seat, self.prompt, self.choice, "player", self.signature)


class Fill(BaseRequest, tag="fill"):
    game: GameId
    strategy: Annotated[str, Meta(max_length=MAX_STRATEGY_LENGTH)] | None = None


class Leave(BaseRequest, tag="leave"):
    game: GameId


class Resign(BaseRequest, tag="resign"):
    game: GameId


class Rematch(BaseRequest, tag="rematch"):
    game: GameId


class Watch(BaseRequest, tag="watch"):
    game: GameId
    after: After = 0


class Unwatch(BaseRequest, tag="unwatch"):
    game: GameId


class List(BaseRequest, tag="list"):
    status: StatusFilter | None = None
    player: Name | None = None
    prefix: GameId | None = None
    order: ListOrder = "created"
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50
    cursor: Annotated[str, Meta(max_length=64)] | None = None
    since: Moment | None = None
    until: Moment | None = None
    ruleset: RulesetName = CLASSIC
    # A second player, who must have sat at the same table.
    opponent: Name | None = None


class Lobby(BaseRequest, tag="lobby"):
    follow: bool = True
    ruleset: RulesetName = CLASSIC


class Transcript(BaseRequest, tag="transcript"):
    game: GameId


class Ping(BaseRequest, tag="ping"):
    pass


Request = (
    Create
    | Seek
    | Get
    | Join
    | Play
    | Move
    | Fill
    | Leave
    | Resign
    | Rematch
    | Watch
    | Unwatch
    | List
    | Lobby
    | Transcript
    | Ping
)


class Created(Done):
    """The reply to create, seek and rematch."""

    game: str
    commitment: Hex32


class Got(Done):
    table: Summary
    key: Hex32
    # The names for which a waiting table keeps its seats.
    reserved_for: list[str] = field(default_factory=list)


class Joined(Done):
    seat: int
    seq: int


class Stored(Done):
    """The reply to play, move and watch."""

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


class EventsPush(BasePush, tag="events"):
    game: str
    # Of the format that the first of them states.
    events: list[Any]
    receipt: Receipt | None = None


class TablePush(BasePush, tag="table", omit_defaults=True):
    game: str
    connected: list[int]
    watching: int
    turn: int
    deadline: str | None
    seconds_left: float | None
    rematch: str | None
    absent: list[int] = field(default_factory=list)
    # Seconds until a table that is still waiting is aborted.
    expires_in: float | None = None
    reserved: bool = False
    tournament: str | None = None


class PromptPush(BasePush, tag="prompt"):
    game: str
    prompt: int
    kind: str
    text: str | None
    choices: tuple[str, ...] | None
    count: int | None


class UnseatedPush(BasePush, tag="unseated"):
    game: str
    seat: int


class ErrorPush(BasePush, tag="error"):
    game: str
    error: Error


class LobbyPush(BasePush, tag="lobby"):
    games: list[Summary]
    cursor: str | None


Push = EventsPush | TablePush | PromptPush | UnseatedPush | ErrorPush | LobbyPush
