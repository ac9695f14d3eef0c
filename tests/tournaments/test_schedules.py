import random
from collections import Counter
from functools import cache
from itertools import chain, combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highcard.tournaments.commands import Withdraw
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.limits import MAX_ENTRANTS, MAX_SWISS_ROUNDS
from highcard.tournaments.matching import match
from highcard.tournaments.schedules import Schedule, deal_seed, next_round, rounds_for
from highcard.tournaments.standings import ranking
from highcard.tournaments.state import Round
from tests.tournaments.holding import FIRST_WINS, SECOND_WINS, TIE, Held, settings

SIZES = range(2, MAX_ENTRANTS + 1)


def by_chance(seed):
    chance = random.Random(seed)
    return {
        "outcome": lambda pair: chance.choice([FIRST_WINS, FIRST_WINS, TIE, SECOND_WINS]),
        "play": lambda pair: chance.randrange(-50, 50),
    }


def swiss(size, rounds, seed=0):
    held, results = Held(size, "swiss", rounds=rounds), by_chance(seed)
    while has_round_to_play(held.state):
        held.pair()
        held.decide(**results)
    return [Schedule([p.entrants for p in r.pairings], r.bye) for r in held.state.rounds]


def assert_everyone_is_placed_once(schedule, entrants):
    placed = chain(*schedule.pairs, [schedule.bye] * (schedule.bye is not None))
    assert sorted(placed) == list(entrants)


def meetings(rounds):
    return Counter(frozenset(pair) for schedule in rounds for pair in schedule.pairs)


def most_uneven_seats(rounds):
    seated = [*chain(*chain(*(schedule.pairs for schedule in rounds)))]
    lead = Counter(seated[::2])
    lead.subtract(Counter(seated[1::2]))
    return max(map(abs, lead.values()))


def largest_matching(vertices, edges):
    @cache
    def pairs_among(left):
        if not left:
            return 0
        first, rest = min(left), left - {min(left)}
        partners = [other for other in rest if frozenset((first, other)) in edges]
        return max([pairs_among(rest), *(1 + pairs_among(rest - {one}) for one in partners)])

    return pairs_among(frozenset(vertices))


def test_a_round_robin_of_every_size_pairs_everyone_once_with_even_seats_and_byes():
    for size in SIZES:
        state, rounds = Held(size).state, []
        while has_round_to_play(state):
            rounds.append(next_round(state))
            state.rounds.append(Round(None, []))
            assert_everyone_is_placed_once(rounds[-1], range(size))
        pairs = [a * size + b if a < b else b * size + a for one in rounds for a, b in one.pairs]
        assert len(pairs) == len(set(pairs)) == size * (size - 1) // 2
        byes = sorted(schedule.bye for schedule in rounds if schedule.bye is not None)
        assert byes == list(range(size) if size % 2 else ())
        assert most_uneven_seats(rounds) == 1 - size % 2


def test_a_swiss_of_every_size_has_no_repeat_and_no_second_bye():
    for size in SIZES:
        rounds = swiss(size, None if size <= 33 or size >= 255 else 2, seed=size)
        planned = rounds_for(settings("swiss"), size)
        assert 2 ** (planned - 1) < size <= 2**planned
        for schedule in rounds:
            assert_everyone_is_placed_once(schedule, range(size))
        assert set(meetings(rounds).values()) == {1}
        byes = [schedule.bye for schedule in rounds if schedule.bye is not None]
        assert len(byes) == len(set(byes)) == len(rounds) * (size % 2)
        assert most_uneven_seats(rounds) <= 4


@pytest.mark.parametrize("size", range(2, 13))
def test_a_swiss_repeats_nothing_until_everyone_has_met_however_many_rounds_it_has(size):
    cycle = size - 1 + size % 2
    for planned in range(1, min(2 * cycle, MAX_SWISS_ROUNDS) + 1):
        for seed in range(2):
            rounds = swiss(size, planned, seed)
            assert len(rounds) == planned
            assert max(meetings(rounds).values()) == (1 if planned <= cycle else 2)
            byes = Counter(schedule.bye for schedule in rounds if schedule.bye is not None)
            assert max(byes.values(), default=0) <= (1 if planned <= cycle else 2)


def test_a_swiss_pairs_the_winners_with_each_other_and_gives_the_last_the_bye():
    held = Held(9, "swiss")
    assert held.pair().bye == 8
    held.decide(play=lambda pair: 10 - pair[0])
    second = held.pair()
    # The bye's point comes with no margin.
    assert [set(pairing.entrants) for pairing in second.pairings] == [
        {0, 2},
        {4, 6},
        {8, 7},
        {5, 3},
    ]
    assert second.bye == 1


@given(st.integers(3, 11), st.integers(0, 2**32))
def test_after_withdrawals_a_swiss_round_repeats_as_few_games_as_any_could(size, seed):
    held, chance = Held(size, "swiss", rounds=size + 2), random.Random(seed)
    state, met, byes = held.state, set(), Counter()
    held.run(Withdraw(chance.randrange(size), "withdrew"))
    while has_round_to_play(state):
        active, played = state.active, held.pair()
        pairs = [pairing.entrants for pairing in played.pairings]
        assert_everyone_is_placed_once(Schedule(pairs, played.bye), active)
        unmet = {frozenset(pair) for pair in combinations(active, 2)} - met
        due = [one for one in active if byes[one] == min(byes[other] for other in active)]
        sitting_out = due if len(active) % 2 else [None]
        assert played.bye in sitting_out
        best = max(largest_matching(set(active) - {one}, unmet) for one in sitting_out)
        assert sum(frozenset(pair) in unmet for pair in pairs) == best
        met.update(map(frozenset, pairs))
        byes[played.bye] += 1
        held.decide(**by_chance(chance.random()))
        if chance.random() < 0.15:
            held.run(Withdraw(chance.choice(state.active), "removed"))


def test_the_matching_is_as_large_as_any():
    chance = random.Random(1)
    for _ in range(500):
        size, density = chance.randrange(1, 13), chance.uniform(0.1, 0.5)
        edges = {frozenset(e) for e in combinations(range(size), 2) if chance.random() < density}
        order = chance.sample(range(size), size)
        partners = match(
            size, [[b for b in order if {a, b} in edges] for a in range(size)].__getitem__
        )
        pairs = {frozenset(pair) for pair in enumerate(partners) if pair[1] is not None}
        assert pairs <= edges
        assert len(set().union(*pairs)) == 2 * len(pairs)
        assert len(pairs) == largest_matching(range(size), edges)


def test_the_pairings_are_those_that_stored_logs_hold():
    """An audit pairs again, so a change here would fail every tournament that was ever held."""
    held = Held(7, "swiss", rounds=4)
    rounds = []
    for _ in range(4):
        played = held.pair()
        rounds.append(([pairing.entrants for pairing in played.pairings], played.bye))
        held.decide(lambda pair: (FIRST_WINS, TIE, SECOND_WINS)[sum(pair) % 3], lambda p: p[0])
    assert rounds == [
        ([(0, 1), (2, 3), (4, 5)], 6),
        ([(6, 4), (3, 0), (1, 2)], 5),
        ([(3, 6), (1, 4), (5, 0)], 2),
        ([(4, 3), (6, 1), (2, 5)], 0),
    ]
    assert ranking(held.state) == [3, 4, 0, 6, 1, 2, 5]
    assert next_round(Held(5).state) == ([(1, 4), (3, 2)], 0)
    assert deal_seed(1, 1) == 929944686


def test_an_arenas_round_has_every_pair_from_both_seats():
    held = Held(3, "arena", rounds=2, seed=7)
    assert sorted(pairing.entrants for pairing in held.pair().pairings) == [
        *permutations(range(3), 2)
    ]
    held.decide()
    held.run(Withdraw(1, "dropped", "it keeps failing"))
    assert [pairing.entrants for pairing in held.pair().pairings] == [(0, 2), (2, 0)]
