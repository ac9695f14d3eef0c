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
    # Who was sitting out when it was paired.
    away: tuple[int, ...] = ()


class Score(Struct, frozen=True, gc=False):
    """One entrant's results. A forfeit is a loss too, and a win for the other."""

    half_points: int = 0
    play: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    forfeits: int = 0
    byes: int = 0
    # Whether they have sat down to a game, even one to which their opponent never came.
    has_played: bool = False

    @property
    def games(self) -> int:
        return self.wins + self.ties + self.losses

    def after(self, result: e.Result, side: int, was_called_off: bool) -> "Score":
        gained, play = result.half_points[side], result.play or 0
        return Score(
            self.half_points + gained,
            self.play + (-play if side else play),
            self.wins + (gained == 2),
            self.ties + (gained == 1),
            self.losses + (gained == 0),
            self.forfeits + result.forfeits[side],
            self.byes,
            self.has_played or bool(result.scores) or not (result.forfeits[side] or was_called_off),
        )


class Tournament(Stream, kw_only=True):
    created: e.TournamentCreated
    # By number: everyone who has ever entered, and their results.
    entrants: list[e.EntrantEntered] = []
    scores: list[Score] = []
    withdrawals: dict[int, e.EntrantWithdrew] = {}
    # Those who sit out for now.
    away: dict[int, e.SitOutCause] = {}
    # By id: the games that a restore aborted, each with the event that replaced it.
    replaced: dict[str, e.PairingReplayed] = {}
    version: int = 1
    # Those in the standings: all but who withdrew before the start.
    field: tuple[int, ...] = ()
    planned_rounds: int = 0
    rounds: list[Round] = []
    # Only an arena's: each one's results against another, by the two numbers, the lower first.
    matches: dict[Pair, tuple[Score, Score]] = {}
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

    @property
    def present(self) -> list[int]:
        """Those who can be paired."""
        return [entrant for entrant in self.active if entrant not in self.away]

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
        return [*(one.game for one in pairings if one.game and one.decided), *self.replaced]

    def fork(self) -> "Tournament":
        """Return a copy that can evolve apart from this one. Past rounds never change."""
        present = [replace(last, pairings=last.pairings.copy()) for last in self.rounds[-1:]]
        return replace(
            self,
            entrants=self.entrants.copy(),
            scores=self.scores.copy(),
            withdrawals=self.withdrawals.copy(),
            away=self.away.copy(),
            replaced=self.replaced.copy(),
            matches=self.matches.copy(),
            rounds=self.rounds[:-1] + present,
        )


def begin(created: e.TournamentCreated) -> Tournament:
    return Tournament(created=created, seq=created.seq, at=created.at, version=created.version)


def _apply(tournament: Tournament, event: Event) -> None:
    match event:
        case e.PairingMade():
            present = tournament.rounds[-1]
            present.pairings.append(Pairing(event.entrants, event.game))
            present.undecided += 1
        case e.PairingDecided():
            _decided(tournament, event)
        case e.PairingReplayed():
            pairings = tournament.rounds[-1].pairings
            tournament.replaced[pairings[event.pairing].game or ""] = event
            pairings[event.pairing] = replace(pairings[event.pairing], game=event.game)
        case e.RoundStarted():
            tournament.rounds.append(Round(event.bye, [], away=tuple(tournament.away)))
            if event.bye is not None:
                _give_bye(tournament, event.bye)
        case e.EntrantEntered():
            tournament.field += (len(tournament.entrants),)
            tournament.entrants.append(event)
            tournament.scores.append(Score())
        case e.EntrantWithdrew():
            _withdrew(tournament, event)
        case e.EntrantSatOut():
            tournament.away[event.entrant] = event.cause
        case e.EntrantReturned():
            del tournament.away[event.entrant]
        case e.VersionRaised():
            tournament.version = event.version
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
    # After a withdrawal, a forfeit does not show whether the other had come.
    off = any(pairing.gone) or not pairing.game
    for side, entrant in enumerate(pairing.entrants):
        tournament.scores[entrant] = tournament.scores[entrant].after(result, side, off)
    if tournament.is_arena:
        first, second = pairing.entrants
        pair, side = ((first, second), 0) if first < second else ((second, first), 1)
        one, other = tournament.matches.get(pair) or (Score(), Score())
        tournament.matches[pair] = one.after(result, side, off), other.after(result, 1 - side, off)


def _give_bye(tournament: Tournament, entrant: int) -> None:
    # In a round robin everyone sits out once, so there it is worth nothing.
    worth = 2 if tournament.settings.format == "swiss" else 0
    score = tournament.scores[entrant]
    tournament.scores[entrant] = replace(
        score, half_points=score.half_points + worth, byes=score.byes + 1
    )


def _withdrew(tournament: Tournament, event: e.EntrantWithdrew) -> None:
    tournament.withdrawals[event.entrant] = event
    tournament.away.pop(event.entrant, None)
    if tournament.status == "waiting":
        tournament.field = tuple(tournament.active)
    elif tournament.is_arena:
        # The rest rank just as they would have without it.
        tournament.scores, tournament.matches = [Score()] * len(tournament.scores), {}
        for played in tournament.rounds:
            for pairing in played.pairings:
                if not any(tournament.gone_from(pairing.entrants)):
                    _count(tournament, pairing)
