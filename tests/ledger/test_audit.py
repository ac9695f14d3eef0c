"""An audit matches the ledger and the records one to one."""

import pytest

from highcard.game.receipts import CommitmentSeen, note_line
from highcard.system.keyfile import load_signer
from tests.ledger.support import delete_game, games, hosted, ids, replayed, store, tamper
from tests.support.in_process import highcard


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr("highcard_clients.sdk.source.LONGEST_LAG_SECONDS", 0)


@pytest.fixture(params=["database", "server"])
def audit_all(request, db):
    def audit(*flags, status=0):
        if request.param == "database":
            return highcard("audit", "--all", "--db", db, *flags, status=status).stdout
        with hosted(db) as url:
            return highcard("audit", "--all", "--server", url, *flags, status=status).stdout

    return audit


def saved(path, *command):
    path.write_text(highcard(*command).stdout, "utf-8")
    return path


def test_a_deleted_game_fails_by_name(db, audit_all):
    kept, deleted = ids(store(db, games(2)))
    delete_game(db, deleted)
    said = audit_all(status=1)
    assert f"game {deleted} is entry 1" in said and kept not in said


def test_a_game_whose_entry_was_removed_fails_by_name(db, audit_all):
    _, last = ids(store(db, games(2)))
    tamper(db, "DELETE FROM ledger_entries WHERE position = 1")
    assert f"game {last} is" in audit_all(status=1)


def test_a_game_that_was_swapped_for_a_flawless_one_fails(db, audit_all):
    [log] = store(db, games(1))
    delete_game(db, log.state.id)
    store(db, [replayed(log)])
    assert "not the one that" in audit_all(status=1)


def test_a_game_that_is_hidden_without_an_entry_fails(db, audit_all):
    [game] = ids(store(db, games(1)))
    highcard("admin", "hide", game, "--db", db)
    tamper(db, "DELETE FROM ledger_entries WHERE position = 1")
    assert f"game {game} is" in audit_all(status=1)


def test_withdrawals_pass_and_are_reported(db, audit_all, tmp_path):
    store(db, games(2))
    highcard("db", "prune", "--before", "2999-01-01", "--to", tmp_path / "pruned", "--db", db)
    hidden, *_ = ids(store(db, games(2) + games(4, unlisted=True)))
    highcard("admin", "hide", hidden, "--db", db)
    said = audit_all()
    assert "3 withdrawn (1 hidden, 2 pruned)" in said
    assert ("not seen: 4 unlisted" in said) == ("not seen" in said)


def test_a_remote_audit_says_how_many_it_has_not_seen(db):
    store(db, games(1) + games(2, unlisted=True))
    with hosted(db) as url:
        said = highcard("audit", "--all", "--server", url).stdout
    assert "not seen: 2 unlisted, and 0 withdrawn" in said


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (
            "UPDATE ledger_entries SET body = body || ' ' WHERE position = 1",
            "entry 1 does not match",
        ),
        ("UPDATE ledger_entries SET body = x'ff' WHERE position = 1", "entry 1 cannot be read"),
        ("UPDATE ledger_entries SET hashes = zeroblob(32) WHERE position = 0", "entry 0 does not"),
        ("UPDATE ledger_entries SET subject = 1 WHERE position = 2", "entry 2 is filed"),
        ("DELETE FROM ledger_entries WHERE position = 0", "entry 0 is missing"),
        ("DELETE FROM ledger", "no origin"),
        ("DELETE FROM seals", "an unlisted game is entry 2"),
    ],
)
def test_a_damaged_ledger_is_reported(db, damage, finding):
    store(db, games(2) + games(1, unlisted=True))
    tamper(db, damage)
    assert finding in highcard("audit", "--all", "--db", db, status=1).stdout


def test_a_kept_checkpoint_passes_until_a_restore_loses_what_it_covers(db, audit_all, tmp_path):
    store(db, games(1))
    early = saved(tmp_path / "early", "checkpoint", "--db", db)
    highcard("db", "backup", tmp_path / "backup.db", "--db", db)
    store(db, games(1))
    late = saved(tmp_path / "late", "checkpoint", "--db", db)
    assert "still holds the 1 entry" in audit_all("--checkpoint", early)
    (tmp_path / "backup.db").replace(db)
    store(db, games(2))
    assert "restored from a backup, and still holds" in audit_all("--checkpoint", early)
    assert "restored from a backup, and has lost" in audit_all("--checkpoint", late, status=1)
    early.write_text(early.read_text("utf-8").replace("\n1\n", "\n0\n"), "utf-8")
    assert "earlier checkpoint is damaged" in audit_all("--checkpoint", early, status=1)


def test_receipts_for_a_game_that_is_neither_entered_nor_running_fail(db, audit_all, tmp_path):
    [log], folder, key = store(db, games(1)), tmp_path / "receipts", load_signer().public_key
    folder.mkdir()

    def receive(game, key):
        note = CommitmentSeen(game, log.state.created.commitment, key)
        (folder / f"{game}.jsonl").write_bytes(note_line(note))

    receive(log.state.id, key)
    receive("b" * 16, "0" * 64)
    assert "1 game show other keys" in audit_all("--receipts", folder)
    receive("c" * 16, key)
    assert f"game {'c' * 16} has receipts" in audit_all("--receipts", folder, status=1)


def test_a_proof_is_checked_offline(db, tmp_path):
    game, other = store(db, games(1, unlisted=True) + games(1))
    archive, swapped = tmp_path / "game.jsonl", tmp_path / "swapped.jsonl"
    archive.write_bytes(game.archive())
    swapped.write_bytes(replayed(game).archive())
    with hosted(db) as url:
        proof = saved(tmp_path / "proof", "proof", f"{url}/games/{game.state.id}")
        assert "no game" in highcard("proof", "a" * 16, "--server", url, status=2).stderr
    assert proof.read_text("utf-8") == highcard("proof", game.state.id, "--db", db).stdout
    assert "entry 0 of 2" in highcard("audit", archive, "--proof", proof).stdout

    def failure(source, text):
        (tmp_path / "forged").write_text(text, "utf-8")
        return highcard("audit", source, "--proof", tmp_path / "forged", status=1).stdout

    text, new_key = proof.read_text("utf-8"), tmp_path / "new.key"
    assert "another game under this id" in failure(swapped, text)
    assert "does not lead to the root" in failure(archive, text.replace("index 0", "index 1"))
    assert "not this game's" in failure(
        archive, highcard("proof", other.state.id, "--db", db).stdout
    )
    resigned = highcard("proof", game.state.id, "--db", db, "--key-file", new_key).stdout
    assert "another key" in failure(archive, resigned)
    keys = ("--key", game.seal.key, "--key", load_signer(new_key).public_key)
    highcard("audit", archive, "--proof", tmp_path / "forged", *keys)
    assert "not a proof" in highcard("audit", archive, "--proof", archive, status=2).stderr
