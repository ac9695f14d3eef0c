"""A tournament's events. Entrants are named by number, from 0 in the order of entry."""

from typing import Final, Literal

from msgspec import Struct

from highcard.streams.stream import Event, FirstEvent, LastEvent

# The newest. A log has the lowest version that can tell it, so that older releases can audit it.
VERSION: Final = 2

Format = Literal["round-robin", "swiss", "arena"]
# By their own wish; by the organiser's; or by an arena, for failing.
WithdrawalCause = Literal["withdrew", "removed", "dropped"]
# They did not come to their game.
SitOutCause = Literal["absent"]


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    format: Format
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


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """What came of a pairing. Each pair of values is in the order of the pairing's entrants."""

    half_points: tuple[int, int]
    forfeits: tuple[bool, bool]
    # The last hash of its game, if it had one.
    head: str | None = None
    # Only a finished game has these: its scores, and the first's `play` less the second's, in
    # millionths of a point.
    scores: tuple[int, int] | None = None
    play: int | None = None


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


class TournamentStarted(Event, tag="tournament_started", frozen=True):
    rounds: int


class RoundStarted(Event, tag="round_started", frozen=True):
    round: int
    bye: int | None = None


class PairingMade(Event, tag="pairing_made", frozen=True):
    """`pairing` counts from 0 in its round. It has no game if one cannot be played."""

    pairing: int
    entrants: tuple[int, int]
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
    | TournamentStarted
    | RoundStarted
    | PairingMade
    | PairingReplayed
    | PairingDecided
    | TournamentFinished
    | TournamentAborted
)
Ending = TournamentFinished | TournamentAborted
