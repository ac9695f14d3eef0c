"""`export`, `audit` and `import` take a tournament as they take a game."""

import json

import pytest

from tests.ledger.support import get, hosted
from tests.support.forging import SIGNER
from tests.support.in_process import highcard
from tests.tournaments.holding import Held

HELD = Held(3)
OWN_LINES = b"".join(HELD.play_out(SIGNER).archive_lines())
GAMES = [log.archive() for log in HELD.games.values()]
EXPORT = OWN_LINES + b"".join(GAMES)
ID = HELD.state.id


@pytest.fixture
def stored(db):
    assert highcard("import", "-", "--db", db, stdin=EXPORT).stdout.count("imported") == 4
    return db


def test_an_export_is_audited_as_one_tournament_and_fails_without_a_game():
    lines = highcard("audit", "-", stdin=EXPORT).stdout.splitlines()
    assert lines[0].startswith(f"Tournament {ID}") and lines[0].endswith("3 games")
    assert lines[-1] == "The audit passed."
    report = json.loads(
        highcard("audit", "-", "--json", stdin=EXPORT[: -len(GAMES[2])], status=1).stdout
    )
    assert report["tournament"] == ID and "is missing" in report["failure"]
    assert "a tournament's archive" in highcard("replay", "-", stdin=EXPORT, status=2).stderr


def test_a_tournament_that_lacks_a_game_is_not_imported(db):
    highcard("import", "-", "--db", db, stdin=OWN_LINES + GAMES[0], status=1)
    assert not db.exists()


def test_a_database_and_its_server_give_the_same(stored):
    assert highcard("import", "-", "--db", stored, stdin=EXPORT).stdout.count("already") == 4
    with hosted(stored) as url:
        for at in (["--db", stored], ["--server", url]):
            assert highcard("export", ID[:6], *at).stdout.encode() == EXPORT
            assert highcard("audit", ID, *at).stdout.startswith(f"Tournament {ID}")
            assert "3 games (3 imported) and 1 tournament" in highcard("audit", "--all", *at).stdout
            assert highcard("export", "--all", *at).stdout.encode() == b"".join(GAMES) + OWN_LINES
            assert "there is no game" in highcard("audit", "q" * 16, *at, status=2).stderr
        assert highcard("export", f"<{url}/tournaments/{ID}>").stdout.encode() == EXPORT


def test_a_tournament_may_follow_its_games_in_a_file_of_many(db):
    everything = b"".join(GAMES) + OWN_LINES
    assert "passed: 3 games and 1 tournament" in highcard("audit", "-", stdin=everything).stdout
    highcard("import", "-", "--db", db, stdin=everything)
    assert highcard("export", ID, "--db", db).stdout.encode() == EXPORT


def test_a_tournament_with_a_hidden_game_is_left_out_so_that_the_export_passes(stored):
    highcard("admin", "hide", next(iter(HELD.games)), "--db", stored)
    done = highcard("export", "--all", "--db", stored)
    assert done.stdout.encode() == b"".join(GAMES[1:]) and "Left out: 1 tournament" in done.stderr


def test_an_export_with_a_hidden_game_says_what_it_lacks_and_passes_its_audit(stored, tmp_path):
    hidden = list(HELD.games)[1]
    highcard("admin", "hide", hidden, "--db", stored)
    with hosted(stored) as url:
        served = get(f"{url}/tournaments/{ID}/archive.jsonl")
        for at in (["--db", stored], ["--server", url]):
            done = highcard("export", ID, *at)
            assert "1 record that the operator withdrew (1 hidden)" in done.stderr
            assert "(1 hidden)" in highcard("export", "--all", *at).stderr
            assert done.stdout.encode() == served and GAMES[1] not in served
    for saved in (
        served,
        served.decode().replace("\n", "\r\n").encode("utf-16"),
        respelled(served),
    ):
        assert "1 withdrawn, and not seen" in highcard("audit", "-", stdin=saved).stdout
    assert highcard("import", "-", "--db", stored, stdin=served).stdout.count("already") == 3
    new = tmp_path / "new.db"
    done = highcard("import", "-", "--db", new, stdin=served)
    assert f"{ID} was left out: it lacks game {hidden}" in done.stderr
    assert "passed: 2 games (2 imported)," in highcard("audit", "--all", "--db", new).stdout
    assert highcard("import", "-", "--db", new, stdin=EXPORT).stdout.count("imported") == 2


def respelled(archive):
    lines = (dict(reversed(json.loads(line).items())) for line in archive.splitlines())
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def test_a_database_with_no_tournament_is_named_as_it_is(tmp_path):
    db = tmp_path / "card games.db"
    highcard("db", "upgrade", "--db", db)
    done = highcard("tournament", "show", "last", "--db", db, status=2)
    assert "card games.db lists no tournament" in done.stderr
