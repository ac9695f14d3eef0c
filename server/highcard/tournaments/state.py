"""The state of a tournament, and what each event does to it. Nothing here checks a rule."""

from msgspec import Struct
from msgspec.structs import replace

from highcard.streams.stream import Event, Stream
from highcard.tournaments import events as e

Pair = tuple[int, int]


class Pairing(Struct, frozen=True, gc=False):
    entrants: Pair
    game: str | None
    decided: e.PairingDecided | None = None
    # Which of the two had withdrawn by the time that it was decided.
    gone: tuple[bool, bool] = (False, False)

    @property
    def result(self) -> e.Result | None:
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

    def after(self, result: e.Result, side: int) -> "Tally":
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


class Tournament(Stream, kw_only=True):
    created: e.TournamentCreated
    # By number: everyone who has ever entered, and their results.
    entrants: list[e.EntrantEntered] = []
    tallies: list[Tally] = []
    withdrawals: dict[int, e.EntrantWithdrew] = {}
    # Those in the standings: all but who withdrew before the start.
    field: tuple[int, ...] = ()
    planned_rounds: int = 0
    rounds: list[Round] = []
    # Only an arena's: each one's results against another, by the two numbers, the lower first.
    matches: dict[Pair, tuple[Tally, Tally]] = {}
    ending: e.Ending | None = None
    # Whether it was held elsewhere, and came here in an archive.
    imported: bool = False

    def evolve(self, *events: Event) -> None:
        for event in events:
            _apply(self, event)

    @property
    def settings(self) -> e.Settings:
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


def begin(created: e.TournamentCreated) -> Tournament:
    return Tournament(created=created, seq=created.seq, at=created.at)


def _apply(tournament: Tournament, event: Event) -> None:
    match event:
        case e.PairingMade():
            present = tournament.rounds[-1]
            present.pairings.append(Pairing(event.entrants, event.game))
            present.undecided += 1
        case e.PairingDecided():
            _decided(tournament, event)
        case e.RoundStarted():
            tournament.rounds.append(Round(event.bye, []))
            if event.bye is not None:
                _give_bye(tournament, event.bye)
        case e.EntrantEntered():
            tournament.field += (len(tournament.entrants),)
            tournament.entrants.append(event)
            tournament.tallies.append(Tally())
        case e.EntrantWithdrew():
            _withdrew(tournament, event)
        case e.TournamentStarted():
            tournament.status, tournament.planned_rounds = "playing", event.rounds
        case e.TournamentFinished():
            tournament.status, tournament.ending = "finished", event
        case e.TournamentAborted():
            tournament.status, tournament.ending = "aborted", event
        case _:
            raise ValueError("a tournament is created once")
    tournament.seq, tournament.at = event.seq, event.at


def _decided(tournament: Tournament, event: e.PairingDecided) -> None:
    present = tournament.rounds[-1]
    pairing = present.pairings[event.pairing]
    gone = tournament.gone_from(pairing.entrants)
    decided = present.pairings[event.pairing] = Pairing(pairing.entrants, pairing.game, event, gone)
    present.undecided -= 1
    _count(tournament, decided)


def _count(tournament: Tournament, pairing: Pairing) -> None:
    if not (result := pairing.result):
        return
    for side, entrant in enumerate(pairing.entrants):
        tournament.tallies[entrant] = tournament.tallies[entrant].after(result, side)
    if tournament.is_arena:
        first, second = pairing.entrants
        pair, side = ((first, second), 0) if first < second else ((second, first), 1)
        one, other = tournament.matches.get(pair) or (Tally(), Tally())
        tournament.matches[pair] = one.after(result, side), other.after(result, 1 - side)


def _give_bye(tournament: Tournament, entrant: int) -> None:
    # In a round robin everyone sits out once, so there it is worth nothing.
    worth = 2 if tournament.settings.format == "swiss" else 0
    tally = tournament.tallies[entrant]
    tournament.tallies[entrant] = replace(
        tally, half_points=tally.half_points + worth, byes=tally.byes + 1
    )


def _withdrew(tournament: Tournament, event: e.EntrantWithdrew) -> None:
    tournament.withdrawals[event.entrant] = event
    if tournament.status == "waiting":
        tournament.field = tuple(tournament.active)
    elif tournament.is_arena:
        # The rest rank just as they would have without it.
        tournament.tallies, tournament.matches = [Tally()] * len(tournament.tallies), {}
        for played in tournament.rounds:
            for pairing in played.pairings:
                if not any(tournament.gone_from(pairing.entrants)):
                    _count(tournament, pairing)
