"""`export --all` and `stats`, and `audit` and `import` of many archives."""

import csv
import gzip
import io
import json
import shutil
import subprocess

import pytest

from highcard.game.commands import Abort, Join, Resign
from highcard.game.receipts import note_line
from tests.support import ROOT, programs
from tests.support.damaged import PROOF
from tests.support.forging import (
    GAME,
    Table,
    aborted_game,
    eventful_game,
    stored_in,
    tamper,
    whole_game,
)
from tests.support.in_process import highcard

NAMES = ["=1+1", 'a,"b";c', "'tis", "İpek"]


def on(day):
    return f"2026-01-0{day}T12:00:00.000000Z"


# In the order in which they are stored, which is neither that of their ids nor of their ends.
LISTED = [
    whole_game("z" * 16, at=on(3)),
    Table(GAME, at=on(1)).start(PROOF).turn().turn().run(Resign(1)),
    Table("m" * 16, at=on(2), seats=4).run(*map(Join, NAMES), Abort("enough")),
]
ARCHIVES = [table.archive() for table in LISTED]
EVERYTHING = b"".join(ARCHIVES)


@pytest.fixture
def filled(db):
    for table in [*LISTED, whole_game("u" * 16, unlisted=True), Table("r" * 16).start()]:
        stored_in(db, table)
    return db


def exported(*flags):
    return highcard("export", "--all", *flags).stdout.encode()


def rows(*flags):
    return list(csv.DictReader(io.StringIO(exported(*flags).decode("utf-8-sig"))))


def test_export_writes_the_ended_listed_games_in_the_ledgers_order(filled, serve):
    url = serve().url
    for at in (["--db", filled], ["--server", url]):
        assert exported(*at) == EVERYTHING
        assert exported(*at, "--player", "ipek") == ARCHIVES[2]
        assert exported(*at, "--since", "2026-01-02", "--until", on(3)) == ARCHIVES[2]
        assert exported(*at, "--since", "2026-01-03T13:00+01:00") == ARCHIVES[0]
        listed = highcard("games", "--json", "--until", "2026-01-02", *at).stdout
        assert [json.loads(line)["id"] for line in listed.splitlines()] == [GAME]
    assert highcard("stats", "--server", url) == highcard("stats", "--db", filled)
    highcard("admin", "hide", GAME, "--db", filled)
    assert exported("--db", filled) == exported("--server", url) == ARCHIVES[0] + ARCHIVES[2]


def test_a_database_of_the_first_release_is_exported_without_being_written_to(tmp_path):
    released = ROOT / "tests/data/released/format-1"
    db = shutil.copy(released / "games.db", tmp_path / "old.db")
    text = exported("--db", db)
    assert (released / "seeded.jsonl").read_bytes() in text
    ends = [json.loads(line)["at"] for line in text.splitlines() if b'"seal"' in line]
    assert len(ends) > 3 and ends == sorted(ends)
    assert db.read_bytes() == (released / "games.db").read_bytes()


def test_an_export_stops_at_a_damaged_game_and_names_it(filled):
    tamper(filled, "DELETE FROM events WHERE game = ?", GAME)
    assert GAME in highcard("export", "--all", "--db", filled, status=1).stderr


def test_the_table_of_games_has_a_row_for_each_seat(filled):
    seats = rows("--db", filled, "--format", "games.csv")
    assert [row["name"] for row in seats[4:]] == ["'=1+1", 'a,"b";c', "''tis", "İpek"]
    assert {row["result"] for row in seats[4:]} == {"aborted"}
    assert [int(row["score"]) for row in seats[:2]] == list(LISTED[0].game.scores)
    assert [
        (row["game"], row["verified"], row["result"], row["resigned"]) for row in seats[2:4]
    ] == [
        (GAME, "true", "win", "false"),
        (GAME, "false", "loss", "true"),
    ]


@pytest.mark.parametrize("name", ["x;=1+1;", 'x;"@A1"', ";-2+3;", "=1+1"])
@pytest.mark.parametrize("form", ["games.csv", "plays.csv"])
def test_no_cell_is_a_formula_whichever_the_separator(db, name, form):
    stored_in(db, Table().run(Join(name), Join("Bo")).turn().run(Resign(1)))
    text = exported("--db", db, "--format", form).decode("utf-8-sig")
    assert text.startswith('"ended_at","game"') and ',"Bo",' in text
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        active = [cell for cell in cells if cell.lstrip('"').startswith(tuple("=+-@"))]
        assert [cell for cell in active if not cell[1:].isdigit()] == []
    assert name in text.replace("'", "").replace('""', '"')


def test_duckdb_reads_both_tables_with_their_types_and_they_agree(filled, tmp_path):
    duckdb = pytest.importorskip("duckdb")
    for name in ("games.csv", "plays.csv"):
        (tmp_path / name).write_bytes(exported("--db", filled, "--format", name))
    games, plays = (duckdb.read_csv(str(tmp_path / name)) for name in ("games.csv", "plays.csv"))
    types = dict(zip(games.columns, map(str, games.types), strict=True))
    assert [types[name] for name in ("ended_at", "name", "score", "resigned")] == [
        "TIMESTAMP",
        "VARCHAR",
        "BIGINT",
        "BOOLEAN",
    ]
    assert len(plays) == 2 * 26 + 2 * 2
    summed = plays.aggregate("game, seat, sum(scored)").order("game, seat").fetchall()
    scores = games.filter("result <> 'aborted'").select("game, seat, score").order("game, seat")
    assert summed == scores.fetchall()


def test_stats_sums_up_players_margins_and_days(filled):
    stats = json.loads(highcard("stats", "--json", "--db", filled).stdout)
    ada, zoe = LISTED[0].game.scores
    assert (stats["games"], stats["finished"], stats["aborted"]) == (3, 2, 1)
    assert stats["days"] == {"2026-01-01": 1, "2026-01-02": 1, "2026-01-03": 1}
    assert {player["name"]: player["wins"] for player in stats["players"]} == {
        "Ada": 1 + (ada > zoe),
        "Zoë": int(zoe > ada),
    }
    assert (stats["margins"]["games"], stats["margins"]["median"]) == (1, abs(ada - zoe))
    assert stats["shuffles"] == {"decks": 3, "verdict": "too_few", "tests": []}
    assert "No ended game matches" in highcard("stats", "--player", "Eve", "--db", filled).stdout


def test_stats_catches_one_secret_used_again_and_again(db):
    class Stuck(type(LISTED[0].dealer)):
        def shuffled(self, created, *rest, **named):
            return super().shuffled(LISTED[0].game.created, *rest, **named)

    ids = [f"{number:016b}".replace("0", "a").replace("1", "b") for number in range(100)]
    stored_in(db, *(Table(one, Stuck("5e" * 32)).start().run(Resign(0)) for one in ids))
    assert "Shuffles: BIASED" in highcard("stats", "--db", db, status=1).stdout
    assert '"biased"' in highcard("stats", "--json", "--db", db, status=1).stdout


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "games/2026").mkdir(parents=True)
    (tmp_path / "games/one.jsonl").write_bytes(ARCHIVES[0].decode().encode("utf-16"))
    (tmp_path / "games/2026/many.jsonl.gz").write_bytes(gzip.compress(b"".join(ARCHIVES[1:])))
    (tmp_path / "games/notes.txt").write_text("not an archive")
    (tmp_path / "games/._one.jsonl").write_bytes(b"\0\5\x16\7")
    receipts = b"".join(map(note_line, LISTED[0].notes))
    (tmp_path / f"games/{LISTED[0].id}-receipts.jsonl").write_bytes(receipts)
    return tmp_path / "games"


def test_a_folder_is_audited_with_the_receipts_that_lie_in_it(folder):
    lines = highcard("audit", folder, "--receipts", folder).stdout.splitlines()
    assert lines[-1].startswith("The audit passed: 3 games")
    assert ["ok", "receipts", "1", "passed"] in map(str.split, lines)


def test_a_folder_and_a_pipe_import_every_game_once(folder, any_db):
    done = highcard("import", folder, "-", "--db", any_db, stdin=gzip.compress(EVERYTHING))
    assert done.stdout.count("imported") == 3
    assert sorted(exported("--db", any_db).splitlines()) == sorted(EVERYTHING.splitlines())


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_game_of_many_is_named_by_its_line_and_stops_no_other(tmp_path, jobs):
    path, first = tmp_path / "many.jsonl", ARCHIVES[0].count(b"\n") + 1
    path.write_bytes(
        ARCHIVES[0] + ARCHIVES[1].replace(b"Zo", b"Jo") + ARCHIVES[2] + ARCHIVES[0][:-9]
    )
    done = programs.highcard("audit", path, "--jobs", jobs, status=1)
    assert f"Game {GAME} FAILED ({path}, line {first}): event 3" in done.stdout
    assert "FAILED for 1 of 3 games" in done.stdout and "1 archive could not" in done.stdout
    assert f"line {EVERYTHING.count(bytes([10])) + first - 1} is cut short" in done.stderr


def test_what_cannot_be_read_among_good_games_is_bad_input(tmp_path, db):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(EVERYTHING)[:-40])
    (tmp_path / "empty").mkdir()
    for name, cause in [("cut.gz", "cut short"), ("empty", "no archives"), ("x.gz", "No such")]:
        done = highcard("audit", "-", tmp_path / name, stdin=ARCHIVES[0], status=2)
        assert cause in done.stderr and "The audit is incomplete" in done.stdout
        highcard("import", "-", tmp_path / name, "--db", db, stdin=ARCHIVES[0], status=2)
    assert not db.exists()


def test_the_size_limit_is_for_each_game_and_stops_a_gzip_bomb():
    limit = ["--max-archive-bytes", len(ARCHIVES[0])]
    assert len(highcard("audit", "-", "--json", *limit, stdin=EVERYTHING).stdout.splitlines()) == 3
    bomb = gzip.compress(ARCHIVES[1] + b" " * 2**22)
    assert "larger than the limit" in highcard("audit", "-", *limit, stdin=bomb, status=2).stderr


def test_one_game_is_replayed_from_a_gz_file_and_many_are_refused():
    assert highcard("replay", "-", stdin=gzip.compress(ARCHIVES[2])).stdout.endswith("enough\n")
    assert "more than one game" in highcard("replay", "-", stdin=EVERYTHING, status=2).stderr


def test_import_brings_pruned_games_back_as_they_were(filled, tmp_path):
    before, pruned = highcard("games", "--db", filled).stdout, tmp_path / "pruned.jsonl"
    highcard("db", "prune", "--before", "2026-01-04", "--to", pruned, "--db", filled)
    assert ARCHIVES[0] not in exported("--db", filled)
    other = highcard(
        "import", "-", "--db", filled, stdin=eventful_game("z" * 16).archive(), status=1
    )
    assert "a different game" in other.stderr
    highcard("import", pruned, "--db", filled)
    assert exported("--db", filled) == EVERYTHING
    assert highcard("games", "--db", filled).stdout == before
    highcard("audit", "--all", "--db", filled)


def test_a_pipe_that_the_shell_names_is_read_once_and_stored(db):
    command = '"$@" import <(cat) --db "$0"'
    if not shutil.which("bash"):
        pytest.skip("bash is not on PATH")
    archive = aborted_game().archive()
    subprocess.run(["bash", "-c", command, db, *programs.PROGRAM], input=archive, check=True)
    assert exported("--db", db) == archive
