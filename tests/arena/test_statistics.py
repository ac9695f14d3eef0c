"""Seeded trials that draw from the margins of real deals, whose mean is therefore the truth."""

import multiprocessing
import random
from statistics import fmean

import pytest

from highcard.players.intervals import Sample
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.services.arena.entrants import Entrant
from highcard.services.arena.plan import Conditions, Plan
from highcard.services.arena.referee import Batch, Referee
from highcard.services.arena.scoreboard import Scoreboard
from highcard.services.game_writer import Destination

ENTRANTS = Entrant("a", "random", "random"), Entrant("b", "random", "random")
CONDITIONS = Conditions(1, "highcard", {"packs": 1}, seats=2, move_seconds=1, memory_mib=1024)


def estimator(*, until_sure):
    return Scoreboard(Plan(ENTRANTS, HIGHCARD, CONDITIONS, 1, until_sure)).estimate


@pytest.fixture(scope="module")
def margins():
    theirs, ours = multiprocessing.Pipe(duplex=False)
    with theirs, ours:
        referee = Referee(theirs, Destination(store=False), ())
        played = referee.play(Batch(ENTRANTS, range(1, 201), CONDITIONS, False))
    return [(sum(there.gains) - sum(back.gains)) / 2 for there, back in played.deals]


@pytest.mark.parametrize("deals", [5, 20, 100])
def test_the_intervals_cover_the_truth_95_times_in_100(margins, deals):
    chance, truth, covered = random.Random(deals), fmean(margins), 0
    estimate = estimator(until_sure=False)
    for _ in range(2000):
        sample = Sample()
        for margin in chance.choices(margins, k=deals):
            sample.add(margin)
        low, high = estimate(sample).interval
        covered += low <= truth <= high
    assert 0.93 <= covered / 2000 <= 0.97


def winners_named(margins, lead, *, until_sure, trials):
    chance, named, estimate = random.Random(1), 0, estimator(until_sure=until_sure)
    for _ in range(trials):
        sample = Sample()
        for margin in chance.choices(margins, k=500):
            sample.add(lead + margin * chance.choice((1, -1)))
            if estimate(sample).sign:
                named += 1
                break
    return named / trials


def test_looking_after_every_deal_seldom_names_a_winner_between_equals(margins):
    assert winners_named(margins, 0, until_sure=True, trials=300) <= 0.05
    assert winners_named(margins, 5, until_sure=True, trials=40) >= 0.9
    # The control: an ordinary interval does not stand such looks.
    assert winners_named(margins, 0, until_sure=False, trials=40) > 0.25
