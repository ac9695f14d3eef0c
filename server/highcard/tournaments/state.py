"""The state of a tournament. Only `evolve` changes it."""

from msgspec import Struct
from msgspec.structs import replace

from highcard.rulesets.highcard.state import Status
from highcard.tournaments.events import (
    Ending,
    EntrantEntered,
    EntrantWithdrew,
    PairingDecided,
    Result,
    Settings,
    TournamentCreated,
)

Pair = tuple[int, int]


class Pairing(Struct, frozen=True, gc=False):
    entrants: Pair
    game: str | None
    decided: PairingDecided | None = None
    # Which of the two had withdrawn by the time that it was decided.
    gone: tuple[bool, bool] = (False, False)

    @property
    def result(self) -> Result | None:
        return self.decided.result if self.decided else None


class Round(Struct):
    bye: int | None
    pairings: list[Pairing]
    undecided: int = 0


class Tally(Struct, frozen=True, gc=False):
    """One entrant's results. A forfeit is a loss too, and a win for the other."""

    half_points: int = 0
    play: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    forfeits: int = 0
    byes: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.ties + self.losses

    def after(self, result: Result, side: int) -> "Tally":
        gained, play = result.half_points[side], result.play or 0
        return Tally(
            self.half_points + gained,
            self.play + (-play if side else play),
            self.wins + (gained == 2),
            self.ties + (gained == 1),
            self.losses + (gained == 0),
            self.forfeits + result.forfeits[side],
            self.byes,
        )


class Tournament(Struct):
    created: TournamentCreated
    seq: int
    at: str
    # The hash of the last event, where the events came from a chain.
    head: bytes = b""
    status: Status = "waiting"
    # By number: everyone who has ever entered, and their results.
    entrants: list[EntrantEntered] = []
    tallies: list[Tally] = []
    withdrawals: dict[int, EntrantWithdrew] = {}
    # Those in the standings: all but who withdrew before the start.
    field: tuple[int, ...] = ()
    planned_rounds: int = 0
    rounds: list[Round] = []
    # Only an arena's: each one's results against another, by the two numbers, the lower first.
    matches: dict[Pair, tuple[Tally, Tally]] = {}
    ending: Ending | None = None
    # Whether it was held elsewhere, and came here in an archive.
    imported: bool = False

    @property
    def id(self) -> str:
        return self.created.tournament

    @property
    def settings(self) -> Settings:
        return self.created.settings

    @property
    def is_arena(self) -> bool:
        return self.created.settings.format == "arena"

    @property
    def active(self) -> list[int]:
        return [entrant for entrant in self.field if entrant not in self.withdrawals]

    def names_of(self, pairing: Pairing) -> tuple[str, str]:
        first, second = pairing.entrants
        return self.entrants[first].name, self.entrants[second].name

    def gone_from(self, pair: Pair) -> tuple[bool, bool]:
        return pair[0] in self.withdrawals, pair[1] in self.withdrawals

    def undecided(self) -> dict[int, Pairing]:
        """Return the present round's pairings that have no result, by their numbers."""
        pairings = self.rounds[-1].pairings if self.rounds else []
        return {number: pairing for number, pairing in enumerate(pairings) if not pairing.decided}

    def decided_games(self) -> list[str]:
        pairings = (pairing for played in self.rounds for pairing in played.pairings)
        return [pairing.game for pairing in pairings if pairing.game and pairing.decided]

    def fork(self) -> "Tournament":
        """Return a copy that can evolve apart from this one. Past rounds never change."""
        present = [replace(last, pairings=last.pairings.copy()) for last in self.rounds[-1:]]
        return replace(
            self,
            entrants=self.entrants.copy(),
            tallies=self.tallies.copy(),
            withdrawals=self.withdrawals.copy(),
            matches=self.matches.copy(),
            rounds=self.rounds[:-1] + present,
        )
