import json
import sqlite3
from contextlib import closing

import pytest

from highcard_clients.cli import output
from tests.ledger.support import hosted, sql
from tests.support.forging import (
    GAME,
    SIGNER,
    STRANGER,
    Table,
    aborted_game,
    audited,
    resealed,
    stored_in,
    whole_game,
)
from tests.support.in_process import highcard


@pytest.fixture
def saved(tmp_path):
    def save(archive):
        path = tmp_path / f"{len(list(tmp_path.glob('*.jsonl')))}.jsonl"
        path.write_bytes(archive)
        return path

    return save


def ids_in(db):
    lines = highcard("games", "--json", "--db", db).stdout.splitlines()
    return [json.loads(line)["id"] for line in lines]


def test_an_archive_round_trips_exactly_even_through_powershell(any_db, saved):
    archive = Table().start("\x9b\u2028😀\0").finish().archive()
    highcard(
        "import", saved(archive.decode().replace("\n", "\r\n").encode("utf-16")), "--db", any_db
    )
    assert highcard("export", GAME, "--db", any_db).stdout.encode() == archive


def test_on_windows_an_export_is_ascii_which_no_code_page_spoils(db, monkeypatch):
    table = Table().start("😀\x7f").finish()
    stored_in(db, table)
    monkeypatch.setattr(output, "_IS_WINDOWS", True)
    written = highcard("export", GAME, "--db", db).stdout.encode()
    assert audited(written.decode("cp437").encode("utf-16")).log.archive() == table.archive()


def test_a_second_import_does_nothing(db, saved):
    path = saved(whole_game().archive())
    assert highcard("import", path, path, "--db", db).stdout.count("imported") == 1
    assert "already here" in highcard("import", path, "--db", db).stdout
    assert ids_in(db) == [GAME]


def test_a_game_that_was_played_here_stays_our_own(db, saved):
    stored_in(db, whole_game())
    highcard("import", saved(whole_game().archive()), "--db", db)
    assert "imported" not in highcard("games", "--db", db).stdout


def test_an_import_is_shown_everywhere_with_its_signer(db, saved):
    highcard("import", saved(whole_game().archive()), "--db", db)
    for command in ("games", "replay last", "log last", "export last", "audit last"):
        done = highcard(*command.split(), "--db", db)
        lines = (done.stdout + done.stderr).splitlines()
        assert any("imported" in line and SIGNER.public_key in line for line in lines), command
    assert "(1 imported)" in highcard("audit", "--all", "--db", db).stdout


def test_one_bad_archive_keeps_all_out(db, saved):
    good, whole = saved(aborted_game("b" * 16).archive()), whole_game().archive()
    cut = saved(b"".join(whole.splitlines(keepends=True)[:-1]))
    assert f"{cut} fails its audit" in highcard("import", good, cut, "--db", db, status=1).stderr
    highcard("import", good, saved(whole[:-9]), "--db", db, status=2)
    highcard("import", good, "--key", STRANGER.public_key, "--db", db, status=1)
    highcard("import", saved(whole), saved(aborted_game().archive()), "--db", db, status=1)
    assert not db.exists()


def test_a_database_that_fails_at_the_last_of_many_games_keeps_none_unless_it_is_served(db, saved):
    ids = [f"{number:016b}".replace("0", "a").replace("1", "b") for number in range(200)]
    highcard("db", "upgrade", "--db", db)
    with closing(sqlite3.connect(db)) as connection:
        connection.execute(
            f"CREATE TRIGGER broken BEFORE INSERT ON seals WHEN new.game = '{ids[-1]}' "
            "BEGIN SELECT json('full'); END"
        )
    many = saved(b"".join(aborted_game(one).archive() for one in ids))
    assert "the database failed" in highcard("import", many, "--db", db, status=1).stderr
    assert ids_in(db) == []

    # Beside a server, whose plays must not wait for it all, each small commit stands.
    with hosted(db):
        said = highcard("import", many, "--db", db, status=1).stderr
        assert "192 records had been stored; import again" in said
        sql(db, "DROP TRIGGER broken")
        assert highcard("import", many, "--db", db).stdout.count("is already here") == 192
    highcard("audit", "--all", "--db", db)


@pytest.mark.parametrize(
    "other",
    [aborted_game().archive(), resealed(whole_game().events(), STRANGER)],
    ids=["game", "seal"],
)
def test_a_different_game_with_the_same_id_is_never_stored(db, saved, other):
    stored_in(db, whole_game())
    new = saved(aborted_game("b" * 16).archive())
    assert "different game" in highcard("import", new, saved(other), "--db", db, status=1).stderr
    assert ids_in(db) == [GAME]
    assert highcard("export", GAME, "--db", db).stdout.encode() == whole_game().archive()


def test_a_running_game_has_no_archive(db):
    done = highcard("export", GAME, "--db", stored_in(db, Table().start()), status=1)
    assert "has not ended" in done.stderr and not done.stdout
