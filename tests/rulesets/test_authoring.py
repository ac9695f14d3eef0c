"""What an author meets: the tools, the tutorial, and a message at their own line."""

import re
import sys

import pytest

import highcard.rules
from highcard.errors import BadInput
from highcard.game.referee import RulesFailed
from highcard.rules import JOKER, card, pack
from highcard.system.ruleset_files import load_catalog, load_ruleset
from tests.support import ROOT
from tests.support.in_process import highcard as command
from tests.support.rulesets import CUT, Played, loaded, written

MANUAL = (ROOT / "docs" / "rulesets.md").read_text("utf-8")
LAID = """
    stock = table.pile("stock", pack()); hands = table.piles("hand"); table.shuffle(stock)
    table.deal(stock, hands, 3); open_ = table.pile("open", seen_by=EVERYONE)
"""
ASK = 'yield Ask(0, "go", ["on"])'


def laid(*lines):
    """Rules whose given lines start at line 9."""
    return LAID + "".join(f"    {line}\n" for line in lines)


def test_the_tutorial_is_the_example():
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    example = (ROOT / "examples" / "goofspiel.py").read_text()
    assert "".join(blocks).split() == example.split()


def test_the_manual_names_all_that_an_author_can_use():
    table = [name for name in vars(highcard.rules.Table) if not name.startswith("_")]
    names = [*highcard.rules.__all__, *table, *highcard.rules.View.__struct_fields__]
    assert [name for name in names if not re.search(rf"[`@ .]{name}\b", MANUAL)] == []


def test_packs_can_be_stripped_doubled_and_have_jokers():
    cards = pack(faces=[9, "A"], suits=["Hearts"], copies=2, jokers=1)
    assert cards == ["9H", "AH", "9H", "AH", JOKER]
    assert (card("10D").face, card("10D").suit, card("10D").rank) == ("10", "Diamonds", 10)


def test_an_answer_is_what_the_rules_offered(tmp_path):
    body = """
        number = yield Ask(0, "bid", range(3))
        seat, cards = yield [
            Ask(0, "whom", {table.names[1]: 1}), Ask(1, "two", pack(faces=[2], copies=2), count=2)
        ]
        table.say(repr([number, seat, [card.suit for card in cards]]))
    """
    game = Played(loaded(tmp_path, body)).play("2 Bo")
    assert game.move("2C 2C")[1].text == "[2, 1, ['Clubs', 'Clubs']]"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table.move(hands[1][0], hands[0], open_)", "the pile 'hand:0' does not hold"),
        ("table.move(stock[0], stock, open_)", "from the top only"),
        ("table.move('1S', stock, open_)", "'1S' is not a card"),
        ("table.move(hands[0][0], hands[0], hands)", "a pile is needed here, not a list"),
        ("table.deal(stock, hands, 30)", "cannot deal 30 from the pile 'stock' of 16 cards"),
        ("table.show(stock.top, open_)", "does not hold"),
        ("table.pile('stock')", "there is a pile 'stock' already"),
        ("table.pile('mine', seen_by=OWNER)", "if it has one"),
        ("open_.top", "is empty"),
        ("hands[0].pop()", "a pile cannot be changed"),
        ("hands[0][0].rank = 3", "cannot be changed"),
        ("table.score([1])", "the points of every seat"),
        ("table.score({0: 0.5})", "whole numbers"),
        ("table.say('a\\x1b[2Jb')", "one line of"),
        ("table.options.nope", "nope"),
        ("yield Ask(0, 'play', open_)", "seat 0 is offered no choice"),
        ("yield Ask(0, 'play', hands[0], count=4)", "cannot pick 4 of 3 choices"),
        ("yield Ask(2, 'play', hands[0])", "there is no seat 2"),
        ("yield Ask(0, 'play', 'draw')", "as a list"),
        ("yield [Ask(0, 'a', [1]), Ask(0, 'b', [1])]", "only one thing at a time"),
        ("hands[0][0].face == Ask(0, 'face', FACES)", "write `yield Ask("),
        ("table.move(Ask(0, 'play', hands[0]), hands[0], open_)", "write `yield Ask("),
        ("yield", "yield an Ask"),
        ("while True: table.say('again')", "1,000 events without asking anyone"),
        ("exec('while 1:\\n try:\\n  while 1: pass\\n except: pass')", "1,000,000 steps"),
    ],
)
def test_a_mistake_is_reported_at_the_authors_line(tmp_path, line, words):
    with pytest.raises(RulesFailed, match=r"mine\.py, line 9: ") as failure:
        Played(loaded(tmp_path, laid(line, ASK)))
    assert words in str(failure.value)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"declaration": "seats=11"}, "line 5: a table has 2 to 10 seats"),
        ({"declaration": "seats=2, options={'n': Option(3, 'N')}"}, "line 5: n cannot have the"),
        ({"declaration": "seats=2, lowest_win=True"}, "line 5: TypeError"),
        ({"name": "hearts"}, "two rulesets are called hearts"),
        ({"name": "any"}, "the name 'any' is taken"),
        ({"body": "pass"}, "line 5: the rules never ask anyone"),
        ({"body": "yield Ask(0,"}, "line 7: "),
        ({"after": "del rules"}, "declares no @ruleset"),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(tmp_path, parts, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        loaded(tmp_path, **{"body": ASK, **parts})


def test_a_file_loads_as_windows_saves_it(tmp_path):
    saved = tmp_path / "cut.py"
    saved.write_bytes(b"\xef\xbb\xbf" + CUT.read_bytes().replace(b"\n", b"\r\n"))
    assert Played(load_ruleset(str(saved))).play_out().status == "finished"


def test_an_installed_package_adds_its_game(tmp_path, monkeypatch):
    written(tmp_path, ASK, name="packaged")
    info = tmp_path / "games-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: games\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[highcard.rulesets]\nanything = packaged\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_catalog().named("packaged").sha256
    assert "packaged" in command("ruleset", "list").stdout
    del sys.modules["packaged"]


def test_a_new_file_works_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("ruleset", "new", "go-fish")
    assert "Go Fish (go-fish), for 2 to 5" in command("ruleset", "show", "go-fish.py").stdout
    assert "No mistake in 8 games" in command("ruleset", "test", "go-fish.py", "--games", 8).stdout
    for name in ("go-fish", "hearts", "../x", 'a"b'):
        command("ruleset", "new", name, status=2)
    assert [path.name for path in tmp_path.glob("*.py")] == ["go-fish.py"]


@pytest.mark.parametrize(
    "name", ["highcard", "hearts", "oh-hell", "crazy-eights", ROOT / "examples" / "goofspiel.py"]
)
def test_our_own_games_pass(name):
    command("ruleset", "test", name, "--games", 4 if name == "hearts" else 12)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["if 'AS' in hands[0]: raise KeyError(1)", ASK], "line 9: KeyError"),
        (["while True: yield Ask(0, 'go', ['on'])"], "line 9: the game has not ended"),
        (
            ["table.say(str(__import__('random').random()))", ASK],
            "replays differently at mine.py, line 9",
        ),
        (["table.say(' '.join(set(FACES)))", ASK], "replays differently at mine.py, line 9"),
        ([ASK, "table.note('Best', hands[0].top)", ASK], "given away at mine.py, line 10"),
        (["yield Ask(0, 'go', ['on'], f'They hold {hands[1]}')"], "given away at mine.py, line 9"),
        (
            ["hands[0]._cards.append(JOKER); table.move(JOKER, hands[0], open_)", "yield from ()"],
            "lost at mine.py, line 9",
        ),
    ],
)
def test_testing_finds_a_mistake_and_names_its_seed_and_line(tmp_path, monkeypatch, lines, words):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    file = written(tmp_path, laid(*lines))
    said = command("ruleset", "test", file, "--games", 200, status=1).stderr
    assert words in said
    seed = re.search(r"with seed (\d+)", said)[1]
    if "KeyError" in words:
        assert (
            words in command("ruleset", "test", file, "--seed", seed, "--games", 1, status=1).stderr
        )


def test_testing_lets_the_rules_speak_of_a_card_that_they_show(tmp_path):
    lines = ["table.say(f'The 2C leads, or {hands[0].top}')", "table.deal(hands[0], open_)", ASK]
    command("ruleset", "test", written(tmp_path, laid(*lines)), "--games", 5)
