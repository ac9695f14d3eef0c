import json

from highcard.game.commands import Move
from highcard.text.wording import is_inert
from tests.support.forging import GAME, SECRET, Table, eventful_game, resealed, stored_in
from tests.support.in_process import highcard

ARCHIVE = eventful_game().archive()


def told(*flags):
    rows = highcard("log", "-", *flags, stdin=ARCHIVE).stdout.splitlines()
    return [row[26:] for row in rows[1:]]


def test_a_turn_reads_as_a_plain_account():
    assert told("--turn", 2) == [
        "Ada plays AD from slot 0.",
        "Zoë plays AH from slot 0.",
        "Turn 2 is tied: Ada AD, Zoë AH.",
        "Ada is dealt 6S into slot 0.",
        "Zoë is dealt 6D into slot 0.",
    ]
    assert told("--turn", 3)[0] == "Ada plays 10D from slot 1, by the clock."
    assert told("--turn", 4)[2:4] == [
        "Turn 4 goes to Zoë: Ada 6S, Zoë 9S.",
        "Zoë scores 15, and has 15.",
    ]
    assert told("--turn", 5) == [
        "Zoë resigns.",
        f"Ada wins: Ada 0, Zoë 15. The secret was {SECRET}.",
    ]


def test_filters_combine_and_repeat():
    assert told("--seat", "bo") == [
        "Bo takes seat 0, and adds the entropy 'jam'.",
        "Bo leaves seat 0.",
    ]
    assert told("--seat", 1, "--type", "card_played", "--turn", 1, "--turn", 2) == [
        "Zoë plays KH from slot 2.",
        "Zoë plays AH from slot 0.",
    ]


def test_a_filter_that_cannot_match_is_refused():
    assert "card_played" in highcard("log", "last", "--type", "play", status=2).stderr
    assert "count from 0" in highcard("log", "-", "--seat", 2, stdin=ARCHIVE, status=2).stderr


def test_json_is_the_archive_of_an_ended_game(db):
    stored_in(db, eventful_game())
    assert highcard("log", "last", "--db", db, "--json").stdout.encode() == ARCHIVE


def test_a_running_game_hides_its_cards_slots_entropy_and_hashes(db):
    stored_in(db, Table().start().run(Move(0, 1, 1, "player")))
    lines = highcard("log", GAME, "--db", db, "--json").stdout.splitlines()
    events = [json.loads(line) for line in lines]
    assert len(events) == 12 and "slot" not in events[-1]
    assert not {key for event in events for key in event} & {"card", "cards", "entropy", "hash"}
    text = highcard("log", GAME, "--db", db).stdout
    assert "Ada plays a card face down." in text and "10D" not in text and "tea" not in text


def test_legal_entropy_cannot_steer_a_terminal():
    entropy = "\x1b]0;x\x07\x9b2J\u202e\n\x7f"
    archive = Table().start(entropy).finish().archive()
    assert is_inert(highcard("log", "-", stdin=archive).stdout.replace("\n", ""))
    lines = highcard("log", "-", "--json", stdin=archive).stdout.split("\n")
    assert all(map(is_inert, lines))
    assert json.loads(lines[1])["entropy"] == entropy


def test_an_archive_that_fails_is_told_inertly_and_then_reported():
    events = eventful_game().events()
    events[0]["seats"] = 2**53
    events[1] |= {"name": "\x1b[2J\n  99  forged", "at": "\x1b" * 30}
    done = highcard("log", "-", stdin=resealed(events), status=1)
    rows = done.stdout.split("\n")[1:-1]
    assert len(rows) == len(events) and all(map(is_inert, rows))
    assert "fails its audit" in done.stderr


def test_a_seat_by_number_says_whose_it_is():
    done = highcard("log", "-", "--seat", 1, "--seat", 0, stdin=ARCHIVE)
    assert "Seat 1 is Zoë's: a log counts seats from 0" in done.stderr
    assert "Seat 0 is Bo's and then Ada's" in done.stderr
    assert not highcard("log", "-", "--seat", "ZOE\u0308", stdin=ARCHIVE).stderr
