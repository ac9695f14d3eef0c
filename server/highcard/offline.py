"""Whole games, played in this process and sealed, ready to be stored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from highcard.errors import HighcardError
from highcard.game.commands import Abort, Join, Move, Settings
from highcard.game.referee import RulesFailed
from highcard.game.ruleset import Ruleset
from highcard.game.state import GameLog
from highcard.game.strategies import AnyStrategy, StrategyFailed, choose
from highcard.rulesets.highcard.events import Dealing, DealOut
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp
from highcard.system.ids import new_dealer, new_game_id


class Bot(NamedTuple):
    name: str
    strategy_name: str
    strategy: AnyStrategy


class GameAbandoned(HighcardError):
    """A strategy or the rules failed. `log` is the game up to there, aborted and sealed."""

    def __init__(self, message: str, log: GameLog, seat: int | None = None) -> None:
        super().__init__(message)
        self.log = log
        # Whose strategy failed, unless the rules did.
        self.seat = seat


def play_game(
    settings: Settings,
    bots: Sequence[Bot],
    signer: Signer,
    luck: Callable[[], float],
    game_id: str | None = None,
    ruleset: Ruleset = HIGHCARD,
) -> GameLog:
    at = timestamp()
    game_id = game_id or new_game_id()
    dealer = new_dealer()
    referee = ruleset.referee(dealer)
    recorder = Recorder.starting(ruleset.begin(game_id, settings, at, dealer), referee.decide)
    game = recorder.state
    try:
        for bot in bots:
            recorder.run(Join(bot.name, bot.strategy_name), at)
        while not game.ending:
            for seat in game.to_move():
                _, name, strategy = bots[seat]
                # Luck is drawn for every move, so that one's does not depend on others' strategies.
                if name in ruleset.strategies:
                    choice = referee.choose(game, seat, name, strategy, luck())
                else:
                    # The user's own strategy is not held to a ruleset's limit of steps.
                    choice = choose(name, strategy, game.seat_view(seat, luck()), game.id)
                recorder.run(Move(seat, game.prompt_of(seat), choice, "bot"), at)
    except StrategyFailed as failure:
        recorder.run(Abort(f"strategy {name} failed in turn {game.turn}"), at)
        raise GameAbandoned(str(failure), recorder.written(signer), seat) from failure
    except RulesFailed as failure:
        recorder.run(Abort(failure.reason), at)
        when = f"turn {game.turn}" if game.turn else "before the first turn"
        message = f"in game {game_id}, {when}, {failure}"
        raise GameAbandoned(message, recorder.written(signer)) from failure
    return recorder.written(signer)


def deal_out(settings: Dealing, signer: Signer) -> GameLog:
    at = timestamp()
    recorder = HIGHCARD.record(new_game_id(), settings, at, new_dealer())
    recorder.run(DealOut(), at)
    return recorder.written(signer)
