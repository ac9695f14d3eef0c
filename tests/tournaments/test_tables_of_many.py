"""Tournaments of other rulesets, and of more than two at a table."""

from itertools import combinations

import pytest

from highcard.audit import audit
from highcard.errors import Refusal
from highcard.rulesets.catalog import BUILT_IN
from highcard.system.keyfile import load_signer
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.commands import Decide, Enter
from highcard.tournaments.decide import game_fields, has_round_to_play
from highcard.tournaments.results import forfeit
from highcard.tournaments.view import view_of
from tests.tournaments.holding import Held, events_of, sealed_anew

HEARTS = game_fields(BUILT_IN.named("hearts"), None, {"hands": 1})


def classic(seats):
    return game_fields(BUILT_IN.named("highcard"), seats, {})


def audited(raw, games):
    check = TournamentAudit(raw)
    for log in games.values():
        check.add_game(audit(log.raw()))
    return check.report()


def paired_out(size, seats, format="round-robin", **changes):
    held = Held(size, format, **classic(seats), **changes)
    while has_round_to_play(held.state):
        for number, _ in enumerate(held.pair().pairings):
            held.run(Decide(number, forfeit((False,) * seats, "0" * 64)))
    return [[one.entrants for one in played.pairings] for played in held.state.rounds]


@pytest.mark.parametrize(("size", "seats", "rounds"), [(8, 4, 3), (9, 3, 4), (16, 4, 5), (4, 4, 1)])
def test_everyone_meets_everyone_in_the_fewest_rounds_that_allow_it(size, seats, rounds):
    played = paired_out(size, seats)
    met = {pair for tables in played for one in tables for pair in combinations(sorted(one), 2)}
    assert (len(played), len(met)) == (rounds, size * (size - 1) // 2)


@pytest.mark.parametrize(("size", "seats", "rounds"), [(20, 4, 4), (15, 3, 5), (64, 4, 8)])
def test_a_swiss_with_room_to_spare_repeats_no_meeting(size, seats, rounds):
    played = paired_out(size, seats, "swiss", rounds=rounds)
    met = [pair for tables in played for one in tables for pair in combinations(sorted(one), 2)]
    assert len(met) == len(set(met))


@pytest.mark.parametrize("size", range(2, 14))
def test_house_bots_are_spread_over_the_fewest_tables(size):
    for tables in paired_out(size, 4, "swiss"):
        house = [sum(one < 0 for one in table) for table in tables]
        assert sorted(one for table in tables for one in table if one >= 0) == [*range(size)]
        assert ({*map(len, tables)}, sum(house)) == ({4}, -size % 4)
        assert max(house) - min(house) <= 1


def test_points_follow_the_places_and_house_bots_are_not_ranked():
    held, signer = Held(6, "swiss", rounds=2, **HEARTS), load_signer()
    raw = held.play_out(signer)
    view = view_of(held.state, {})
    assert sorted(one.name for one in view.standings) == [f"P{n}" for n in range(6)]
    for table in (one for played in view.rounds for one in played.pairings):
        assert table.names[3] == "house-1"
        for own, points in zip(table.scores, table.points, strict=True):
            assert points == sum((own < one) + (own == one) / 2 for one in table.scores) - 0.5
    assert audited(raw, held.games).ok
    events = events_of(raw)
    assert events[0]["version"] == 2
    result = next(event["result"] for event in events if event["type"] == "pairing_decided")
    for field, forged in ("half_points", [7, 0, 0, 0]), ("half_points", [2, 0]), ("play", [1]):
        honest, result[field] = result[field], forged
        assert not audited(sealed_anew(raw, events, signer), held.games).ok
        result[field] = honest


@pytest.mark.parametrize(("size", "games"), [(2, 4), (4, 4), (5, 20), (6, 12)])
def test_an_arena_rotates_every_table_through_the_seats_of_one_deal(size, games):
    held = Held(size, "arena", rounds=1, seed=7, **HEARTS)
    assert audited(held.play_out(load_signer()), held.games).ok
    tables = [one.entrants for one in held.state.rounds[0].pairings]
    assert (len(tables), len({log.state.created.seed for log in held.games.values()})) == (games, 1)
    assert len({sum(table[seat] == 0 for table in tables) for seat in range(4)}) == 1
    assert all(sum(one.points) == one.games for one in view_of(held.state, {}).matches)


def test_what_cannot_be_held_is_refused():
    with pytest.raises(Refusal, match="seats must be 4"):
        game_fields(BUILT_IN.named("hearts"), 3, {})
    with pytest.raises(Refusal, match="kept for a house bot"):
        Held(2, start=False, **HEARTS).run(Enter("house-1"))
