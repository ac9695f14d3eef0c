"""Every forgery here is chained anew and sealed with the real key."""

import random

import pytest
from msgspec.structs import replace

from highcard.audit import audit
from highcard.errors import BadInput
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard.streams.log import RawLog, read_log
from highcard.system.keyfile import load_signer
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.commands import Cancel, Decide, Finish, Withdraw
from highcard.tournaments.log import TOURNAMENTS, parse_tournament
from highcard.tournaments.results import forfeit, result_of
from highcard.tournaments.schedules import table_settings
from highcard.tournaments.standings import places
from highcard.tournaments.state import begin
from tests.support.stores import finished_game
from tests.tournaments.holding import Held, events_of, sealed_anew


@pytest.fixture
def signer():
    return load_signer()


@pytest.fixture(params=["round-robin", "swiss"])
def held(request, signer):
    held = Held(5, request.param)
    held.play_round(signer)
    held.run(Withdraw(1, "withdrew"))
    held.raw = held.play_out(signer)
    return held


def audited(raw, games, **options):
    auditor = TournamentAudit(raw, **options)
    for log in games:
        auditor.add_game(audit(log.raw()))
    return auditor.report()


def failure_of(raw, games):
    report = audited(raw, games)
    assert not report.ok
    assert [check.status for check in report.checks[:4]] == ["passed"] * 4
    return report.first_failure


def first(events, kind):
    return next(event for event in events if event["type"] == kind)


def with_standings_to_match(held, events, signer):
    raw = sealed_anew(held.raw, events, signer)
    created, *rest = read_log(TOURNAMENTS, raw).events()
    state = begin(created)
    for event in rest:
        state.evolve(event)
    events[-1]["standings"] = places(state)
    return sealed_anew(held.raw, events, signer)


def test_an_honest_tournament_passes_with_its_games_in_any_order(held, signer):
    raw = parse_tournament(b"".join(held.raw.archive_lines()))
    assert raw == held.raw
    report = audited(raw, reversed(held.games.values()), keys=[signer.public_key])
    assert {check.status for check in report.checks} == {"passed"}
    assert (report.games, report.signer) == (len(held.games), signer.public_key)
    assert not audited(raw, held.games.values(), keys=["0" * 64]).ok


@pytest.mark.parametrize("field", ["half_points", "play", "scores", "forfeits", "head"])
def test_a_changed_result_is_caught(field, signer):
    held = Held(4)
    held.raw = held.play_out(signer)
    events = events_of(held.raw)
    decided = first(events, "pairing_decided")
    result = decided["result"]
    result[field] = {
        "half_points": [0, 2] if result["half_points"][0] else [2, 0],
        "play": result["play"] + 1,
        "scores": [1, 2],
        "forfeits": [True, False],
        "head": "0" * 64,
    }[field]
    failure = failure_of(with_standings_to_match(held, events, signer), held.games.values())
    assert (failure.name, failure.seq) == ("results", decided["seq"])
    assert field in failure.found


def test_a_wrong_pairing_is_caught(held, signer):
    events = events_of(held.raw)
    made = first(events, "pairing_made")
    one, other = made["entrants"], events[made["seq"]]["entrants"]
    one[1], other[1] = other[1], one[1]
    failure = failure_of(with_standings_to_match(held, events, signer), held.games.values())
    assert (failure.name, failure.seq) == ("pairings", made["seq"])


def test_a_bye_for_a_favourite_is_caught(held, signer):
    events = events_of(held.raw)
    first(events, "round_started")["bye"] = 2
    assert failure_of(sealed_anew(held.raw, events, signer), held.games.values()).name == "pairings"


def test_a_missing_game_is_caught_unless_it_was_openly_withdrawn(held):
    missing, *rest = held.games.values()
    assert f"game {missing.state.id} is missing" in failure_of(held.raw, rest).message
    auditor = TournamentAudit(held.raw)
    for log in rest:
        auditor.add_game(audit(log.raw()))
    auditor.add_withdrawn(missing.state.id)
    report = auditor.report()
    assert report.ok
    assert any("1 withdrawn, and not seen" in check.message for check in report.checks)


def test_a_game_that_is_written_off_as_never_played_is_caught(held, signer):
    events = events_of(held.raw)
    game = first(events, "pairing_made").pop("game")
    first(events, "pairing_decided")["result"] = forfeit((True, False))
    del held.games[game]
    failure = failure_of(with_standings_to_match(held, events, signer), held.games.values())
    assert "needs a game" in failure.message


def test_no_event_can_be_left_out(held, signer):
    events = events_of(held.raw)
    for index in range(len(events)):
        raw = sealed_anew(held.raw, events[:index] + events[index + 1 :], signer)
        assert not TournamentAudit(raw).report().tournament, events[index]


def test_changed_standings_are_caught(held, signer):
    events = events_of(held.raw)
    events[-1]["standings"].reverse()
    failure = failure_of(sealed_anew(held.raw, events, signer), held.games.values())
    assert (failure.name, failure.seq) == ("standings", len(events))


@pytest.mark.parametrize(
    ("names", "changes", "said"),
    [(("P0", "Ringer"), {}, "not played by"), (("P0", "P1"), {"seed": 5}, "not set up")],
)
def test_a_game_between_others_or_with_a_known_deck_is_caught(names, changes, said, signer):
    held = Held(2)
    (pairing,) = held.pair().pairings
    table = replace(table_settings(held.state, 1, pairing.entrants), **changes)
    bots = [Bot(name, "random", STRATEGIES["random"]) for name in names]
    log = play_game(table, bots, signer, random.random, pairing.game)
    held.run(Decide(0, result_of(log.state, log.entries[-1].hash, names)), Finish())
    assert said in failure_of(held.recorder.written(signer).raw(), [log]).message


def test_a_game_that_is_extra_doubled_or_damaged_is_caught(held):
    games = list(held.games.values())
    assert "not one of" in failure_of(held.raw, [*games, finished_game()]).message
    assert "twice" in failure_of(held.raw, [*games, games[0]]).message
    games[0].entries.pop(20)
    assert "fails its own audit" in failure_of(held.raw, games).message


def test_a_cancelled_tournament_answers_for_the_games_that_it_decided(signer):
    held = Held(4)
    held.play_round(signer)
    held.pair()
    held.run(Cancel("rain"))
    assert audited(held.recorder.written(signer).raw(), held.games.values()).ok


def test_only_a_database_may_hold_an_unfinished_tournament(signer):
    held = Held(4)
    held.play_round(signer)
    raw = held.recorder.written(signer).raw()
    assert "cut short" in audited(raw, held.games.values()).failure
    assert audited(raw, held.games.values(), must_end=False).ok


@pytest.mark.parametrize(("blamed", "ok"), [((False, True), True), ((True, False), False)])
def test_an_arena_can_blame_only_the_seat_that_failed_to_play(blamed, ok, signer):
    held = Held(2, "arena", rounds=1, seed=9)
    pairing = held.pair().pairings[0]
    bots = [Bot("P0", "random", STRATEGIES["random"]), Bot("P1", "random", lambda view: 7)]
    with pytest.raises(GameAbandoned) as abandoned:
        play_game(table_settings(held.state, 1, (0, 1)), bots, signer, random.random, pairing.game)
    log = abandoned.value.log
    assert log.state.created.settings().seed
    held.run(Decide(0, result_of(log.state, log.entries[-1].hash, ("P0", "P1"), blamed)))
    held.run(Cancel("enough"))
    assert audited(held.recorder.written(signer).raw(), [log]).ok == ok


def test_whatever_a_field_is_changed_to_the_audit_reports_and_does_not_raise(signer):
    held = Held(3, "swiss")
    raw, chance = held.play_out(signer), random.Random(1)
    reports = [audit(log.raw()) for log in held.games.values()]
    for _ in range(400):
        events = events_of(raw)
        target = event = chance.choice(events)
        while isinstance(target[key := chance.choice(list(target))], dict):
            target = target[key]
        before = target[key]
        target[key] = chance.choice([-1, 0, 1, 999, "", "x", None, [], [0, 0], [9, 9], True, {}])
        auditor = TournamentAudit(sealed_anew(raw, events, signer))
        for report in reports:
            auditor.add_game(report)
        is_free = key in ("seq", "title", "wait_ms", "pause_ms") or target[key] == before
        assert is_free or not auditor.report().ok, (event, key)


def test_damage_without_the_key_is_caught_by_the_chain_or_the_seal(held):
    text = b"".join(held.raw.archive_lines())
    assert (
        TournamentAudit(parse_tournament(text.replace(b"Friday", b"Monday")))
        .report()
        .first_failure.name
        == "chain"
    )
    unsealed = RawLog(held.raw.id, held.raw.rows)
    assert audited(unsealed, held.games.values()).first_failure.name == "seal"
    with pytest.raises(BadInput, match="line 1 is cut short"):
        parse_tournament(text[:50])
    with pytest.raises(BadInput, match="upgrade Highcard"):
        parse_tournament(text.replace(b'"version":1', b'"version":3'))
