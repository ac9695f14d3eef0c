"""What lists, pages and commands show of a tournament: names for numbers, and seconds."""

from collections.abc import Mapping
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import asdict

from highcard.game.commands import CLASSIC, OptionValue
from highcard.rulesets.catalog import BUILT_IN
from highcard.streams.stream import Status
from highcard.tournaments.events import Format, WithdrawalCause
from highcard.tournaments.results import PLAY_UNITS
from highcard.tournaments.schedules import rounds_for
from highcard.tournaments.standings import merit, ranking, winners, won_on
from highcard.tournaments.state import Pairing, Tournament

# An arena may have played a million games. Its view has the rounds that hold the first of them.
_ARENA_PAIRINGS_SHOWN: Final = 1000
_CLASSIC_TITLE: Final = BUILT_IN.named(CLASSIC).title


class TournamentSummary(Struct, frozen=True):
    id: str
    title: str
    format: Format
    status: Status
    entrants: int
    # The present round, or 0. Before the start, `planned_rounds` is for the entrants so far.
    round: int
    planned_rounds: int
    packs: int
    clock: float
    pace: float
    wait: float
    pause: float
    unlisted: bool
    seed: int | None
    imported: bool
    created_at: str
    ended_at: str | None
    # Null unless it has finished, and empty if all have left or never played.
    winners: list[str] | None
    # Why it was cancelled, or stopped early.
    reason: str | None
    ruleset: str = CLASSIC
    ruleset_title: str = _CLASSIC_TITLE
    options: dict[str, OptionValue] = {}
    seats: int = 2
    late_entry: bool = False
    # Whether one can enter now, and whether the organiser is holding the next round back.
    takes_entries: bool = False
    paused: bool = False
    # What put the winners ahead of the rest.
    won_on: Literal["points", "play"] | None = None


class Standing(Struct, frozen=True, gc=False):
    name: str
    # Shared by those who are level on points and on play.
    rank: int
    points: float
    # The sum of their margins, which breaks ties: of `play` in the classic game, else of scores.
    play: float
    # Wins, ties and losses together, by forfeit too. A bye is not a game.
    games: int
    wins: int
    ties: int
    losses: int
    forfeits: int
    byes: int
    bot: str | None
    verified: bool
    withdrawn: WithdrawalCause | None
    # Whether they are left out of the next round, unless they come back first.
    away: bool = False
    # Whether that is by their own wish or the organiser's, and not for a missed game.
    resting: bool = False
    # Whether the organiser has let another device play for them.
    readmitted: bool = False


class PairingView(Struct, frozen=True, gc=False):
    """Each tuple is in the order of `names`, which need not be that of the seats."""

    # House bots are here too, and not in the standings.
    names: tuple[str, ...]
    # Null until its table is open, and where there never is one.
    game: str | None
    status: Literal["waiting", "playing", "finished", "aborted"]
    points: tuple[float, ...] | None
    # Null unless the game was played to its end or resigned.
    scores: tuple[int, ...] | None
    forfeits: tuple[str, ...]
    reason: str | None


class RoundView(Struct, frozen=True):
    round: int
    pairings: list[PairingView]
    bye: str | None


class Match(Struct, frozen=True, gc=False):
    """The sum of two entrants' games in an arena."""

    names: tuple[str, str]
    points: tuple[float, float]
    games: int


class TournamentView(TournamentSummary, frozen=True, kw_only=True):
    standings: list[Standing]
    rounds: list[RoundView]
    matches: list[Match]
    # Until the absent forfeit, and until the next round. Null if that is not being waited for.
    forfeit_in: float | None = None
    next_round_in: float | None = None


def summarize(tournament: Tournament) -> TournamentSummary:
    settings, ending, field = tournament.settings, tournament.ending, tournament.field
    won = None
    if tournament.status == "finished":
        won = [tournament.entrants[entrant].name for entrant in winners(tournament)]
    return TournamentSummary(
        id=tournament.id,
        title=settings.title,
        format=settings.format,
        status=tournament.status,
        entrants=len(field),
        round=len(tournament.rounds),
        planned_rounds=tournament.planned_rounds or rounds_for(settings, max(len(field), 2)),
        packs=settings.packs,
        clock=settings.clock_ms / 1000,
        pace=settings.pace_ms / 1000,
        wait=settings.wait_ms / 1000,
        pause=settings.pause_ms / 1000,
        unlisted=settings.unlisted,
        seed=settings.seed,
        imported=tournament.imported,
        created_at=tournament.created.at,
        ended_at=ending.at if ending else None,
        winners=won,
        reason=ending.reason if ending else None,
        ruleset=settings.ruleset,
        ruleset_title=settings.ruleset_title or _CLASSIC_TITLE,
        options=settings.game_options,
        seats=settings.seats,
        late_entry=settings.late_entry,
        takes_entries=tournament.takes_entries,
        paused=bool(tournament.paused_at) and not ending,
        won_on=won_on(tournament) if won else None,
    )


def view_of(
    tournament: Tournament, tables: Mapping[str, Status], rounds: range | None = None
) -> TournamentView:
    """`tables` has the status of each undecided game that exists. By default, show every round."""
    shown = range(1, shown_rounds(tournament) + 1) if rounds is None else rounds
    return TournamentView(
        **asdict(summarize(tournament)),
        standings=_standings(tournament),
        rounds=[round_view(tournament, number, tables) for number in shown],
        matches=_matches(tournament),
    )


def shown_rounds(tournament: Tournament) -> int:
    """Return the number of the last round that a view may hold."""
    rounds = tournament.rounds
    if not (rounds and tournament.is_arena):
        return len(rounds)
    return min(len(rounds), max(1, _ARENA_PAIRINGS_SHOWN // len(rounds[0].pairings)))


def _standings(tournament: Tournament) -> list[Standing]:
    standings = []
    ranks: dict[tuple[bool, bool, int, int], int] = {}
    for place, number in enumerate(ranking(tournament), 1):
        entrant, score = tournament.entrants[number], tournament.scores[number]
        withdrawal = tournament.withdrawals.get(number)
        standings.append(
            Standing(
                name=entrant.name,
                rank=ranks.setdefault(merit(tournament, number), place),
                points=score.half_points / 2,
                play=score.play / PLAY_UNITS,
                games=score.games,
                wins=score.wins,
                ties=score.ties,
                losses=score.losses,
                forfeits=score.forfeits,
                byes=score.byes,
                bot=entrant.bot,
                verified=entrant.proof is not None and number not in tournament.readmissions,
                withdrawn=withdrawal.cause if withdrawal else None,
                away=number in tournament.away,
                resting=tournament.away.get(number, "absent") != "absent",
                readmitted=number in tournament.readmissions,
            )
        )
    return standings


def round_view(tournament: Tournament, number: int, tables: Mapping[str, Status]) -> RoundView:
    played = tournament.rounds[number - 1]
    return RoundView(
        number,
        [_pairing(tournament, pairing, tables) for pairing in played.pairings],
        None if played.bye is None else tournament.entrants[played.bye].name,
    )


def _pairing(tournament: Tournament, pairing: Pairing, tables: Mapping[str, Status]) -> PairingView:
    names, game = tournament.names_of(pairing), pairing.game
    if pairing.decided:
        result = pairing.decided.result
        points = tuple([half / 2 for half in result.half_points])
        forfeits = tuple(name for name, lost in zip(names, result.forfeits, strict=True) if lost)
        reason = pairing.decided.reason
        return PairingView(names, game, "finished", points, result.scores, forfeits, reason)
    if tournament.ending:
        return PairingView(names, None, "aborted", None, None, (), None)
    table = tables.get(game or "")
    if table in (None, "waiting"):
        return PairingView(names, game if table else None, "waiting", None, None, (), None)
    return PairingView(names, game, "playing", None, None, (), None)


def _matches(tournament: Tournament) -> list[Match]:
    names = [entrant.name for entrant in tournament.entrants]
    return [
        Match((names[a], names[b]), (won / 2, given / 2), games)
        for (a, b), (won, given, games) in tournament.matches.items()
    ]
