import os
import pty
import re
import subprocess

import pytest

from highcard.game.commands import Move
from tests.support import ROOT, golden, programs
from tests.support.forging import GAME, Table, first_of, resealed, stored_in, tamper, whole_game
from tests.support.in_process import highcard


@pytest.fixture
def classic(db, monkeypatch):
    monkeypatch.setenv("HIGHCARD_DB", str(db))
    return highcard("run", ROOT / "cardgame.txt").stderr.split()[-1]


def test_a_game_replays_exactly_by_id_prefix_last_file_and_pipe(classic, tmp_path):
    archive = highcard("export", "last").stdout.encode()
    (tmp_path / "saved").write_bytes(archive)
    for game in (classic, classic[:4], classic.upper(), "last", tmp_path / "saved", "-"):
        assert highcard("replay", game, stdin=archive).stdout == golden("game-682")


@pytest.mark.parametrize("command", ["deck --seed 5", "deal --hands 6", "run --players A,B,C"])
def test_every_kind_of_game_replays_as_it_was_printed(command):
    printed = highcard(*command.split()).stdout
    assert highcard("replay", "last").stdout == printed


def test_a_replay_neither_shuffles_nor_decides(classic, monkeypatch):
    monkeypatch.delattr("highcard.game.dealer.Dealer.shuffled")
    monkeypatch.delattr("highcard.rulesets.highcard.referee.ClassicReferee._move")
    assert highcard("replay", "last").stdout == golden("game-682")


def test_the_state_after_a_turn_is_where_the_next_turn_starts(classic):
    whole = golden("game-682").splitlines()
    shown = highcard("replay", "last", "--turn", 3).stdout.splitlines()
    assert shown[:2] == [line for line in whole if line.startswith("3) ")]
    assert shown[3] == "After turn 3 of 26, with 40 cards in the deck:"
    assert f"4) {shown[4]} - {shown[5]}" in whole
    assert highcard("replay", "last", "--turn", 0).stdout.startswith("After the deal, with 46")
    assert highcard("replay", "last", "--turn", 26).stdout.endswith(f"\n{whole[-1]}\n")
    assert "has played 26 turns" in highcard("replay", "last", "--turn", 27, status=2).stderr


def test_a_deal_has_no_turns():
    highcard("deal", "--hands", 2)
    assert "has no turns" in highcard("replay", "last", "--turn", 1, status=2).stderr


def test_stepping_shows_a_turn_for_each_line_and_the_rest_at_the_end_of_input(classic):
    stepped = highcard("replay", "last", "--step", "--turn", 5, stdin=b"\nq\n").stdout
    assert re.findall(r"^(\d+)\)", stepped, re.MULTILINE) == ["5", "5", "6", "6"]
    assert highcard("replay", "last", "--step", stdin=b"\n").stdout == golden("game-682")


def test_stepping_goes_line_by_line_on_a_terminal_that_cannot_show_the_app(classic):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "r+b", buffering=0) as terminal, os.fdopen(theirs, "rb"):
        terminal.write(b"q\n")
        command = [*programs.PROGRAM, "replay", "last", "--step"]
        done = subprocess.run(
            command, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, timeout=30, check=True
        )
    assert done.stderr.startswith(b"Press Enter for the next turn")


def test_a_running_game_replays_as_a_spectator_saw_it(db):
    stored_in(db, Table().start().turn(0, 2).run(Move(0, 2, 1, "player")))
    for flags in ([], ["--turn", 1], ["--step"]):
        done = highcard("replay", GAME, "--db", db, *flags)
        assert set(re.findall(r"(\w+)\[", done.stdout)) == {"QS", "KH"}
        assert "has not ended" in done.stderr


def test_a_prefix_must_be_unique_and_never_finds_an_unlisted_game(db):
    hidden = "z" * 16
    stored_in(db, whole_game(), whole_game("ab" * 8), whole_game(hidden, unlisted=True))
    assert "more than one" in highcard("replay", "ab", "--db", db, status=2).stderr
    for game in ("zzz", "", "%", "y" * 16, "y" * 5000):
        assert "there is no game" in highcard("replay", game, "--db", db, status=2).stderr
    assert highcard("replay", hidden, "--db", db).stdout
    assert "cannot read lost.jsonl" in highcard("replay", "lost.jsonl", status=2).stderr


@pytest.mark.parametrize(
    "damage", ["DELETE FROM events WHERE seq > 17", "DELETE FROM events WHERE seq = 17"]
)
def test_a_damaged_game_is_not_replayed(db, damage):
    tamper(stored_in(db, whole_game()), damage)
    done = highcard("replay", GAME, "--db", db, status=1)
    assert "is damaged" in done.stderr and not done.stdout


def test_an_archive_that_fails_its_audit_is_not_replayed():
    events = whole_game().events()
    first_of(events, "player_joined")["name"] = "\x1b[2J"
    done = highcard("replay", "-", stdin=resealed(events), status=1)
    assert "fails its audit: event 2" in done.stderr
    assert "\x1b" not in done.stderr and not done.stdout
