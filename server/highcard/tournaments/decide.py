"""Turn a command into a tournament's events, or refuse it. Deciding changes nothing."""

from collections.abc import Callable, Mapping
from itertools import compress
from typing import Any

from highcard.cards.shuffles import MAX_SEED
from highcard.errors import Refusal
from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.limits import (
    MAX_PACE_SECONDS,
    MAX_PACKS,
    MAX_REASON_LENGTH,
    MAX_SEATS,
    MAX_STRATEGY_LENGTH,
    MIN_SEATS,
)
from highcard.game.names import recorded_name
from highcard.game.options import checked_options
from highcard.game.ruleset import Ruleset, check_range
from highcard.game.seat_proofs import key_of_proof
from highcard.streams.stream import Event, is_game_id
from highcard.text.wording import is_inert
from highcard.tournaments import commands as c
from highcard.tournaments import events as e
from highcard.tournaments import limits
from highcard.tournaments.results import forfeit
from highcard.tournaments.schedules import next_round, rounds_for
from highcard.tournaments.standings import places
from highcard.tournaments.state import Pairing, Tournament


def game_fields(
    ruleset: Ruleset, seats: int | None, options: Mapping[str, OptionValue]
) -> dict[str, Any]:
    """Check what is to be played, and return it as fields of a tournament's `Settings`."""
    seats = ruleset.usual_seats if seats is None else seats
    check_range("seats", seats, ruleset.seats[0], ruleset.seats[-1])
    values = checked_options(ruleset.name, ruleset.options, options)
    table = {"seats": seats, "house_bot": ruleset.usual_strategy if seats > 2 else None}
    if ruleset.name == CLASSIC:
        return {**table, **values}
    named = {"ruleset": ruleset.name, "ruleset_title": ruleset.title}
    return {**table, **named, "options": values, "packs": 0}


def create(tournament_id: str, settings: e.Settings, at: str) -> e.TournamentCreated:
    _check_line("a title", settings.title, limits.MAX_TITLE_LENGTH)
    _check_game(settings)
    if settings.format == "arena":
        _within("an arena's seed", settings.seed or 0, 1, MAX_SEED)
        _within("an arena's rounds", settings.rounds or 0, 1, 2**31)
        if settings.late_entry:
            raise _bad("an arena takes no late entries")
    else:
        _check_live(settings)
    is_plain = (settings.ruleset, settings.seats, settings.late_entry) == (CLASSIC, 2, False)
    return e.TournamentCreated(1, at, tournament_id, 1 if is_plain else 2, settings)


def decide(tournament: Tournament, command: c.Command, at: str) -> list[Event]:
    if tournament.ending:
        how = "has finished" if tournament.status == "finished" else "was cancelled"
        raise Refusal("game_over", f"the tournament {how}")
    seq = tournament.seq + 1
    match command:
        case c.Decide():
            _check_result(tournament, command)
            return [e.PairingDecided(seq, at, command.pairing, command.result, command.reason)]
        case c.PairRound():
            return _pair_round(tournament, command, at)
        case c.Replay():
            pairing = tournament.undecided().get(command.pairing)
            if not (pairing and pairing.game and is_game_id(command.game)):
                raise _bad(f"pairing {command.pairing} has no game to play again")
            replayed = command.pairing, command.head, command.game
            return _of_version_2(tournament, at, e.PairingReplayed, *replayed)
        case c.Enter():
            return [_enter(tournament, command, at)]
        case c.Withdraw():
            _check_withdrawal(tournament, command)
            return [e.EntrantWithdrew(seq, at, command.entrant, command.cause, command.reason)]
        case c.SitOut():
            _check_sitting_out(tournament, command)
            return _of_version_2(tournament, at, e.EntrantSatOut, command.entrant, command.cause)
        case c.Return():
            if command.entrant not in tournament.away:
                raise _bad(f"entrant {command.entrant} is not sitting out")
            return [e.EntrantReturned(seq, at, command.entrant)]
        case c.Readmit():
            _check_favour(tournament, command.entrant)
            return _of_version_2(tournament, at, e.EntrantReadmitted, command.entrant)
        case c.AddOrganiser():
            _check_favour(tournament, None)
            return _of_version_2(tournament, at, e.OrganiserAdded)
        case c.Pause():
            _check_rounds_to_come(tournament)
            _check_favour(tournament, None)
            if tournament.paused_at:
                raise _bad("the tournament is paused")
            return _of_version_2(tournament, at, e.TournamentPaused)
        case c.Resume():
            if not tournament.paused_at:
                raise _bad("the tournament is not paused")
            return [e.TournamentResumed(seq, at)]
        case c.Start():
            return [_start(tournament, at)]
        case c.Finish():
            _check_finish(tournament, command)
            return [e.TournamentFinished(seq, at, places(tournament), command.reason)]
        case c.Cancel():
            _check_reason(command.reason)
            return [e.TournamentAborted(seq, at, command.reason)]


def has_round_to_play(tournament: Tournament) -> bool:
    # A fixed schedule goes on to its end, so that all are given the same forfeits.
    can_pair = tournament.has_fixed_schedule or len(tournament.present) > 1
    return can_pair and len(tournament.rounds) < tournament.planned_rounds


def may_have_round_to_play(tournament: Tournament) -> bool:
    """Whether there is one, or would be if those who sit out came back."""
    has_rounds_left = len(tournament.rounds) < tournament.planned_rounds
    return has_round_to_play(tournament) or (has_rounds_left and len(tournament.active) > 1)


def absentees(tournament: Tournament, pairing: Pairing) -> list[int]:
    """Return who is to sit out for having missed this game of the present round."""
    is_paired_anyway = tournament.is_arena or tournament.has_fixed_schedule
    if is_paired_anyway or not may_have_round_to_play(tournament):
        return []
    missed = compress(pairing.entrants, pairing.result.forfeits if pairing.result else ())
    return [entrant for entrant in missed if entrant in tournament.present]


def _check_sitting_out(tournament: Tournament, command: c.SitOut) -> None:
    entrant = command.entrant
    if command.cause == "absent":
        pairings = tournament.rounds[-1].pairings if tournament.rounds else []
        if not any(entrant in absentees(tournament, pairing) for pairing in pairings):
            raise _bad(f"entrant {entrant} has not just missed a game")
        return
    _check_favour(tournament, entrant)
    _check_rounds_to_come(tournament)
    if entrant in tournament.away:
        raise _bad(f"entrant {entrant} is sitting out")


def _check_rounds_to_come(tournament: Tournament) -> None:
    if tournament.status != "playing":
        raise Refusal("not_started", "the tournament has not started")
    if len(tournament.rounds) == tournament.planned_rounds:
        raise _bad("the last round has been paired")


def _check_favour(tournament: Tournament, entrant: int | None) -> None:
    """Check a request for an entrant, or with None for the organiser."""
    if tournament.is_arena:
        raise _bad("an arena runs by itself")
    if entrant is not None:
        if entrant not in tournament.active:
            raise Refusal("not_entered", "that entrant is no longer in the tournament")
        if tournament.entrants[entrant].bot:
            raise _bad(f"{tournament.entrants[entrant].name} is one of the server's bots")
    if tournament.favours.get(entrant, 0) >= limits.MAX_FAVOURS:
        what = "pauses and devices" if entrant is None else "rests and readmissions of one entrant"
        raise _bad(f"a tournament takes up to {limits.MAX_FAVOURS} {what}")


def _of_version_2(
    tournament: Tournament, at: str, event: Callable[..., Event], *fields: object
) -> list[Event]:
    seq = tournament.seq + 1
    if tournament.version < 2:
        return [e.VersionRaised(seq, at, 2), event(seq + 1, at, *fields)]
    return [event(seq, at, *fields)]


def _check_game(settings: e.Settings) -> None:
    """Check what can be told without the ruleset. Each game's own audit checks the rest."""
    _within("seats", settings.seats, MIN_SEATS, MAX_SEATS)
    if settings.ruleset == CLASSIC:
        _within("packs", settings.packs, 1, MAX_PACKS)
        if settings.options or settings.ruleset_title is not None:
            raise _bad("the classic game's only option is `packs`")
    else:
        _within("packs", settings.packs, 0, 0)
        _check_line("a ruleset's name", settings.ruleset, limits.MAX_TITLE_LENGTH)
        _check_line("a ruleset's title", settings.ruleset_title or "", limits.MAX_TITLE_LENGTH)
        if not all(is_inert(f"{name}{value}") for name, value in settings.options.items()):
            raise _bad("an option is one line of text")
    if settings.seats > 2:
        _check_line("the house bot's strategy", settings.house_bot or "", MAX_STRATEGY_LENGTH)
    elif settings.house_bot is not None:
        raise _bad("a table of two has no house bot")


def _check_live(settings: e.Settings) -> None:
    if not settings.clock_ms:
        raise _bad("a tournament needs a clock, so that nobody can hold a round up")
    _within("the clock in milliseconds", settings.clock_ms, 1, limits.MAX_CLOCK_SECONDS * 1000)
    _within("the pace in milliseconds", settings.pace_ms, 0, MAX_PACE_SECONDS * 1000)
    _within("the wait in milliseconds", settings.wait_ms, 1, limits.MAX_WAIT_SECONDS * 1000)
    _within("the pause in milliseconds", settings.pause_ms, 0, limits.MAX_PAUSE_SECONDS * 1000)
    if settings.seed is not None:
        raise _bad("only an arena has a seed")
    if settings.rounds is not None:
        if settings.format != "swiss" and settings.seats == 2:
            raise _bad("a round robin's rounds follow from its entrants; only Swiss takes a number")
        _within("the number of rounds", settings.rounds, 1, limits.MAX_SWISS_ROUNDS)


def _enter(tournament: Tournament, command: c.Enter, at: str) -> e.EntrantEntered:
    name, number = recorded_name(command.name), len(tournament.entrants)
    if not tournament.takes_entries:
        when = "is in its last round" if tournament.settings.late_entry else "has started"
        raise Refusal("already_started", f"the tournament {when}, and takes no more entrants")
    if name in tournament.kept_names:
        raise Refusal("name_taken", f"{name!r} is kept for a house bot")
    if len(tournament.field) == limits.MAX_ENTRANTS:
        raise Refusal("table_full", f"the tournament has its {limits.MAX_ENTRANTS} entrants")
    if number == limits.MAX_ENTRIES:
        raise Refusal("table_full", f"the tournament has had its {limits.MAX_ENTRIES:,} entries")
    if any(tournament.entrants[entrant].name == name for entrant in tournament.field):
        raise Refusal("name_taken", f"{name!r} has entered already")
    if command.bot is not None:
        _check_line("a strategy's name", command.bot, MAX_STRATEGY_LENGTH)
    proof, hashed = command.proof, command.token_hash
    is_guest = proof is None and hashed is None
    if not is_guest and (command.bot or not key_of_proof(proof, tournament.id, hashed or "", name)):
        raise _bad("the proof is not one of this name, this tournament and this token")
    return e.EntrantEntered(tournament.seq + 1, at, number, name, command.bot, proof, hashed)


def _check_withdrawal(tournament: Tournament, command: c.Withdraw) -> None:
    _check_reason(command.reason)
    if command.entrant not in tournament.active:
        raise Refusal("not_entered", f"entrant {command.entrant} is not in the tournament")
    if tournament.is_arena != (command.cause == "dropped"):
        raise _bad("entrants are dropped from an arena, and withdraw from anything else")
    if tournament.is_arena and tournament.status == "playing":
        _check_between_rounds(tournament)


def _start(tournament: Tournament, at: str) -> e.TournamentStarted:
    entrants = len(tournament.field)
    if tournament.status != "waiting":
        raise Refusal("already_started", "the tournament has started")
    if entrants < limits.MIN_ENTRANTS:
        raise _bad(f"it takes {limits.MIN_ENTRANTS} entrants to start, and there are {entrants}")
    return e.TournamentStarted(tournament.seq + 1, at, rounds_for(tournament.settings, entrants))


def _pair_round(tournament: Tournament, command: c.PairRound, at: str) -> list[Event]:
    _check_between_rounds(tournament)
    if not has_round_to_play(tournament):
        raise _bad("there is no round left to play")
    if tournament.paused_at:
        raise _bad("the tournament is paused")
    pairs, bye = next_round(tournament)
    seq = tournament.seq + 1
    events: list[Event] = [e.RoundStarted(seq, at, len(tournament.rounds) + 1, bye)]
    for number, pair in enumerate(pairs):
        game = None
        if not any(tournament.gone_from(pair)):
            game = command.game_for(pair)
            if not (is_game_id(game) or (game is None and tournament.is_arena)):
                raise _bad(f"pairing {number} needs a game")
        events.append(e.PairingMade(seq + 1 + number, at, number, pair, game))
    return events


def _check_result(tournament: Tournament, command: c.Decide) -> None:
    """Check what can be told without the game."""
    _check_reason(command.reason)
    pairings, result = tournament.rounds[-1].pairings if tournament.rounds else [], command.result
    if not 0 <= command.pairing < len(pairings) or pairings[command.pairing].decided:
        raise _bad(f"pairing {command.pairing} is not waiting for a result")
    pairing = pairings[command.pairing]
    seats = len(pairing.entrants)
    by_side = result.half_points, result.forfeits, result.scores, result.play
    if any(isinstance(values, tuple) and len(values) != seats for values in by_side):
        raise _bad(f"a result has a value for each of the {seats} seats")
    if pairing.game is None:
        blamed = result.forfeits if tournament.is_arena else tournament.gone_from(pairing.entrants)
        if not any(blamed) or result != forfeit(blamed):
            raise _bad("a pairing with no game is forfeited by whoever could not play it")
    elif result.head is None:
        raise _bad("a result names the head of its game")


def _check_finish(tournament: Tournament, command: c.Finish) -> None:
    _check_reason(command.reason)
    _check_between_rounds(tournament)
    is_held = tournament.paused_at and may_have_round_to_play(tournament)
    if (is_held or has_round_to_play(tournament)) and not (tournament.is_arena and command.reason):
        raise Refusal("not_finished", "there are rounds left to play")


def _check_between_rounds(tournament: Tournament) -> None:
    if tournament.status != "playing":
        raise Refusal("not_started", "the tournament has not started")
    if tournament.rounds and tournament.rounds[-1].undecided:
        raise Refusal("not_finished", f"round {len(tournament.rounds)} lacks a result")


def _check_reason(reason: str | None) -> None:
    if reason is not None:
        _check_line("a reason", reason, MAX_REASON_LENGTH)


def _check_line(what: str, text: str, most: int) -> None:
    if not (0 < len(text) <= most and is_inert(text)):
        raise _bad(f"{what} is one line of 1 to {most} characters")


def _within(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise _bad(f"{what} must be from {least} to {most}, not {value}")


def _bad(message: str) -> Refusal:
    return Refusal("bad_request", message)
