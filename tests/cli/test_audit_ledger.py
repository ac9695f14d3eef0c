"""`audit` with a proof, a checkpoint, and the receipts of a game that is gone."""

import json

import pytest

from highcard.game.receipts import note_line
from tests.support.forging import GAME, aborted_game, tamper, whole_game
from tests.support.in_process import highcard

PLAYED = whole_game()


@pytest.fixture
def kept(db, tmp_path):
    """A database with two games, and what a player kept of the first."""
    highcard("import", "-", "--db", db, stdin=PLAYED.archive() + aborted_game("b" * 16).archive())
    files = {
        "proof": highcard("proof", GAME, "--db", db).stdout.encode(),
        "checkpoint": highcard("checkpoint", "--db", db).stdout.encode("utf-16"),
        "receipts": b"".join(map(note_line, PLAYED.notes)),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    return {name: [f"--{name}", tmp_path / name] for name in files}


def test_a_proof_is_checked_offline_and_only_fits_its_own_game(kept):
    keys = ["--key", highcard("key").stdout, "--key", PLAYED.log().seal.key]
    done = highcard("audit", "-", *kept["proof"], *keys, stdin=PLAYED.archive())
    assert "ledger      entry 0 of 2" in done.stdout
    for other in (aborted_game("b" * 16), aborted_game()):
        done = highcard("audit", "-", *kept["proof"], *keys, stdin=other.archive(), status=1)
        assert "FAILED   ledger" in done.stdout


def test_each_file_in_the_wrong_place_is_named(kept):
    proof, checkpoint, receipts = (flags[1] for flags in kept.values())
    for arguments, advice in [
        ([proof], "Give it with --proof"),
        ([checkpoint], "--checkpoint"),
        ([GAME, "--proof", checkpoint], "this is a checkpoint"),
        ([GAME, "--proof", receipts], "this is a receipts file"),
        ([GAME, "--receipts", proof], "this is a proof"),
        ([GAME, "--checkpoint", checkpoint], "goes with --all"),
    ]:
        assert advice in highcard("audit", *arguments, status=2).stderr


def test_a_game_that_was_deleted_whole_fails_all_in_text_and_in_json(kept, db):
    assert "ok       ledger" in highcard("audit", "--all", "--db", db, *kept["checkpoint"]).stdout
    for table in ("events", "seals", "secrets", "games", "player_games"):
        tamper(db, f"DELETE FROM {table} WHERE game = ?", GAME)
    text = highcard("audit", "--all", "--db", db, status=1).stdout
    assert GAME in text and text.splitlines()[-1].startswith("The audit FAILED for the ledger")
    lines = highcard("audit", "--all", "--json", "--db", db, status=1).stdout.splitlines()
    game, ledger = map(json.loads, lines)
    assert game["ok"] and not ledger["ok"] and GAME in ledger["failure"]


def test_a_new_ledger_without_the_game_is_caught_by_whatever_was_kept(kept, tmp_path, serve):
    db = tmp_path / "rebuilt.db"
    highcard("import", "-", "--db", db, stdin=aborted_game("b" * 16).archive())
    kept["receipts"] += ["--key", PLAYED.log().seal.key, "--key", highcard("key").stdout]
    for at in (["--db", db], ["--server", serve(db=db).url]):
        highcard("audit", "--all", *at)
        for flags in kept.values():
            assert "FAILED   ledger" in highcard("audit", "--all", *at, *flags, status=1).stdout
        for name in ("receipts", "proof"):
            done = highcard("audit", GAME, *at, *kept[name], status=1)
            assert f"game {GAME} is not there" in done.stdout
        highcard("audit", GAME, *at, status=2)


def test_a_game_that_was_openly_withdrawn_accuses_nobody(kept, db, serve):
    highcard("admin", "hide", GAME, "--db", db)
    for at in (["--db", db], ["--server", serve().url]):
        assert "hidden" in highcard("audit", GAME, *at, *kept["receipts"], status=2).stderr
        assert "1 hidden" in highcard("audit", "--all", *at, *kept["receipts"]).stdout
