import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.errors import Refusal
from highcard.game import commands as game
from highcard.game.seat_proofs import seat_proof
from highcard.rulesets.highcard.review import split
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.streams.log import RawLog
from highcard.system.ids import new_dealer, new_game_id
from highcard.system.keyfile import load_signer
from highcard.tournaments.commands import Cancel, Decide, Enter, Finish, Start, Withdraw
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.log import CorruptTournament, read_tournament
from highcard.tournaments.results import forfeit, result_of
from highcard.tournaments.view import view_of
from tests.support.stores import finished_game
from tests.tournaments.holding import FIRST_WINS, SECOND_WINS, TIE, Held


def standings(held, *fields):
    shown = view_of(held.state, {}).standings
    return [tuple(getattr(one, field) for field in ("name", *fields)) for one in shown]


def refusal_of(held, command):
    with pytest.raises(Refusal) as refused:
        held.run(command)
    return refused.value.code


def aborted_with(*names):
    recorder = HIGHCARD.record(new_game_id(), game.Settings(), Held(2).at, new_dealer())
    for command in (*map(game.Join, names), game.Abort("no")):
        recorder.run(command, recorder.state.at)
    return recorder.state


def test_a_win_is_one_point_a_tie_a_half_and_play_breaks_ties():
    held = Held(4)
    results = {(0, 3): FIRST_WINS, (1, 2): SECOND_WINS, (3, 1): TIE, (2, 0): TIE}
    for _ in range(2):
        held.pair()
        held.decide(results.get, lambda pair: 1_500_000 * (pair == (2, 0)))
    assert standings(held, "rank", "points", "play", "wins", "ties", "losses") == [
        ("P2", 1, 1.5, 1.5, 1, 1, 0),
        ("P0", 2, 1.5, -1.5, 1, 1, 0),
        ("P1", 3, 0.5, 0, 0, 1, 1),
        ("P3", 3, 0.5, 0, 0, 1, 1),
    ]


@pytest.mark.parametrize(("format", "worth"), [("swiss", 1), ("round-robin", 0)])
def test_a_bye_is_a_point_only_where_not_everyone_gets_one(format, worth):
    held = Held(3, format)
    bye = held.pair().bye
    assert (f"P{bye}", worth, 0, 1) in standings(held, "points", "games", "byes")


def test_a_result_goes_by_the_names_whichever_seats_they_took():
    log = finished_game("North", "South", seed=3, shuffle="gcc")
    head, (north, south), play = log.entries[-1].hash, log.state.scores, split(log.state).play
    result = result_of(log.state, head, ("South", "North"))
    assert result.scores == (south, north)
    assert result.half_points == (SECOND_WINS if north > south else FIRST_WINS)
    assert result.play / 1e6 == pytest.approx(play[1] - play[0])
    assert result.head == head.hex()


@pytest.mark.parametrize(
    ("seated", "withdrew", "half_points", "forfeits"),
    [
        (["B"], (False, False), SECOND_WINS, (True, False)),
        ([], (False, False), (0, 0), (True, True)),
        (["B"], (False, True), FIRST_WINS, (False, True)),
        (["A", "B"], (False, False), TIE, (False, False)),
    ],
)
def test_an_aborted_game_is_forfeited_by_who_withdrew_or_else_by_who_never_came(
    seated, withdrew, half_points, forfeits
):
    result = result_of(aborted_with(*seated), b"", ("A", "B"), withdrew)
    assert (result.half_points, result.forfeits) == (half_points, forfeits)


def test_whoever_withdraws_before_the_start_leaves_the_standings_and_frees_the_name():
    held = Held(3, start=False)
    held.run(Withdraw(1, "withdrew"))
    assert standings(held) == [("P0",), ("P2",)]
    held.run(Enter("P1"), Start())
    assert held.state.field == (0, 2, 3)


def test_whoever_withdraws_from_a_round_robin_keeps_their_results_and_forfeits_the_rest():
    held = Held(4)
    held.pair()
    held.decide()
    held.run(Withdraw(0, "withdrew"))
    while has_round_to_play(held.state):
        assert [p.game is None for p in held.pair().pairings if 0 in p.entrants] == [True]
        held.decide()
    assert ("P0", 1, 3, 2, "withdrew") in standings(
        held, "points", "games", "forfeits", "withdrawn"
    )


def test_a_swiss_ends_when_nobody_is_left_to_pair():
    held = Held(2, "swiss", rounds=5)
    held.run(Withdraw(0, "withdrew"), Finish())
    assert held.state.status == "finished"


def test_an_arena_ranks_the_rest_as_if_a_dropped_entrant_had_never_played():
    held = Held(3, "arena", rounds=3, seed=1)
    held.pair()
    held.decide(lambda pair: FIRST_WINS if pair[0] < pair[1] else SECOND_WINS)
    held.run(Withdraw(0, "dropped", "it hangs"), Finish("interrupted"))
    assert standings(held, "rank", "points", "games") == [
        ("P1", 1, 2, 2),
        ("P2", 2, 0, 2),
        ("P0", 3, 0, 0),
    ]
    (only,) = view_of(held.state, {}).matches
    assert (only.names, only.points, only.games) == (("P1", "P2"), (2, 0), 2)


def test_nothing_happens_out_of_its_turn():
    held = Held(1, start=False)
    assert refusal_of(held, Start()) == "bad_request"
    assert refusal_of(held, Enter("P0")) == "name_taken"
    assert refusal_of(held, Finish()) == "not_started"
    held.run(Enter("P1"), Start())
    assert refusal_of(held, Enter("Late")) == "already_started"
    assert refusal_of(held, Finish()) == "not_finished"
    held.pair()
    assert refusal_of(held, Finish()) == "not_finished"
    assert refusal_of(held, Decide(0, forfeit((True, False)))) == "bad_request"
    held.decide()
    assert refusal_of(held, Decide(0, forfeit((True, False), "0" * 64))) == "bad_request"
    held.run(Finish())
    assert refusal_of(held, Cancel("too late")) == "game_over"


def test_there_is_room_for_256_and_for_only_so_much_coming_and_going():
    held = Held(256, start=False)
    assert refusal_of(held, Enter("One-more")) == "table_full"
    for number in range(768):
        held.run(Withdraw(255 + number, "withdrew"), Enter("Again"))
    held.run(Withdraw(0, "withdrew"))
    assert refusal_of(held, Enter("One-more")) == "table_full"


@pytest.mark.parametrize(
    "changes",
    [
        {"title": ""},
        {"title": "two\nlines"},
        {"title": "x" * 81},
        {"clock_ms": 0},
        {"wait_ms": 0},
        {"rounds": 3},
        {"format": "swiss", "rounds": 33},
        {"seed": 1},
    ],
)
def test_settings_are_checked(changes):
    with pytest.raises(Refusal, match=r"title|clock|wait|rounds|seed"):
        Held(0, start=False, **changes)


def test_a_proof_counts_only_for_its_own_tournament_name_and_token():
    held, key = Held(0, start=False), Ed25519PrivateKey.generate()
    proof = seat_proof(key, held.state.id, "a" * 64, "Ada")
    elsewhere = seat_proof(key, new_game_id(), "a" * 64, "Ada")
    for wrong in (("Bob", proof, "a"), ("Ada", proof, "b"), ("Ada", elsewhere, "a")):
        assert refusal_of(held, Enter(wrong[0], None, wrong[1], wrong[2] * 64)) == "bad_request"
    held.run(Enter("Ada", None, proof, "a" * 64))
    assert standings(held, "verified") == [("Ada", True)]


def test_a_log_reads_back_as_the_state_that_wrote_it_unless_it_is_damaged():
    held = Held(3)
    raw = held.play_out(load_signer())
    assert read_tournament(raw) == held.state
    for rows in (raw.rows[1:], raw.rows[:5] + raw.rows[6:], raw.rows[:-1]):
        with pytest.raises(CorruptTournament):
            read_tournament(RawLog(raw.id, rows, raw.seal))


def test_a_copy_evolves_apart():
    held = Held(4)
    held.pair()
    before, shown = held.state.fork(), view_of(held.state, {})
    held.run(Withdraw(0, "removed"))
    held.decide()
    assert view_of(before, {}) == shown
