"""The CPU time of a whole review, from a game's events to its JSON, hindsight included."""

import random
from functools import partial
from typing import Final

from benchmarks.errors import require
from benchmarks.programs import timed
from benchmarks.run import OURS, Row, Run, Target
from highcard.game.commands import Settings
from highcard.game.limits import MAX_PACKS, MAX_SEATS
from highcard.offline import Bot, play_game
from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import review_json
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard.streams.stream import Event
from highcard.system.keyfile import load_signer

# Each with its seats, its packs and its budget. The most turns cost more than the most seats.
_TABLES: Final = {
    "a classic game": (2, 1, 20),
    "the longest game": (2, MAX_PACKS, 1000),
    "the largest table": (MAX_SEATS, MAX_PACKS, 1000),
}


def measure(run: Run) -> list[Row]:
    for seed, table in enumerate(run.interleaved(list(_TABLES), 5), 1):
        seats, packs, _ = _TABLES[table]
        _, cost = timed(partial(_review, _events(seats, packs, seed)))
        run.record(OURS, **{table: cost.cpu_seconds * 1000})
    return [
        Row(
            f"Milliseconds of CPU to review {table}",
            run.samples[OURS, table],
            "the budget",
            [budget],
            Target(1, at_most=True),
        )
        for table, (_, _, budget) in _TABLES.items()
    ]


def _events(seats: int, packs: int, seed: int) -> list[Event]:
    bots = [Bot(f"bot{seat}", "random", STRATEGIES["random"]) for seat in range(seats)]
    settings = Settings(seats=seats, bots=seats, options={"packs": packs}, seed=seed)
    return play_game(settings, bots, load_signer(), random.Random(seed).random).events()


def _review(events: list[Event]) -> None:
    reviewed = review(events)
    require(review_json(reviewed) and not reviewed.cut_short, "the review left turns out")
