import json
import os
import subprocess

import pytest

from highcard.game.receipts import note_line
from highcard.text.wording import is_inert
from tests.support import programs
from tests.support.forging import (
    GAME,
    SIGNER,
    STRANGER,
    Table,
    aborted_game,
    as_archive,
    first_of,
    resealed,
    stored_in,
    tamper,
    whole_game,
)
from tests.support.in_process import highcard

CHECKS = "format sequence chain seal commitment table shuffle deals plays scores".split()  # noqa: SIM905


def test_a_stranger_needs_only_the_archive_and_the_key(tmp_path, home):
    path = tmp_path / "game.jsonl"
    path.write_bytes(whole_game().archive())
    lines = programs.highcard("audit", path, "--key", SIGNER.public_key.upper()).stdout.splitlines()
    assert [line.split()[:2] for line in lines[1:11]] == [["ok", name] for name in CHECKS]
    assert lines[-1] == "The audit passed."
    assert not home.exists()


def test_a_failure_names_the_event_and_both_values_in_text_and_in_json():
    events = whole_game().events()
    first_of(events, "card_dealt")["card"] = "AC"
    text = highcard("audit", "-", stdin=as_archive(events), status=1).stdout
    assert 'expected card "QS", found card "AC"' in text
    assert text.splitlines()[-1].startswith("The audit FAILED at event 6")
    assert "no key was pinned" in text
    report = json.loads(highcard("audit", "-", "--json", stdin=as_archive(events), status=1).stdout)
    assert [check["name"] for check in report["checks"]] == CHECKS
    deals = report["checks"][7]
    assert (deals["status"], deals["seq"], deals["found"]) == ("failed", 6, 'card "AC"')
    assert (report["game"], report["ok"]) == (GAME, False)


def test_hostile_text_in_an_archive_stays_inert():
    events = aborted_game().events()
    events[0]["game"] = "\x1b[2J\nThe audit passed."
    events[1]["\x9b\u202e"] = "\x1b"
    for flags in ([], ["--json"]):
        done = highcard("audit", "-", *flags, stdin=resealed(events), status=1)
        assert all(map(is_inert, done.stdout.split("\n")))
        assert "\nThe audit passed" not in done.stdout


def test_a_failure_is_not_lost_when_nobody_reads_the_output():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        done = subprocess.run(
            [*programs.PROGRAM, "audit", "-", "--key", STRANGER.public_key],
            input=aborted_game().archive(),
            stdout=closed,
            stderr=subprocess.PIPE,
        )
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize("command", ["audit", "replay", "log", "import"])
def test_an_oversized_archive_is_refused_by_its_limit(command, tmp_path, home):
    path = tmp_path / "big.jsonl"
    path.write_bytes(aborted_game().archive() + b"\n" * 16 * 2**20)
    assert "limit of 16 MiB" in highcard(command, path, status=2).stderr
    assert not home.exists()
    highcard(command, path, "--max-archive-bytes", 17 * 2**20)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a game or --all"),
        (["last", "--all"], "not both"),
        (["last", GAME], "give one game"),
        (["last", "--key", "abc"], "64 hex digits"),
        (["last", "--receipts", "lost.jsonl"], "cannot read lost.jsonl"),
        (["last", "--db", "a", "--server", "b"], "not both"),
        (["http://127.0.0.1:1/games/abc", "--db", "a"], "a link names a server"),
    ],
)
def test_bad_usage_is_explained(arguments, message):
    assert message in highcard("audit", *arguments, status=2).stderr


def test_receipts_come_from_a_file_or_a_folder_and_must_be_this_games(home):
    path = home / "receipts" / f"{GAME}.jsonl"
    path.parent.mkdir(parents=True)
    path.write_bytes(b"".join(map(note_line, whole_game().notes)))
    rewritten = Table().start().turn(ada=2).finish().archive()
    assert f"--receipts {path}" in highcard("audit", "-", stdin=rewritten).stderr
    for kept in (path, path.parent):
        done = highcard("audit", "-", "--receipts", kept, stdin=whole_game().archive())
        assert "26 plays sent and 27 receipts" in done.stdout
        highcard("audit", "-", "--receipts", kept, stdin=rewritten, status=1)
        done = highcard(
            "audit", "-", "--receipts", kept, stdin=whole_game("b" * 16).archive(), status=2
        )
        assert "holds no receipts" in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_all_carries_on_past_bad_games(db, jobs):
    ids = [f"{number:016b}".replace("0", "a").replace("1", "b") for number in range(300)]
    stored_in(db, *map(aborted_game, ids), Table("c" * 16).start())
    tamper(db, "UPDATE events SET body = x'ff' WHERE seq = 7 AND game = ?", ids[0])
    tamper(db, "DELETE FROM events WHERE game = ?", ids[128])
    tamper(db, "UPDATE games SET status = 'playing' WHERE game = ?", ids[299])
    lines = programs.highcard(
        "audit", "--all", "--db", db, "--jobs", jobs, status=1
    ).stdout.splitlines()
    assert [line.split()[1] for line in lines[:3]] == [ids[0], ids[128], ids[299]]
    assert lines[-1].startswith("The audit FAILED for 3 of 301 games")
    assert any(line.startswith("Not proved for 1 game: that the log is whole") for line in lines)


def test_all_checks_unlisted_games_and_names_them_only_when_they_fail(any_db):
    stored_in(any_db, whole_game(), whole_game("z" * 16, unlisted=True))

    def reports(key, status):
        done = highcard("audit", "--all", "--json", "--db", any_db, "--key", key, status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    passing = reports(SIGNER.public_key, 0)
    assert [report["game"] for report in passing] == [GAME, None]
    assert [check["name"] for check in passing[1]["checks"]] == [*CHECKS, "derived"]
    assert [report["game"] for report in reports(STRANGER.public_key, 1)] == [GAME, "z" * 16]
