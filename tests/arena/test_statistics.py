"""Seeded trials that draw from the margins of real deals, whose mean is therefore the truth."""

import multiprocessing
import random
from statistics import fmean

import pytest

from highcard_clients.cli.arena.findings import margin_estimate
from highcard_clients.cli.arena.referee import Batch, Referee
from highcard_clients.cli.arena.rules import Entrant, Plan, Rules
from highcard_clients.cli.arena.statistics import Sample

RULES = Rules(seed=1, packs=1, move_seconds=1, memory_mib=1024)


def plan(*, until_sure):
    return Plan([], RULES, 0, until_sure, jobs=1, store=False)


@pytest.fixture(scope="module")
def margins():
    entrants = Entrant("a", "random", "random"), Entrant("b", "random", "random")
    theirs, ours = multiprocessing.Pipe(duplex=False)
    with theirs, ours:
        played = Referee(theirs, None, False).play(Batch(entrants, range(1, 201), RULES, False))
    return [(sum(there.gains) - sum(back.gains)) / 2 for there, back in played.deals]


@pytest.mark.parametrize("deals", [5, 20, 100])
def test_the_intervals_cover_the_truth_95_times_in_100(margins, deals):
    chance, truth, covered = random.Random(deals), fmean(margins), 0
    for _ in range(2000):
        sample = Sample()
        for margin in chance.choices(margins, k=deals):
            sample.add(margin)
        low, high = margin_estimate(sample, plan(until_sure=False)).interval
        covered += low <= truth <= high
    assert 0.93 <= covered / 2000 <= 0.97


def winners_named(margins, lead, *, until_sure, trials):
    chance, named, rule = random.Random(1), 0, plan(until_sure=until_sure)
    for _ in range(trials):
        sample = Sample()
        for margin in chance.choices(margins, k=500):
            sample.add(lead + margin * chance.choice((1, -1)))
            if margin_estimate(sample, rule).sign:
                named += 1
                break
    return named / trials


def test_looking_after_every_deal_seldom_names_a_winner_between_equals(margins):
    assert winners_named(margins, 0, until_sure=True, trials=300) <= 0.05
    assert winners_named(margins, 5, until_sure=True, trials=40) >= 0.9
    # The control: an ordinary interval does not stand such looks.
    assert winners_named(margins, 0, until_sure=False, trials=40) > 0.25
