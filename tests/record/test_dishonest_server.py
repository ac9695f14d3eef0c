"""A server that holds the real key, and recomputes every hash and signature."""

import pytest
from msgspec.structs import replace

from highcard.cards.card import BY_CODE
from highcard.game import receipts
from highcard.game.commands import Abort, Join, Leave, Move, Resign
from highcard.game.dealer import Dealer
from highcard.rulesets.formats import parse_archive, rebuild
from highcard.rulesets.highcard.ruleset import FORMAT_1
from highcard.store.opening import open_store
from highcard.streams.chain import Entry
from highcard.streams.log import Log
from tests.support.forging import (
    GAME,
    SECRET,
    SIGNER,
    STRANGER,
    Table,
    audited,
    eventful_game,
    failures,
    first_of,
    resealed,
    whole_game,
    with_one_field_changed,
)
from tests.support.stores import audit_stored


@pytest.fixture(params=["archive", "database"])
def judge(request, db):
    """Audit a forgery under the server's own key. Its hashes and its seal must hold."""

    async def judged(archive, notes=()):
        evidence = {"keys": [SIGNER.public_key], "notes": notes}
        if request.param == "archive":
            report = audited(archive, **evidence)
        else:
            raw = parse_archive(archive)
            entries = [Entry(FORMAT_1.decode(body), body, head) for _, body, head in raw.rows]
            async with open_store(db, write=True) as store:
                await store.add([Log(rebuild(e.event for e in entries), entries, raw.seal)])
                report = audit_stored(await store.stored(GAME), **evidence)
        assert not failures(report).keys() & {"format", "sequence", "chain", "seal", "derived"}
        return report

    return judged


class StackingDealer(Dealer):
    def shuffled(self, *arguments, **options):
        cards = super().shuffled(*arguments, **options)
        return tuple(sorted(cards, key=lambda code: -BY_CODE[code].points))


async def test_a_stacked_deck_is_caught(judge):
    fault = (await judge(whole_game(dealer=StackingDealer(SECRET)).archive())).first_failure
    assert (fault.name, fault.seq) == ("shuffle", 5)
    assert (fault.expected, fault.found) == ('cards[0] "QS"', 'cards[0] "AH"')


async def test_a_deal_from_the_middle_is_caught(judge):
    events = whole_game().events()
    middle = first_of(events, "deck_shuffled")["cards"][26]
    first_of(events, "card_dealt")["card"] = middle
    fault = (await judge(resealed(events))).first_failure
    assert (fault.name, fault.seq) == ("deals", 6)
    assert (fault.expected, fault.found) == ('card "QS"', f'card "{middle}"')


async def test_a_card_that_was_not_in_the_hand_is_caught(judge):
    events = whole_game().events()
    first_of(events, "card_played")["card"] = "AC"
    first_of(events, "turn_resolved")["plays"][0]["card"] = "AC"
    fault = (await judge(resealed(events))).first_failure
    assert (fault.name, fault.seq) == ("plays", 12)
    assert (fault.expected, fault.found) == ('card "QS"', 'card "AC"')


@pytest.mark.parametrize(
    ("type_name", "field", "lie", "expected"),
    [
        ("turn_resolved", "winner", 0, "winner 1"),
        ("score_changed", "total", 26, "total 25"),
        ("score_changed", "seat", 0, "seat 1"),
        ("game_finished", "winners", [0], "winners[0] 1"),
        ("game_finished", "scores", [0, 0], "scores[0] "),
    ],
)
async def test_a_wrong_winner_or_score_is_caught(judge, type_name, field, lie, expected):
    events = whole_game().events()
    event = first_of(events, type_name)
    event[field] = lie
    fault = (await judge(resealed(events))).first_failure
    assert (fault.name, fault.seq) == ("scores", event["seq"])
    assert fault.expected.startswith(expected)


async def test_a_secret_that_was_not_committed_to_is_caught(judge):
    events = whole_game(dealer=Dealer("f" * 64)).events()
    events[0]["commitment"] = Dealer(SECRET).commitment(GAME)
    assert list(failures(await judge(resealed(events)))) == ["commitment"]


async def test_a_clock_that_plays_a_bad_card_is_caught(judge):
    events = Table().start().turn(ada=2).finish().events()
    first_of(events, "card_played")["by"] = "clock"
    assert "the highest card is due" in failures(await judge(resealed(events)))["plays"].found


def rewritten_play():
    return Table().start().turn().turn(ada=2).finish()


def secret_chosen_after_the_entropy():
    return whole_game(dealer=Dealer("f" * 64))


def entropy_replaced():
    return Table().start(entropy="coffee").finish()


def play_given_to_the_clock():
    return Table().start().turn(by="clock").finish()


def opponents_play_rewritten():
    return Table().start().turn(zoe=1).finish()


def game_cut_short_by_an_abort():
    return Table().start().turn().run(Abort("a fault"))


def player_thrown_out():
    table = Table().run(Join("Ada", entropy="tea"), Leave(0), Join("Eve"), Join("Zoë"))
    return table.finish()


@pytest.mark.parametrize(
    ("forgery", "seq", "words"),
    [
        (rewritten_play, 18, "play"),
        (secret_chosen_after_the_entropy, 1, "has another commitment"),
        (entropy_replaced, 2, "other entropy for seat 0"),
        (play_given_to_the_clock, 12, "another play for seat 0"),
        (opponents_play_rewritten, 17, "another history of events 12 to 17"),
        (game_cut_short_by_an_abort, 18, "another play for seat 0"),
        (player_thrown_out, 3, "never left"),
    ],
)
async def test_receipts_catch_a_history_that_follows_the_rules(judge, forgery, seq, words):
    archive = forgery().archive()
    assert audited(archive).ok
    fault = (await judge(archive, whole_game().notes)).first_failure
    assert (fault.name, fault.seq) == ("receipts", seq)
    assert words in fault.message


def test_an_honest_game_agrees_with_its_receipts():
    for table in (whole_game(), eventful_game()):
        report = audited(table.archive(), notes=table.notes * 2)
        assert report.checks[-1].name == "receipts"
        assert report.checks[-1].status == "passed"


def test_a_play_or_a_resignation_that_the_player_never_sent_is_caught():
    table = Table().start().run(Move(0, 1, 2, "player"), Resign(0))
    assert (
        "only the player and the server know which is right"
        in audited(table.archive(), notes=table.notes).failure
    )
    table.notes.append(receipts.PlaySent(GAME, 0, 1, 2))
    assert "never resigned" in audited(table.archive(), notes=table.notes).failure
    table.notes.append(receipts.ResignSent(GAME, 0))
    assert audited(table.archive(), notes=table.notes).ok


def test_a_play_that_came_too_late_blames_nobody():
    table = Table().start().turn(by="clock").finish()
    assert audited(table.archive(), notes=[*table.notes, receipts.PlaySent(GAME, 0, 1, 2)]).ok


def test_showing_a_player_another_card_than_the_log_holds_is_caught():
    table = whole_game()
    shown = [replace(n, card="2C") if isinstance(n, receipts.PlaySent) else n for n in table.notes]
    assert audited(table.archive(), notes=shown).first_failure.expected == "slot 0 (2C)"


def test_a_receipt_that_the_server_never_signed_proves_nothing():
    table = whole_game()
    forged = receipts.ReceiptGiven(GAME, replace(table.notes[-1].receipt, head="0" * 64))
    assert "damaged" in audited(table.archive(), notes=[forged]).failure


def test_a_seal_by_another_key_fails_once_the_key_is_pinned():
    table = whole_game()
    archive = resealed(table.events(), STRANGER)
    assert [u.code for u in audited(archive, notes=table.notes).unproven] == ["no_key", "other_key"]
    assert list(failures(audited(archive, keys=[SIGNER.public_key]))) == ["seal"]


def test_only_what_the_rules_leave_open_can_be_changed_and_sealed_again():
    passing = set()
    for seq, field, changed in with_one_field_changed(eventful_game().events()):
        if field not in ("hash", "seal") and audited(resealed(changed)).ok:
            passing.add((seq, field))
    # The clock, the pace, being listed, the entropy of someone who left, and a player's name.
    assert passing == {
        (1, "clock_ms"),
        (1, "pace_ms"),
        (1, "unlisted"),
        (2, "entropy"),
        (4, "name"),
    }


def test_receipts_that_were_saved_early_say_so_and_accuse_nobody():
    early = Table().start().turn()
    notes = [*early.notes, receipts.Unfinished(early.id, 0, early.game.seq)]
    report = audited(Table().start().finish().archive(), notes=notes)
    assert report.ok and f"stops early, at event {early.game.seq}" in report.checks[-1].message
    assert "receipts_stop" in [limit.code for limit in report.unproven]
    assert not audited(Table().start().turn(ada=2).finish().archive(), notes=notes).ok


def test_a_players_word_against_an_honest_log_is_not_taken_for_proof():
    table = whole_game()
    notes = [
        replace(note, slot=(note.slot + 1) % 3) if isinstance(note, receipts.PlaySent) else note
        for note in table.notes
    ]
    failure = audited(table.archive(), notes=notes).failure
    assert "only the player and the server know which is right" in failure
    assert "the server signed" not in failure
