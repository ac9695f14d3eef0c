import csv
import json
import os

import pytest

from tests.check import programs
from tests.support import ROOT
from tests.support.in_process import highcard

OUTPUTS = ROOT / "tests" / "data" / "outputs"
STUDENTS = ROOT / "tests" / "data" / "student-outputs"


def verdicts(*arguments, **options):
    lines = highcard("check", "--json", *arguments, **options).stdout.splitlines()
    return {os.path.basename(each["file"]): each for each in map(json.loads, lines)}  # noqa: PTH119


def test_the_sample_outputs_get_their_verdicts():
    expected = json.loads((OUTPUTS / "expected.json").read_text())
    found = verdicts(OUTPUTS, "--seed", expected["seed"], status=1)
    for name, wanted in expected["files"].items():
        faults = [{"rule": each["rule"], "turn": each["turn"]} for each in found[name]["faults"]]
        assert found[name]["verdict"] == wanted["verdict"], name
        assert faults == ([wanted["first"]] if "first" in wanted else []), name


def test_a_student_is_told_the_line_the_rule_and_what_was_due(monkeypatch):
    monkeypatch.chdir(OUTPUTS)
    report = highcard("check", "diamonds-high.txt", "captions.txt", status=1).stdout
    words = " ".join(report.split())
    assert report.startswith("diamonds-high.txt: line 18 (turn 3): choice\n")
    assert "South should play 9H[9], but played 9D[9]." in words
    assert "diamonds-high.txt wrong choice, from line 18 (turn 3) captions.txt layout" in words
    assert "2 files: 1 layout, 1 wrong. The order of the shuffle was not checked" in words


def test_a_config_gives_the_seed_and_the_names_and_is_not_itself_graded(tmp_path):
    (tmp_path / "cardgame.txt").write_text("Ada Bea 9")
    (tmp_path / "same.txt").write_text(programs.game(9, names=("Ada", "Bea")), "utf-16")
    (tmp_path / "renamed.txt").write_bytes(programs.game(9, names=("Zoë", "Bea")).encode("cp1252"))
    found = verdicts(tmp_path, "--config", tmp_path / "cardgame.txt")
    assert {name: each["verdict"] for name, each in found.items()} == {
        "same.txt": "exact",
        "renamed.txt": "layout",
    }


def test_outputs_as_students_hand_them_in_get_their_verdicts():
    found = verdicts(STUDENTS, "--config", STUDENTS / "cardgame.txt", status=1)
    told = {
        name: [each["verdict"], *(f["rule"] for f in each["faults"])]
        for name, each in found.items()
    }
    assert told == {
        "crash-in-turn-10.txt": ["wrong", "turns"],
        "deck-then-deal.txt": ["layout"],
        "names-swapped.txt": ["wrong", "deal"],
        "numbered-hands.txt": ["layout"],
        "two-runs.txt": ["layout"],
    }
    assert found["crash-in-turn-10.txt"]["faults"][0]["message"] == (
        'The output stops in turn 10 of 26. Its last line is "Segmentation fault (core dumped)".'
    )
    assert "the other player won" in found["names-swapped.txt"]["faults"][0]["message"]
    seeded = verdicts(STUDENTS, "--seed", 5, status=1)
    assert seeded["deck-then-deal.txt"]["verdict"] == "layout"
    (other_seed,) = seeded["two-runs.txt"]["faults"]
    assert (other_seed["rule"], other_seed["line"]) == ("shuffle", 19)


@pytest.mark.parametrize("keeps_result", [True, False])
def test_a_game_that_never_ends_is_judged_from_its_first_mebibyte(keeps_result):
    game = programs.game(41)
    turns, _, _ = game.rpartition("\n\n")
    last = turns.rpartition("\n26")[2]
    endless = "".join(f"{turn}{last}\n" for turn in range(27, 30_000))
    text = (game if keeps_result else f"{turns}\n") + endless
    assert len(text) > 2_000_000
    (fault,) = verdicts("-", "--seed", 41, stdin=text.encode(), status=1)["-"]["faults"]
    assert (fault["rule"], fault["turn"]) == ("turns", 27)
    assert "The game ends with turn 26" in fault["message"]


def test_standard_input_is_read():
    assert verdicts("-", "--seed", 4, stdin=programs.deck(4).encode())["-"]["verdict"] == "exact"


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "good.txt").write_text(programs.game(1))
    (tmp_path / "endless.txt").write_text(programs.game(1) * 300)
    (tmp_path / "a.out").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").touch()
    os.mkfifo(tmp_path / "pipe")
    found = verdicts(tmp_path / "absent.txt", tmp_path, status=1)
    assert found.pop("good.txt")["verdict"] == "exact"
    causes = {
        "absent.txt": "No such file",
        "a.out": "no deck of cards like KD[10]",
        "empty.txt": "empty",
        "endless.txt": "limit of 1 MiB",
    }
    assert found.keys() == causes.keys()
    for name, cause in causes.items():
        assert found[name]["verdict"] == "unreadable"
        assert cause in found[name]["message"]


def test_a_students_text_stays_text_in_a_spreadsheet_and_a_terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = programs.game(7, "plays the lowest", names=("=1+1", "\x1b]0;x\x07"))
    (tmp_path / "=2+2\x1b.txt").write_text(text)
    printed = highcard("check", ".", "--csv", status=1).stdout
    (row,) = csv.DictReader(printed.removeprefix("\ufeff").splitlines())
    assert (row["file"], row["rule"], row["turn"]) == ("'=2+2\\x1b.txt", "choice", "1")
    assert row["message"].startswith("'=1+1 should play")
    assert "\x1b" not in highcard("check", ".", status=1).stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "there are no files in"),
        (("--json", "--csv"), "not both"),
        (("--seed", 1, "--config", "x"), "not both"),
        (("--config", "absent.txt"), "cannot read absent.txt"),
    ],
)
def test_bad_usage_is_named(flags, cause, tmp_path):
    assert cause in highcard("check", tmp_path, *flags, status=2).stderr
