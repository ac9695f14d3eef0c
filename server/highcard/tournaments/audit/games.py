"""Holding one game to the pairing that it decided."""

import msgspec
from msgspec.structs import replace

from highcard.game.events import GameFinished
from highcard.game.state import GameLog
from highcard.streams.differences import first_difference
from highcard.streams.report import Check, failed
from highcard.tournaments.events import PairingReplayed
from highcard.tournaments.results import is_to_be_replayed, remark_on, result_of
from highcard.tournaments.schedules import table_settings
from highcard.tournaments.state import Pairing, Tournament, stand_in_name


def check_game(
    tournament: Tournament, round_number: int, pairing: Pairing, log: GameLog
) -> Check | None:
    """Return the fault, if the game is not this pairing's or had another result."""
    game, decided, names = log.state, pairing.decided, tournament.names_of(pairing)
    assert decided is not None

    def differing(message: str, expected: object, found: object) -> Check:
        values = first_difference(msgspec.to_builtins(expected), msgspec.to_builtins(found))
        return failed("results", decided.seq, f"game {game.id} {message}", *values)

    due = table_settings(tournament, round_number, pairing.entrants)
    found = game.created.settings()
    # A ruleset may gain an option while a tournament is under way.
    found = replace(found, options={k: v for k, v in found.options.items() if k in due.options})
    if found != due:
        return differing("is not set up as the tournament is", due, found)
    paired = [tournament.player(number) for number in pairing.entrants]
    seated = [(player.name, player.bot) for player in game.entrants if player]
    # People sit down in the order in which they come, if they come at all.
    expected, house_bot = set(paired), tournament.settings.house_bot
    for side, (name, bot) in enumerate(paired if house_bot else ()):
        if not bot and (name, bot) not in seated:
            expected.add((stand_in_name(side), house_bot))
    are_paired = set(seated) <= expected and len(set(seated)) == len(seated)
    if seated != paired and (tournament.is_arena or not are_paired):
        return differing("was not played by those who were paired", paired, seated)
    blamed = pairing.gone
    if tournament.is_arena and not isinstance(game.ending, GameFinished):
        # Only a seat that had yet to play can have failed to.
        forfeits, to_move = decided.result.forfeits, game.to_move()
        blamed = tuple(lost and seat in to_move for seat, lost in enumerate(forfeits))
    result = result_of(game, log.entries[-1].hash, names, blamed)
    if result != decided.result:
        return differing("had another result", result, decided.result)
    if not tournament.is_arena and decided.reason not in (None, remark_on(game)):
        return differing("ended for another reason", remark_on(game), decided.reason)
    return None


def check_replaced(replayed: PairingReplayed, log: GameLog) -> Check | None:
    """Return the fault, if a game was played again although no restore had aborted it."""
    if is_to_be_replayed(log.state) and log.entries[-1].hash.hex() == replayed.head:
        return None
    message = f"game {log.state.id} was played again, though no restore aborted it"
    return Check("results", "failed", message, replayed.seq)
