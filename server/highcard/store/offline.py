"""Whole games, played in this process and sealed, ready to be stored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from highcard.record.log import Log
from highcard.record.scribe import Scribe
from highcard.record.signing import Signer
from highcard.rules.commands import DealOut, Join, Play, Settings
from highcard.rules.seat_view import Strategy
from highcard.rules.strategies import choose
from highcard.store.fresh import new_dealer, new_game_id, timestamp


class Bot(NamedTuple):
    name: str
    strategy_name: str
    strategy: Strategy


def play_game(
    settings: Settings, bots: Sequence[Bot], signer: Signer, luck: Callable[[], float]
) -> Log:
    at = timestamp()
    scribe = Scribe.create(new_game_id(), settings, at, new_dealer())
    game = scribe.game
    for bot in bots:
        scribe.run(Join(bot.name, bot.strategy_name), at)
    while not game.ending:
        turn = game.turn
        for seat, bot in enumerate(bots):
            slot = choose(bot.strategy_name, bot.strategy, game.seat_view(seat, luck()), game.id)
            scribe.run(Play(seat, turn, slot, "bot"), at)
    return _sealed(scribe, signer)


def deal_out(settings: Settings, signer: Signer) -> Log:
    at = timestamp()
    scribe = Scribe.create(new_game_id(), settings, at, new_dealer())
    scribe.run(DealOut(), at)
    return _sealed(scribe, signer)


def _sealed(scribe: Scribe, signer: Signer) -> Log:
    game = scribe.game
    return Log(game, scribe.entries, signer.seal(game.id, game.seq, scribe.head))
