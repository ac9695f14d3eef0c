"""The state of a tournament, and what each event does to it. Nothing here checks a rule."""

from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from highcard.streams.stream import Event, Stream
from highcard.tournaments import events as e

Pair = tuple[int, int]
# Who plays one game, by number. House bots have numbers below 0.
Group = tuple[int, ...]


def house_name(number: int) -> str:
    return f"house-{-number}"


def stand_in_name(side: int) -> str:
    """Name the bot that plays for whoever is at this index of a pairing, and did not come."""
    return f"stand-in-{side + 1}"


class Pairing(Struct, frozen=True, gc=False):
    entrants: Group
    game: str | None
    decided: e.PairingDecided | None = None
    # Which of them had withdrawn by the time that it was decided.
    gone: tuple[bool, ...] = ()

    @property
    def result(self) -> e.Result | None:
        return self.decided.result if self.decided else None


class Round(Struct):
    bye: int | None
    pairings: list[Pairing]
    undecided: int = 0


class Score(Struct, frozen=True, gc=False):
    """One entrant's results. A tie is a shared first place, and any other place is a loss."""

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
        points, lost = result.half_points, result.forfeits[side]
        gained = points[side]
        level = points.count(gained)
        is_first = gained == 2 * len(points) - 1 - level
        return Score(
            self.half_points + gained,
            self.play + result.margin_of(side),
            self.wins + (is_first and level == 1),
            self.ties + (is_first and level > 1),
            self.losses + (not is_first),
            self.forfeits + lost,
            self.byes,
            self.has_played or (not lost and bool(result.scores or not was_called_off)),
        )


class Tournament(Stream, kw_only=True):
    created: e.TournamentCreated
    # By number: everyone who has ever entered, and their results.
    entrants: list[e.EntrantEntered] = []
    scores: list[Score] = []
    withdrawals: dict[int, e.EntrantWithdrew] = {}
    # Those who sit out for now.
    away: dict[int, e.SitOutCause] = {}
    # When it was paused, while it is.
    paused_at: str | None = None
    # Whether someone has entered late, or has sat a round out.
    has_changed: bool = False
    # The seq of each event that made an organiser; and by entrant, of their latest readmission.
    organisers: tuple[int, ...] = (1,)
    readmissions: dict[int, int] = {}
    # How many events that could be repeated for ever each entrant has had, or the organiser (None).
    favours: dict[int | None, int] = {}
    # By id: the games that a restore aborted, each with the event that replaced it.
    replaced: dict[str, e.PairingReplayed] = {}
    version: int = 1
    # Those in the standings: all but who withdrew before the start.
    field: tuple[int, ...] = ()
    planned_rounds: int = 0
    rounds: list[Round] = []
    # Only an arena's: by two numbers, the lower first, each one's half points and their games.
    matches: dict[Pair, tuple[int, int, int]] = {}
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

    @property
    def is_as_planned(self) -> bool:
        return not (self.has_changed or self.away)

    @property
    def has_fixed_schedule(self) -> bool:
        """Whether every pairing has been known since the start, as in a round robin of pairs."""
        settings = self.settings
        return settings.format == "round-robin" and settings.seats == 2 and self.is_as_planned

    @property
    def takes_entries(self) -> bool:
        is_in_time = self.settings.late_entry and len(self.rounds) < self.planned_rounds
        return self.status == "waiting" or (self.status == "playing" and is_in_time)

    @property
    def kept_names(self) -> list[str]:
        """Those that house bots may need, and that no entrant may have."""
        sides = range(self.settings.seats if self.settings.house_bot else 0)
        return [name for side in sides for name in (house_name(-1 - side), stand_in_name(side))]

    def player(self, number: int) -> tuple[str, str | None]:
        """Return the name and the strategy of an entrant or a house bot."""
        if number < 0:
            return house_name(number), self.settings.house_bot
        return self.entrants[number].name, self.entrants[number].bot

    def names_of(self, pairing: Pairing) -> tuple[str, ...]:
        return tuple([self.player(number)[0] for number in pairing.entrants])

    def gone_from(self, group: Group) -> tuple[bool, ...]:
        return tuple([number in self.withdrawals for number in group])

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
            readmissions=self.readmissions.copy(),
            favours=self.favours.copy(),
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
            if tournament.away:
                _depart_from_plan(tournament)
            tournament.rounds.append(Round(event.bye, []))
            if event.bye is not None:
                _give_bye(tournament, event.bye)
        case e.EntrantEntered():
            tournament.field += (len(tournament.entrants),)
            tournament.entrants.append(event)
            tournament.scores.append(Score())
            if tournament.status == "playing":
                _depart_from_plan(tournament)
        case e.EntrantWithdrew():
            _withdrew(tournament, event)
        case e.EntrantSatOut():
            tournament.away[event.entrant] = event.cause
            if event.cause != "absent":
                _count_favour(tournament, event.entrant)
        case e.EntrantReturned():
            del tournament.away[event.entrant]
        case e.EntrantReadmitted():
            tournament.readmissions[event.entrant] = event.seq
            _count_favour(tournament, event.entrant)
        case e.OrganiserAdded():
            tournament.organisers += (event.seq,)
            _count_favour(tournament, None)
        case e.TournamentPaused():
            tournament.paused_at = event.at
            _count_favour(tournament, None)
        case e.TournamentResumed():
            tournament.paused_at = None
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
        if entrant >= 0:
            tournament.scores[entrant] = tournament.scores[entrant].after(result, side, off)
    if tournament.is_arena:
        sides = sorted(zip(pairing.entrants, result.half_points, result.forfeits, strict=True))
        for (one, ours, lost), (other, theirs, _) in combinations(sides, 2):
            if one >= 0:
                won, given, games = tournament.matches.get((one, other), (0, 0, 0))
                tie = ours == theirs and not lost
                won, given = won + 2 * (ours > theirs) + tie, given + 2 * (ours < theirs) + tie
                tournament.matches[one, other] = won, given, games + 1


def _count_favour(tournament: Tournament, entrant: int | None) -> None:
    tournament.favours[entrant] = tournament.favours.get(entrant, 0) + 1


def _give_bye(tournament: Tournament, entrant: int) -> None:
    # On a fixed schedule everyone sits out once, so there it is worth nothing.
    worth = 0 if tournament.has_fixed_schedule else 2
    score = tournament.scores[entrant]
    tournament.scores[entrant] = replace(
        score, half_points=score.half_points + worth, byes=score.byes + 1
    )


def _depart_from_plan(tournament: Tournament) -> None:
    if tournament.settings.format == "round-robin" and not tournament.has_changed:
        # Not everyone will have a bye now, so those that were had become worth a win.
        tournament.scores = [
            replace(score, half_points=score.half_points + 2 * score.byes)
            for score in tournament.scores
        ]
    tournament.has_changed = True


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
