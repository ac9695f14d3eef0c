"""Whole games, played in this process and sealed, ready to be stored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from highcard.cards.player import house_slot
from highcard.errors import HighcardError
from highcard.game.commands import Abort, DealOut, Join, Play, Settings
from highcard.rulesets.highcard.seat_view import Strategy
from highcard.rulesets.highcard.strategies import StrategyFailed, choose, highest
from highcard.streams.log import Log
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp
from highcard.system.ids import new_dealer, new_game_id


class Bot(NamedTuple):
    name: str
    strategy_name: str
    strategy: Strategy


class GameAbandoned(HighcardError):
    """A strategy failed. `log` is the game up to there, aborted and sealed."""

    def __init__(self, failure: StrategyFailed, log: Log) -> None:
        super().__init__(str(failure))
        self.log = log


def play_game(
    settings: Settings,
    bots: Sequence[Bot],
    signer: Signer,
    luck: Callable[[], float],
    game_id: str | None = None,
) -> Log:
    at = timestamp()
    game_id = game_id or new_game_id()
    recorder = Recorder.create(game_id, settings, at, new_dealer())
    game = recorder.state
    for bot in bots:
        recorder.run(Join(bot.name, bot.strategy_name), at)
    seats = [(seat, bot.strategy_name, bot.strategy) for seat, bot in enumerate(bots)]
    for turn in range(1, game.turns + 1):
        for seat, name, strategy in seats:
            # Drawn for every seat, so that one's luck does not depend on the others' strategies.
            chance = luck()
            try:
                # The house rule needs no view, and to make none saves a tenth of such a game.
                if strategy is highest:
                    slot = house_slot(game.players[seat].slots)
                else:
                    slot = choose(name, strategy, game.seat_view(seat, chance), game_id)
            except StrategyFailed as failure:
                recorder.run(Abort(f"strategy {name} failed in turn {turn}"), at)
                raise GameAbandoned(failure, _sealed(recorder, signer)) from failure
            recorder.run(Play(seat, turn, slot, "bot"), at)
    return _sealed(recorder, signer)


def deal_out(settings: Settings, signer: Signer) -> Log:
    at = timestamp()
    recorder = Recorder.create(new_game_id(), settings, at, new_dealer())
    recorder.run(DealOut(), at)
    return _sealed(recorder, signer)


def _sealed(recorder: Recorder, signer: Signer) -> Log:
    game = recorder.state
    return Log(game, recorder.entries, signer.seal(game.id, game.seq, recorder.head))
