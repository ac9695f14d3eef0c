import json
import os
import re
import subprocess

import pytest

from tests.support import DATA, golden, programs
from tests.support.in_process import highcard

CONFIGS = DATA / "configs"
PLAIN = CONFIGS / "same" / "plain.txt"
THREE_SEATS = ("--players", "North,East,South", "--packs", 2, "--seed", 7)


def game_id(done):
    return re.search(r"^game (\w{16})$", done.stderr, re.MULTILINE)[1]


def stored(*flags):
    return [json.loads(line) for line in highcard("games", "--json", *flags).stdout.splitlines()]


def test_run_plays_the_folders_cardgame_txt_and_a_new_process_replays_it(tmp_path):
    (tmp_path / "cardgame.txt").write_bytes(PLAIN.read_bytes())
    done = programs.highcard("run", cwd=tmp_path)
    assert done.stdout == golden("game-682")
    assert programs.highcard("replay", game_id(done)).stdout == done.stdout
    highcard("audit", game_id(done))


def test_every_way_of_saving_the_file_gives_the_same_game():
    files = sorted(CONFIGS.glob("same/*"))
    assert {highcard("run", file).stdout for file in files} == {golden("game-682")}


@pytest.mark.parametrize("file", sorted(CONFIGS.glob("refused/*")), ids=lambda file: file.stem)
def test_a_refused_file_exits_with_2_and_stores_nothing(file, db):
    done = highcard("run", file, "--db", db, status=2)
    assert (done.stdout, db.exists()) == ("", False)
    assert str(file) in done.stderr


@pytest.mark.parametrize("seed", [1, 28, 4294967295])
def test_the_seed_flag_beats_the_files(seed):
    assert highcard("run", PLAIN, "--seed", seed).stdout == golden(f"game-{seed}")


def test_named_players_need_no_file():
    assert highcard("run", *THREE_SEATS).stdout == golden("game-7-three-seats-two-packs")


def test_each_shuffle_gives_its_own_game_and_is_recorded():
    shuffles = ["gcc", "msvc", "fair"]
    assert len({highcard("run", PLAIN, "--shuffle", name).stdout for name in shuffles}) == 3
    assert [game["shuffle"] for game in stored()] == shuffles[::-1]
    highcard("audit", "--all")


def test_without_a_seed_the_shuffle_is_fair_and_fresh():
    assert len({highcard("run", "--players", "A, B").stdout for _ in range(2)}) == 2
    assert {(game["shuffle"], game["seed"]) for game in stored()} == {("fair", None)}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "there is no file cardgame.txt"),
        (["."], "cannot read ."),
        ([PLAIN, "--players", "A,B"], "not both"),
        (["--players", "A"], "2 to 10 names"),
        (["--players", ",".join("ABCDEFGHIJK")], "2 to 10 names"),
        (["--players", "A,,B"], "a name has 1 to 32 characters"),
        (["--players", "A,B*"], "ends in *"),
        (["--players", "A,B", "--shuffle", "gcc"], "needs a seed"),
        ([PLAIN, "--shuffle", "riffle"], "riffle"),
        ([PLAIN, "--seed", "0"], "from 1 to 4294967295"),
        ([PLAIN, "--seed", "6_82"], "from 1 to 4294967295"),
        ([PLAIN, "--packs", "7"], "--packs"),
        ([PLAIN, "--pace", "1"], "give --server"),
    ],
)
def test_bad_usage_names_its_cause_and_stores_nothing(flags, cause, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in highcard("run", *flags, "--db", db, status=2).stderr
    assert not db.exists()


def test_a_file_over_64_kib_is_refused_unless_the_limit_is_raised(tmp_path):
    file = tmp_path / "large.txt"
    file.write_bytes(PLAIN.read_bytes().ljust(65_536))
    highcard("run", file)
    file.write_bytes(PLAIN.read_bytes().ljust(65_537))
    assert "limit of 64 KiB (--max-file-bytes)" in highcard("run", file, status=2).stderr
    highcard("run", file, "--max-file-bytes", 65_537)


def test_a_windows_1252_file_warns_and_prints_utf_8_in_any_locale(tmp_path):
    file = tmp_path / "old.txt"
    file.write_bytes("Zoë\r\nSouth\r\n682".encode("cp1252"))
    done = programs.highcard("run", file, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout == golden("game-682").replace("North", "Zoë")
    assert "Windows-1252" in done.stderr


def test_a_replaced_key_is_reported(home):
    assert "warning" not in highcard("run", PLAIN).stderr
    (home / "signing.key").unlink()
    assert "lost or replaced" in highcard("run", PLAIN).stderr


def test_a_reader_that_has_gone_causes_no_error_and_the_game_is_stored():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*programs.PROGRAM, "run", PLAIN]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, f"game {stored()[0]['id']}\n")


def test_a_server_plays_the_same_games_and_run_works_beside_it(serve, db, home):
    url = serve().url
    done = highcard("run", PLAIN, "--server", url)
    assert done.stdout == golden("game-682")
    assert f"{url}/games/{game_id(done)}" in done.stderr
    larger = highcard("run", *THREE_SEATS, "--server", url)
    assert larger.stdout == golden("game-7-three-seats-two-packs")
    beside = highcard("run", PLAIN, "--db", db)
    assert highcard("replay", game_id(beside), "--server", url).stdout == done.stdout
    assert not (home / "games.db").exists()


def test_a_server_that_is_not_there_is_a_failed_operation(closed_port):
    done = highcard("run", PLAIN, "--server", f"http://127.0.0.1:{closed_port}", status=1)
    assert str(closed_port) in done.stderr
