"""How well and how fast Hearts' `steady` plays, beside OpenSpiel's search on the same deals."""

import random
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from statistics import fmean, stdev
from typing import Any, Final

from benchmarks.errors import require
from benchmarks.run import OURS, Row, Run, Target, note
from highcard.engine.events import CardsMoved
from highcard.game.commands import Join, Move, Settings
from highcard.game.dealer import Dealer
from highcard.game.state import Game
from highcard.rules import FACES, View
from highcard.rulesets.catalog import BUILT_IN

_PEER: Final = "OpenSpiel's ISMCTS"
_RANDOM: Final = "a random player"
_SIMULATIONS: Final = 1000
_EXPLORATION: Final = 10
_AT: Final = "2000-01-01T00:00:00.000000Z"
_HEARTS: Final = BUILT_IN.named("hearts")

_Player = Callable[[Game, Any], object]


def measure(run: Run) -> list[Row]:
    require(run.only_ours or find_spec("pyspiel"), "OpenSpiel is not installed; run: make bench")
    games, deals = run.size((1000, 400), (20, 4))
    seconds: list[float] = []

    def steady(game: Game, view: View) -> object:
        before = time.thread_time()
        choice = _HEARTS.strategies["steady"](view)
        seconds.append(time.thread_time() - before)
        return choice

    played = [_scores(number, steady, hands=4, target=300) for number in range(games)]
    run.record(OURS, points=fmean(ours for ours, _ in played) / 4)
    run.record(_RANDOM, points=fmean(theirs for _, theirs in played) / 4)
    players = {OURS: steady} if run.only_ours else {OURS: steady, _PEER: _search}
    points = {
        side: [_scores(number, player, hands=1, passing=False)[0] for number in range(deals)]
        for side, player in players.items()
    }
    for side, own in points.items():
        run.record(side, unpassed=fmean(own))
    if _PEER in points:
        leads = [theirs - ours for ours, theirs in zip(points[OURS], points[_PEER], strict=True)]
        note(f"  steady takes {fmean(leads):.2f} ± {1.96 * stdev(leads) / deals**0.5:.2f} fewer")
    run.record(OURS, mean_ms=fmean(seconds) * 1e3, worst_ms=max(seconds) * 1e3)
    return [
        run.row("Points a hand that `steady` takes", "points", _RANDOM, Target(0.2, at_most=True)),
        run.row(f"The same with no passing, on {deals} deals", "unpassed", _PEER),
        run.row("Its CPU for a move, ms", "mean_ms"),
        run.row("The most, ms", "worst_ms"),
    ]


def _scores(number: int, player: _Player, **options: Any) -> tuple[int, float]:
    """Return the player's score, and the mean of three random ones'. `number` fixes the deals."""
    settings = Settings(ruleset="hearts", seats=4, options=options)
    recorder = _HEARTS.record("a" * 16, settings, _AT, Dealer(f"{number:064x}"))
    game, own_seat, luck = recorder.state, number % 4, random.Random(number)
    for name in "NESW":
        recorder.run(Join(name), _AT)
    while not game.ending:
        seat = game.to_move()[0]
        view = game.seat_view(seat, luck.random())
        strategy = partial(player, game) if seat == own_seat else _HEARTS.strategies["random"]
        recorder.run(Move(seat, view.prompt, view.choice_in(strategy(view)), "player"), _AT)
    return game.scores[own_seat], (sum(game.scores) - game.scores[own_seat]) / 3


def _search(game: Any, view: View) -> object:
    """The search is handed the true state, of which it uses only what its seat has seen."""
    import pyspiel

    if len(view.choices) == 1:
        return view.choices[0]
    state = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state()
    moved = [event for event in game.events if isinstance(event, CardsMoved)]
    hands = [event.cards or () for event in moved if event.source == "stock"]
    played = [(event.cards or ())[0] for event in moved if event.target == "trick"]
    state.apply_action(0)
    for card in [*(card for cards in zip(*hands, strict=True) for card in cards), *played]:
        state.apply_action(_action(card))
    evaluator = pyspiel.RandomRolloutEvaluator(1, view.prompt)
    bot = pyspiel.ISMCTSBot(
        view.prompt,
        evaluator,
        _EXPLORATION,
        _SIMULATIONS,
        -1,
        pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        False,
        False,
    )
    action = bot.step(state)
    return next(card for card in view.choices if _action(card) == action)


def _action(card: str) -> int:
    return FACES.index(card[:-1]) * 4 + "CDHS".index(card[-1])
