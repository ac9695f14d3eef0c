"""A tournament's events. Entrants are named by number, from 0 in the order of entry."""

from typing import Final, Literal

from msgspec import Struct

from highcard.game.commands import CLASSIC, OptionValue
from highcard.streams.stream import Event, FirstEvent, LastEvent

# The newest. A log has the lowest version that can tell it, so that older releases can audit it.
VERSION: Final = 2

Format = Literal["round-robin", "swiss", "arena"]
# By their own wish; by the organiser's; or by an arena, for failing.
WithdrawalCause = Literal["withdrew", "removed", "dropped"]
# They did not come to their game; they asked to; or the organiser said so.
SitOutCause = Literal["absent", "asked", "excused"]


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    format: Format
    # The classic game's one option, and 0 in any other.
    packs: int
    clock_ms: int
    pace_ms: int
    # How long a table waits for its players, and how long it is from one round to the next.
    wait_ms: int
    pause_ms: int
    unlisted: bool
    # Left out where the number of entrants decides it.
    rounds: int | None = None
    # An arena's, from which the seed of each deal follows.
    seed: int | None = None
    # The rest are of version 2.
    late_entry: bool = False
    ruleset: str = CLASSIC
    ruleset_title: str | None = None
    options: dict[str, OptionValue] = {}
    seats: int = 2
    # At a table of more than two: the strategy that plays the seats which entrants do not fill.
    house_bot: str | None = None

    @property
    def game_options(self) -> dict[str, OptionValue]:
        return {"packs": self.packs} if self.ruleset == CLASSIC else self.options


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """What came of a pairing. Each tuple is in the order of the pairing's entrants."""

    half_points: tuple[int, ...]
    forfeits: tuple[bool, ...]
    # The last hash of its game, if it had one.
    head: str | None = None
    # Only a finished game has these: its scores, and each one's margin over the others in
    # millionths of a point. Of two, only the first's is given.
    scores: tuple[int, ...] | None = None
    play: int | tuple[int, ...] | None = None

    def margin_of(self, side: int) -> int:
        if isinstance(self.play, tuple):
            return self.play[side]
        return (self.play or 0) * (-1 if side else 1)


class Place(Struct, frozen=True, gc=False):
    entrant: int
    half_points: int
    play: int


class TournamentCreated(FirstEvent, tag="tournament_created", frozen=True):
    tournament: str
    version: int
    settings: Settings

    @property
    def id(self) -> str:
        return self.tournament


class EntrantEntered(Event, tag="entrant_entered", frozen=True):
    entrant: int
    name: str
    bot: str | None = None
    # For a claimed name: a seat proof with the token's hash for its commitment, so that it is of
    # no use with any other token.
    proof: str | None = None
    token_hash: str | None = None


class EntrantWithdrew(Event, tag="entrant_withdrew", frozen=True):
    entrant: int
    cause: WithdrawalCause
    reason: str | None = None


class VersionRaised(Event, tag="needs_newer_highcard", frozen=True):
    """It goes before the first event that the log's version so far cannot tell.

    Release 0.2.0 quotes a type that it does not know, so this one's name says what to do.
    """

    version: int

    def __post_init__(self) -> None:
        if self.version > VERSION:
            raise ValueError(f"the log goes on in version {self.version}; upgrade Highcard")


class EntrantSatOut(Event, tag="entrant_sat_out", frozen=True):
    """From the next round on they are not paired, until they return."""

    entrant: int
    cause: SitOutCause


class EntrantReturned(Event, tag="entrant_returned", frozen=True):
    entrant: int


class EntrantReadmitted(Event, tag="entrant_readmitted", frozen=True):
    """The organiser has let another device play as this entrant."""

    entrant: int


class OrganiserAdded(Event, tag="organiser_added", frozen=True):
    """The organiser has let another device organise too."""


class TournamentPaused(Event, tag="tournament_paused", frozen=True):
    """No round is paired until it resumes. Games under way go on."""


class TournamentResumed(Event, tag="tournament_resumed", frozen=True):
    pass


class TournamentStarted(Event, tag="tournament_started", frozen=True):
    rounds: int


class RoundStarted(Event, tag="round_started", frozen=True):
    round: int
    bye: int | None = None


class PairingMade(Event, tag="pairing_made", frozen=True):
    """`pairing` counts from 0 in its round. It has no game if one cannot be played.

    House bots are -1, -2 and so on among its `entrants`.
    """

    pairing: int
    entrants: tuple[int, ...]
    game: str | None = None


class PairingReplayed(Event, tag="pairing_replayed", frozen=True):
    """A restore aborted its game, whose last hash is `head`. It is played again in `game`."""

    pairing: int
    head: str
    game: str


class PairingDecided(Event, tag="pairing_decided", frozen=True):
    pairing: int
    result: Result
    reason: str | None = None


class TournamentFinished(LastEvent, tag="tournament_finished", frozen=True):
    """`reason` says why an arena stopped before its last round."""

    standings: tuple[Place, ...]
    reason: str | None = None


class TournamentAborted(LastEvent, tag="tournament_aborted", frozen=True):
    reason: str


TournamentEvent = (
    TournamentCreated
    | EntrantEntered
    | EntrantWithdrew
    | VersionRaised
    | EntrantSatOut
    | EntrantReturned
    | EntrantReadmitted
    | OrganiserAdded
    | TournamentPaused
    | TournamentResumed
    | TournamentStarted
    | RoundStarted
    | PairingMade
    | PairingReplayed
    | PairingDecided
    | TournamentFinished
    | TournamentAborted
)
Ending = TournamentFinished | TournamentAborted
