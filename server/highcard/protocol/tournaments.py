"""The messages about tournaments. Every request is safe to repeat."""

from typing import Annotated, Literal

from msgspec import Meta

from highcard.game.commands import CLASSIC
from highcard.game.limits import (
    MAX_ENTROPY_LENGTH,
    MAX_PACE_SECONDS,
    MAX_PACKS,
    MAX_SEATS,
    MAX_STRATEGY_LENGTH,
    MIN_SEATS,
)
from highcard.protocol.base import BasePush, BaseRequest, Done
from highcard.protocol.messages import MAX_PAGE, GameId, Name, Options, RulesetName
from highcard.protocol.summary import StatusFilter
from highcard.tournaments import limits
from highcard.tournaments.view import TournamentSummary, TournamentView

LiveFormat = Literal["round-robin", "swiss"]
_Token = Annotated[str, Meta(min_length=16, max_length=256)]


class CreateTournament(BaseRequest, tag="create_tournament"):
    """`token` is the organiser's secret. With the same settings it gets the same tournament."""

    token: _Token
    title: Annotated[str, Meta(max_length=4 * limits.MAX_TITLE_LENGTH)]
    format: LiveFormat
    rounds: Annotated[int, Meta(ge=1, le=limits.MAX_SWISS_ROUNDS)] | None = None
    packs: Annotated[int, Meta(ge=1, le=MAX_PACKS)] = 1
    clock: Annotated[float, Meta(ge=0, le=limits.MAX_CLOCK_SECONDS)] = limits.DEFAULT_CLOCK
    pace: Annotated[float, Meta(ge=0, le=MAX_PACE_SECONDS)] = limits.DEFAULT_PACE
    wait: Annotated[float, Meta(gt=0, le=limits.MAX_WAIT_SECONDS)] = limits.DEFAULT_WAIT
    pause: Annotated[float, Meta(ge=0, le=limits.MAX_PAUSE_SECONDS)] = limits.DEFAULT_PAUSE
    unlisted: bool = False
    late_entry: bool = False
    ruleset: RulesetName = CLASSIC
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] | None = None
    options: Options = {}


class Enter(BaseRequest, tag="enter"):
    """The `token` also takes the entrant's seat in each game, and brings them back if away."""

    tournament: GameId
    token: _Token
    name: Name
    proof: Annotated[str, Meta(max_length=MAX_ENTROPY_LENGTH)] | None = None
    # A program that names none is taken to know only the classic game for two.
    ruleset: RulesetName | None = None


class SitOut(BaseRequest, tag="sit_out"):
    """With a `name`, the `token` is the organiser's."""

    tournament: GameId
    token: _Token
    name: Name | None = None


class Withdraw(BaseRequest, tag="withdraw"):
    tournament: GameId
    token: _Token


class AddBot(BaseRequest, tag="add_bot"):
    tournament: GameId
    token: _Token
    strategy: Annotated[str, Meta(max_length=MAX_STRATEGY_LENGTH)]
    name: Name


class RemoveEntrant(BaseRequest, tag="remove_entrant"):
    tournament: GameId
    token: _Token
    name: Name


class StartTournament(BaseRequest, tag="start_tournament"):
    tournament: GameId
    token: _Token


class PauseTournament(BaseRequest, tag="pause_tournament"):
    tournament: GameId
    token: _Token


class ResumeTournament(BaseRequest, tag="resume_tournament"):
    tournament: GameId
    token: _Token


class AddOrganiser(BaseRequest, tag="add_organiser"):
    """From now on `new_token` is an organiser's too."""

    tournament: GameId
    token: _Token
    new_token: _Token


class Readmit(BaseRequest, tag="readmit"):
    """From now on `new_token` is this entrant's too, in place of any that was given earlier."""

    tournament: GameId
    token: _Token
    name: Name
    new_token: _Token


class CancelTournament(BaseRequest, tag="cancel_tournament"):
    tournament: GameId
    token: _Token


class GetTournament(BaseRequest, tag="get_tournament"):
    """With a `token`, the reply says whose it is."""

    tournament: GameId
    token: _Token | None = None


class WatchTournament(BaseRequest, tag="watch_tournament"):
    """The first `after` rounds are not sent, unless one of them is the present round."""

    tournament: GameId
    after: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0


class UnwatchTournament(BaseRequest, tag="unwatch_tournament"):
    tournament: GameId


class ListTournaments(BaseRequest, tag="list_tournaments"):
    status: StatusFilter | None = None
    prefix: GameId | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50
    cursor: Annotated[str, Meta(max_length=64)] | None = None
    ruleset: RulesetName = CLASSIC


TournamentRequest = (
    CreateTournament
    | Enter
    | Withdraw
    | SitOut
    | AddBot
    | RemoveEntrant
    | StartTournament
    | PauseTournament
    | ResumeTournament
    | AddOrganiser
    | Readmit
    | CancelTournament
    | GetTournament
    | WatchTournament
    | UnwatchTournament
    | ListTournaments
)


class CreatedTournament(Done):
    tournament: str


class Entered(Done):
    """The reply to enter, add_bot and readmit: the name as it is stored."""

    name: str


class GotTournament(Done):
    summary: TournamentSummary
    # Null unless the token is that of someone in the standings.
    name: str | None
    organiser: bool = False
    # What a view calls that entrant if the operator masks their name.
    stand_in: str | None = None
    readmitted: bool = False


class TournamentPage(Done):
    tournaments: list[TournamentSummary]
    cursor: str | None


TournamentReply = CreatedTournament | Entered | GotTournament | TournamentPage


class TournamentPush(BasePush, tag="tournament"):
    """The view replaces the last, but for its `rounds`, which are only the new and changed ones."""

    tournament: str
    view: TournamentView
