"""Auditing format 2, with its ruleset and without, against a server that holds the key."""

import json

import pytest

from highcard.game.commands import Abort, Resign
from highcard.game.receipts import MoveSent, Seated
from highcard.rulesets.catalog import BUILT_IN
from highcard.rulesets.formats import account, transcript
from highcard.system.ruleset_files import load_catalog, load_ruleset
from tests.support.forging import (
    GAME,
    audited,
    first_of,
    rearranged,
    resealed,
    with_one_field_changed,
)
from tests.support.rulesets import CUT, PROOF, Played, signed_game

WITH_CUT = load_catalog([CUT])


def events_of(game):
    return [json.loads(line) for line in game.archive().splitlines()]


def test_without_its_ruleset_a_game_passes_and_says_what_was_not_checked():
    without = audited(signed_game().archive())
    assert without.ok and without.as_json()["rules_checked"] is False
    assert "no_ruleset" in [one.code for one in without.unproven]
    assert audited(signed_game().archive(), rulesets=WITH_CUT).rules_checked


@pytest.mark.parametrize("name", ["hearts", "oh-hell", "crazy-eights"])
def test_a_game_of_a_later_version_passes_unchecked_however_it_ends(name):
    for end in ([], [Abort("enough")], map(Resign, range(3))):
        game = Played(name, hands=1).play_out(moves=7)
        for command in end:
            game.run(command)
        events = events_of(game.play_out())
        assert audited(resealed(events)).rules_checked
        events[0]["ruleset_version"] = 99
        report = audited(resealed(events))
        assert report.ok and not report.rules_checked


def test_with_the_ruleset_no_change_to_the_play_passes():
    # A server is free in its settings, times and names, and only receipts can hold it to those.
    free = {"at", "hash", "seal", "clock_ms", "pace_ms", "unlisted", "name", "ruleset_sha256"}
    passing = {
        (seq, field)
        for seq, field, changed in with_one_field_changed(events_of(signed_game()))
        if field not in free and audited(resealed(changed), rulesets=WITH_CUT).ok
    }
    assert passing == set()


def test_without_the_ruleset_no_card_score_or_signature_can_be_changed():
    events = events_of(signed_game())
    guarded = {"cards", "count", "choice", "signature", "points", "totals", "scores", "places"}
    guarded |= {"winners", "prompt", "source", "target", "seat", "secret", "kind", "lowest_wins"}
    forgeries = [one for _, field, one in with_one_field_changed(events) if field in guarded]
    assert len(forgeries) > 80
    assert not any(audited(resealed(forged)).ok for forged in forgeries)


def test_a_deal_from_the_middle_of_the_stock_is_caught_without_the_ruleset():
    events = events_of(Played(load_ruleset(str(CUT))).play_out())
    first_of(events, "cards_moved")["cards"][0] = first_of(events, "pile_shuffled")["cards"][0]
    fault = audited(resealed(events)).first_failure
    assert (fault.name, fault.seq) == ("deals", first_of(events, "cards_moved")["seq"])


@pytest.mark.parametrize("rulesets", [BUILT_IN, WITH_CUT])
def test_whatever_a_log_holds_the_audit_reports_and_the_account_tells(rulesets):
    events = events_of(signed_game())
    for _, changed in rearranged(events):
        assert not audited(resealed(changed), rulesets=rulesets).ok
    for _, _, changed in with_one_field_changed(events):
        if log := audited(resealed(changed), rulesets=rulesets).log:
            assert transcript(log.events()) and len([*account(log.events())]) == len(changed)


def test_another_file_of_the_same_name_accuses_nobody(tmp_path):
    other = tmp_path / "cut.py"
    other.write_text(CUT.read_text().replace("else 1: 1}", "else 1: 2}"))
    report = audited(signed_game().archive(), rulesets=load_catalog([other]))
    assert report.ok and not report.rules_checked
    other.write_text(CUT.read_text() + "# The same game.\n")
    report = audited(signed_game().archive(), rulesets=load_catalog([other]))
    (rules,) = [check for check in report.checks if check.name == "rules"]
    assert report.rules_checked and "differs from the server's" in rules.message


def test_a_false_shuffle_is_blamed_and_not_the_deal_that_follows_it():
    events = events_of(signed_game())
    shuffle = next(event for event in events if event["type"] == "pile_shuffled")
    deal = events[shuffle["seq"]]
    shuffle["cards"].reverse()
    deal["cards"] = shuffle["cards"][-deal["count"] :]
    failure = audited(resealed(events)).first_failure
    assert (failure.name, failure.seq) == ("shuffle", shuffle["seq"])


def test_a_log_cannot_pass_for_the_classic_game():
    events = events_of(signed_game())
    events[0]["ruleset"] = "highcard"
    assert "is taken" in audited(resealed(events)).failure


def test_a_signed_move_settles_what_its_player_played():
    game = signed_game()
    move = next(event for event in game.events if event.type == "move_made")
    notes = [Seated(GAME, 0, PROOF), MoveSent(GAME, 0, move.prompt, move.choice, move.seq)]
    assert audited(game.archive(), notes=notes).ok
    notes[1] = MoveSent(GAME, 0, move.prompt, ("2S",), move.seq)
    assert "bears that seat's own signature" in audited(game.archive(), notes=notes).failure


def test_the_transcript_comes_from_the_events_alone():
    assert transcript(audited(signed_game().archive()).log.events()) == TRANSCRIPT


TRANSCRIPT = """\
Cut: Ada, Bo
A shuffle of the stock. From the top: 10D 2C JK QS AH.
From the stock to Ada's hand: 2C 10D.
From the stock to Bo's hand: QS JK.
1) Ada (play): 2C.
1) Bo (play): JK.
From Ada's hand to the played: 2C.
From Bo's hand to the played: JK.
Scores: Ada 1 (+1), Bo 0 (+0).

Winner Ada 1
"""
