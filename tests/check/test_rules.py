import random
import re

import pytest

from highcard.teaching import check_output
from tests.check import programs
from tests.support import ROOT

GOLDEN = ROOT / "tests" / "data" / "golden"
SEEDS = range(1, 21)


def rules(text, seed):
    finding = check_output(text, seed)
    assert (finding.verdict == "wrong") == bool(finding.faults)
    return [fault.rule for fault in finding.faults]


@pytest.mark.parametrize(
    "name",
    ["game-1", "game-28", "game-4294967295", "deck-1378954493", "deal-6-hands-1378956303"],
)
def test_what_highcard_prints_is_exact_with_its_seed_and_without(name):
    text = (GOLDEN / f"{name}.txt").read_text()
    seed = int(name.rpartition("-")[2])
    assert check_output(text, seed).verdict == "exact"
    assert check_output(text.rstrip("\n").replace("\n", "\r\n"), None).verdict == "exact"
    assert rules(text, seed - 1 or 2) == ["shuffle"]


@pytest.mark.parametrize(("mistake", "rule"), programs.GAME_MISTAKES.items())
def test_one_mistake_in_a_game_is_one_fault_on_the_first_line_that_differs(mistake, rule):
    shown = 0
    for seed in SEEDS:
        right, text = programs.game(seed), programs.game(seed, mistake)
        if text == right:
            continue
        shown += 1
        (fault,) = check_output(text, seed).faults
        assert fault.rule == rule, seed
        pairs = enumerate(zip(right.split("\n"), text.split("\n"), strict=False), 1)
        first = next(number for number, (ours, theirs) in pairs if ours != theirs)
        if mistake not in ("no result", "swap loses a card"):
            assert fault.line == first, seed
            number = re.match(r"(\d+)\)", text.split("\n")[first - 1])
            is_missing = mistake in ("skips printing a turn", "omits the shuffled deck")
            assert fault.turn == (int(number[1]) if number and not is_missing else None), seed
        assert fault.expected != fault.found
    assert shown > len(SEEDS) / 2


def test_a_wrong_shuffle_is_excused_and_the_play_is_still_checked():
    text = programs.game(5, "king beats ten")
    shuffle, winner = check_output(text, 6).faults
    assert "std::random_shuffle" in shuffle.message
    assert winner.rule == "winner"
    assert rules(text, None) == ["winner"]


def test_without_a_seed_the_shuffle_must_still_keep_every_card():
    assert check_output(programs.game(5, "other library"), None).verdict == "exact"
    assert rules(programs.game(5, "swap loses a card"), None) == ["shuffle"]


LAYOUTS = {
    "tabs": lambda text: re.sub(" +", "\t", text),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "no spaces between slots": lambda text: re.sub(r"([\]_]) +", r"\1", text),
    "padded points": lambda text: re.sub(r"\[(\d)\]", r"[ \1]", text),
    "a colon": lambda text: re.sub(r"(?m)^(\d+)\)", r"Turn \1:", text),
    "a dot": lambda text: re.sub(r"(?m)^(\d+)\)", r"\1.", text),
    "no punctuation": lambda text: re.sub(r"(?m)^(\d+)\)", r"\1", text),
    "brackets": lambda text: re.sub(r"(?m)^(\d+)\)", r"(\1)", text),
    "a seat a line": lambda text: text.replace(" - ", "\n   "),
    "rules between turns": lambda text: text.replace("\n\n", f"\n{'-' * 40}\n{'*' * 9}\n"),
    "a prompt": lambda text: re.sub(r"\n\n(\d+\))", r"\nPress Enter to go on... \1", text),
    "a session": lambda text: f"ada@lab3:~/proj4$ ./proj4\nSeed? 7\n{text}ada@lab3:~/proj4$ \n",
    "colours": lambda text: text.replace("North", "\x1b[1;31mNorth\x1b[0m"),
    "two-word names": lambda text: text.replace("North", "Player 1").replace("South", "Player 2"),
    "a wordy result": lambda text: re.sub(
        r"Winner (\w+) (\d+)", r"And the winner is...\n\1, with \2 points!", text
    ).replace("Tie ", "It is a tie: "),
    "a narrow console": lambda text: programs.wrapped(text, 80),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_layout_passes_and_hides_no_mistake(layout):
    change = LAYOUTS[layout]
    for seed in (7, 28):
        assert check_output(change(programs.game(seed)), seed).verdict == "layout"
    for mistake, rule in list(programs.GAME_MISTAKES.items())[len(layout) % 3 :: 3]:
        assert rules(change(programs.game(7, mistake)), 7) == [rule], mistake


@pytest.mark.parametrize(
    "names",
    [
        ("JD", "AS"),
        ("Ann", "Anna"),
        ("Tie", "Winner"),
        ("007", "R2-D2"),
        ("李", "Zoë"),
        ("a_b", "(1)"),
    ],
)
def test_names_are_only_names(names):
    text = programs.game(7, names=names)
    assert check_output(text, 7).verdict == check_output(text, 7, names).verdict == "exact"
    assert check_output(text, 7, ("North", "South")).verdict == "layout"
    assert rules(programs.game(7, "names the loser", names), 7) == ["result"]


@pytest.mark.parametrize(
    "claim",
    [
        "Winner South 164",
        "Winner North 144",
        "Winner North",
        "Winner North -164",
        "Winner 164",
        "Tie 164",
        "North loses, South wins 164",
        "North did not win 164",
        "Winner North 164\nWinner South 144",
    ],
)
def test_a_last_line_that_says_anything_else_is_wrong(claim):
    assert rules(programs.game(682).replace("Winner North 164", claim), 682) == ["result"]


def test_no_change_to_a_card_a_number_a_star_or_a_line_passes():
    chance = random.Random(1)
    swaps = {"*": [" "], "_____": ["2C[2]"], "  ": ["* "]}
    facts = r"\d+|[JQKA](?=[CDHS]\[)|[CDHS](?=\[)|\*|_____|(?<=th)  |\w+\[\d+\]"
    for seed in range(1, 301):
        text = programs.game(seed % 5 + 1)
        if seed % 4:
            found = chance.choice(list(re.finditer(facts, text)))
            others = swaps.get(found[0]) or [*"2789CDHSJQKA", "10", "15", "", "_____"]
            other = chance.choice([new for new in others if new != found[0]])
            if text[found.end()] == ")" and text[found.start() - 1] == "\n" and not other.isdigit():
                # A turn's number may be left out.
                continue
            text = text[: found.start()] + other + text[found.end() :]
        else:
            lines = [line for line in text.split("\n") if line]
            at = chance.randrange(len(lines) - 1)
            one, other = lines[at : at + 2]
            lines[at : at + 2] = chance.choice([[other], [one, one, other], [other, one]])
            text = "\n".join(lines)
        assert check_output(text, seed % 5 + 1).verdict == "wrong", text


def test_any_damage_gets_a_verdict():
    chance = random.Random(2)
    samples = [programs.game(3), programs.deck(3), programs.deal(3, 4)]
    scraps = [
        "\n",
        "\r",
        "\0",
        "(",
        ")",
        "[",
        "*",
        "_",
        "-",
        "9" * 5000,
        "\ufffd",
        "Hand = (",
        "%s",
    ]
    for _ in range(250):
        text = chance.choice(samples)
        for _ in range(chance.choice([1, 3, 30])):
            start = chance.randrange(len(text) + 1)
            end = start + chance.choice([0, 1, 10, 100, 3000])
            scrap = chance.choice([*scraps, "", text[start:end] * 2, chance.choice(samples)[:end]])
            text = text[:start] + scrap + text[end:]
        finding = check_output(text, chance.choice([None, 3]))
        assert (finding.verdict == "wrong") == bool(finding.faults)
        assert len({fault.rule for fault in finding.faults}) == len(finding.faults)
        assert all(1 <= fault.line <= len(text.splitlines()) for fault in finding.faults)


@pytest.mark.parametrize("width", [10_000, 80, 79, 37])
def test_deck_and_deal_are_read_however_a_console_wrapped_them(width):
    def faults(text, seed):
        return rules(programs.wrapped(text, width), seed)

    for seed in range(1, 11):
        hands = seed
        assert faults(programs.deck(seed), seed) == faults(programs.deal(seed, hands), seed) == []
        for mistake, rule in programs.DEALING_MISTAKES.items():
            assert faults(programs.deal(seed, hands, mistake), seed) == [rule], (mistake, seed)
            if seed < 3:
                assert faults(programs.deck(seed, mistake), seed) == [rule], (mistake, seed)
        for mistake, rule in programs.DEAL_MISTAKES.items():
            if 52 % hands:
                assert faults(programs.deal(seed, hands, mistake), seed) == [rule], (mistake, seed)


@pytest.mark.parametrize(
    "caption", ["Player #1\n", "Seat 1 holds: ", "Hand 1 (11 cards): ", "Ada: ", "1) "]
)
def test_hands_may_have_other_captions(caption):
    for mistake, broken in (("", []), ("in blocks", ["deal"])):
        text = re.sub(r"Hand = \( (.*) \)", rf"{caption}\1", programs.deal(4, 5, mistake))
        assert rules(text, 4) == broken


@pytest.mark.parametrize("caption", ["Row 1: ", "Cards 1-13: "])
def test_the_rows_of_a_deck_are_not_hands(caption):
    text = re.sub(r"((?:\w of \w+ / ?){13})", rf"{caption}\1\n", programs.deck(4))
    assert rules(text, 4) == []


RUNS = {
    "deck": programs.deck,
    "three": lambda seed, mistake="": programs.deal(seed, 3, mistake),
    "ten": lambda seed, mistake="": programs.deal(seed, 10, mistake),
    "game": programs.game,
}


@pytest.mark.parametrize(
    "kinds",
    [
        *("deck three", "three deck", "deck deck", "three ten", "ten ten"),
        *("deck three ten", "game game"),
    ],
)
@pytest.mark.parametrize("between", ["", "\n$ ./a.out\nHow many hands? 3\n"])
def test_runs_that_were_pasted_together_are_each_checked(kinds, between):
    runs = [RUNS[kind] for kind in kinds.split()]
    right = [run(7) for run in runs]
    assert check_output(between.join(right), 7).verdict == "layout"
    for at, run in enumerate(runs):
        for mistake in ("other library", "swap loses a card"):
            wrong = run(7, mistake)
            (fault,) = check_output(between.join([*right[:at], wrong, *right[at + 1 :]]), 7).faults
            (alone,) = check_output(wrong, 7).faults
            before = "".join(text + between for text in right[:at]).count("\n")
            assert (fault.message, fault.line) == (alone.message, before + alone.line)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_reversed_deck_is_named_and_the_library_is_not_blamed(when):
    text = programs.game(7, f"reverses {when} the shuffle")
    (fault,) = check_output(text, 7).faults
    assert f"reversed {when} the shuffle." in fault.message
    assert "C++" not in fault.message


def test_only_a_game_that_stops_with_the_deck_is_told_to_play_on():
    (fault,) = check_output(programs.game(7, "stops with the deck"), 7).faults
    assert "Play goes on when the deck is empty" in fault.message
    for turn in (2, 10):
        for kept in (0, 30, 75):
            text = programs.game(7)
            crashed = text[: text.index(f"\n{turn}) ") + kept] + "\nAborted\n"
            (fault,) = check_output(crashed, 7).faults
            assert fault.message.endswith(f'turn {turn} of 26. Its last line is "Aborted".')


def test_a_lost_card_is_named():
    head, _, tail = programs.deck(4).rpartition("7 of Hearts / ")
    (fault,) = check_output(head + tail, None).faults
    assert (fault.rule, fault.line, fault.found) == ("shuffle", 7, "Missing: 7 of Hearts")


def test_a_game_for_three_is_not_judged_by_the_rules_for_two():
    finding = check_output((GOLDEN / "game-7-three-seats-two-packs.txt").read_text(), None)
    assert finding.verdict == "unreadable"
    assert "3 players" in finding.message
