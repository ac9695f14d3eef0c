"""What an audit accepts, and what it says that it could not prove."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highcard.errors import Refusal
from highcard.game import commands as c
from highcard.rulesets.highcard.events import DealOut
from tests.support.forging import (
    SIGNER,
    Table,
    aborted_game,
    as_archive,
    audited,
    failures,
    first_of,
    resealed,
    whole_game,
)


def unproven(table, **evidence):
    report = audited(table.archive(), **evidence)
    assert report.ok
    return [each.code for each in report.unproven]


@given(st.integers(2, 10), st.integers(1, 2), st.randoms(use_true_random=True))
def test_whatever_the_engine_accepts_passes(seats, packs, random):
    table = Table(seats=seats, packs=packs)
    while not table.game.ending:
        seat, slot = random.randrange(seats), random.randrange(3)
        commands = {
            c.Join(f"P{seat}", entropy=random.choice([None, "é\u2028\x1b"])): 60,
            c.Move(seat, table.game.turn, slot, random.choice(["player", "clock"])): 300,
            c.Leave(seat): 20,
            c.Resign(seat): 2,
            c.Abort("enough"): 0.2,
        }
        with suppress(Refusal):
            table.run(*random.choices(list(commands), commands.values()))
    assert audited(table.archive()).failure is None


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "deal", "seats": 7, "packs": 6},
        {"kind": "deck", "seats": 1, "packs": 2, "repeat_packs": 1, "seed": 5, "shuffle": "msvc"},
    ],
)
def test_a_deal_and_a_deck_are_decided_again_too(settings):
    events = Table(**settings).run(DealOut()).events()
    assert audited(as_archive(events)).ok
    events[-2]["card"], events[-3]["card"] = events[-3]["card"], events[-2]["card"]
    assert failures(audited(resealed(events)))["deals"].seq == len(events) - 2


def test_with_a_pinned_key_and_receipts_nothing_is_left_unproven():
    table = whole_game()
    assert unproven(table) == ["no_key", "no_receipts"]
    assert unproven(table, keys=[SIGNER.public_key], notes=table.notes) == []


def test_a_seeded_shuffle_is_not_proved_fair():
    table = Table(bots=2, seed=682, shuffle="gcc").run(*[c.Join("B", "highest")] * 2, c.Abort("x"))
    assert unproven(table, keys=[SIGNER.public_key]) == ["seeded"]


def test_entropy_from_a_player_who_left_does_not_count():
    table = Table().run(c.Join("Bo", entropy="jam"), c.Leave(0), c.Join("Ada"), c.Join("Zoë"))
    assert "no_entropy" in unproven(table.finish())


@pytest.mark.parametrize(
    ("at", "words"),
    [
        ("2026-01-02T03:04:04.999999Z", "time goes back"),
        ("2026-02-30T03:04:05.000000Z", "malformed"),
        ("2026-01-02T03:04:05Z", "malformed"),
    ],
)
def test_times_are_real_and_never_go_back(at, words):
    events = aborted_game().events()
    events[-1]["at"] = at
    assert words in failures(audited(resealed(events)))["sequence"].message


@pytest.mark.parametrize("extra", [{"note": "hi"}, {"entropy": None}])
def test_an_unknown_or_null_field_fails_even_under_a_good_seal(extra):
    events = aborted_game().events()
    events[2] |= extra
    assert list(failures(audited(resealed(events)))) == ["format"]


def test_an_unknown_field_inside_a_play_fails_too():
    events = aborted_game().events()
    first_of(events, "turn_resolved")["plays"][1]["note"] = 1
    assert audited(resealed(events)).first_failure.found == "plays[1].note 1"


def test_nothing_may_follow_the_end():
    events = aborted_game().events()
    assert not audited(resealed([*events, {**events[-1], "seq": len(events) + 1}])).ok


def test_a_sealed_log_that_never_ends_fails():
    events = aborted_game().events()[:-1]
    assert "cut short" in audited(resealed(events)).failure


def test_without_the_secret_the_deck_must_still_be_whole_packs():
    events = aborted_game().events()[:-1]
    first_of(events, "deck_shuffled")["cards"][-1] = "AC"
    assert "adds or loses a card" in failures(audited(resealed(events)))["shuffle"].message
