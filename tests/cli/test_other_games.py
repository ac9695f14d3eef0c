"""`bot`, `play --plain`, `watch` and `replay`, for rulesets other than the classic game."""

import re
import shlex

import pytest

from highcard.engine.view import random
from highcard.system.ruleset_files import load_catalog
from highcard_clients.cli.tables.plain_play import words_chosen
from highcard_clients.sdk import Client, address
from tests.support import in_process, programs
from tests.support.clients import eventually
from tests.support.rulesets import CUT, Played


@pytest.fixture
async def cut_url(host):
    return (await host(options={"rulesets": load_catalog([CUT])})).url


def suggested(label, stderr):
    return shlex.split(re.search(f"{label}: highcard (.*)", stderr)[1])


async def test_a_bot_plays_a_game_that_only_the_server_knows(cut_url, start):
    by_name = start("bot", "--ruleset", "cut", "--server", cut_url)
    by_file = start("bot", "--ruleset", CUT, "--server", cut_url)
    for bot in (by_name, by_file):
        assert re.search(r"\nWinner random\S* 1\n$", await bot.exits())
        assert "passes its audit" in bot.stderr
    assert "The rules were not checked" in by_name.stderr
    assert "not checked" not in by_file.stderr
    assert suggested("To audit it", by_file.stderr)[2:] == ["--ruleset", str(CUT)]
    replayed = await start(*suggested("To replay it", by_name.stderr)).exits()
    assert replayed.splitlines()[-1] == by_name.stdout.splitlines()[-1]


async def test_a_bot_takes_the_tables_ruleset_but_a_function_does_not(url, client, start, tmp_path):
    game = await client.create(ruleset="oh-hell", options={"cards": 1}, bots=["random"] * 2)
    (source := tmp_path / "mine.py").write_text("def first(view): return view.choices[0]")
    own = ("bot", "last", "--strategy", f"{source}:first", "--server", url)
    refused = start(*own)
    await refused.exits(1)
    assert "add --ruleset oh-hell" in refused.stderr
    assert len((await client.get(game)).players) == 2

    bots = [start(*own, "--ruleset", "oh-hell"), start("bot", game[:6], "--server", url)]
    watcher = start("watch", "last", "--server", url)
    assert len({(await one.exits()).splitlines()[-1] for one in (*bots, watcher)}) == 1
    assert {"first", "steady"} < {player.name for player in (await client.get(game)).players}


async def test_a_bot_that_stays_keeps_one_seat_free_at_a_table_of_four(url, client, start):
    flags = ("--ruleset", "hearts", "--option", "hands=1", "--server", url)
    bot = start("bot", "--stay", *flags)
    await bot.says("is waiting at")
    seat = await client.join(re.search(r"/games/(\w+)", bot.stderr)[1], "Ada", ruleset="hearts")
    await seat.play_with(random)
    await eventually(lambda: f"{seat.id} steady, Ada, steady-1, steady-2: " in bot.stdout)


def test_a_file_is_played_with_no_server_and_never_resumed_without_its_rules(db):
    flags = ("--ruleset", CUT, "--name", "Ada", "--db", db)
    stopped = programs.highcard("play", *flags, stdin="table\nAS\n", status=2)
    assert re.search(r"Your hand \w+ \w+\.\nTurn 1\. Play: 1 is \w+, 2 is \w+\.", stopped.stderr)
    assert "random, 0 points: hand of 2 cards" in stopped.stderr
    assert "Type 1 of the choices" in stopped.stderr
    resume = suggested("To resume", stopped.stderr)
    without = programs.highcard(*resume[:2], "--db", db, status=2)
    assert "add --ruleset and its file" in without.stderr
    assert "passes its audit" in programs.highcard(*resume, stdin="2\n").stderr


async def test_a_host_fills_a_table_and_hears_every_move(url, start):
    flags = ("--ruleset", "hearts", "--seats", "4", "--name", "Ada", "--server", url)
    ada = start("play", "--plain", *flags, terminal=True)
    await ada.says("type fill")
    ada.type("fill\n")
    await ada.says("Pass three cards left: 1 is ")
    ada.type("rules\n1 2\n1 2 3\n")
    await ada.says("Play a card: 1 is ")
    assert "The two of clubs leads" in ada.stderr and "Type 3 of the choices" in ada.stderr
    ada.type("1\n")
    await eventually(lambda: "takes the trick" in ada.stdout)
    assert len(re.findall(r"hand to the trick: \w+\.|Ada \(play\)", ada.stdout)) >= 4


@pytest.mark.parametrize(
    ("answer", "choices", "count", "chosen"),
    [
        ("1", "0 1 2", 1, ["1"]),
        ("3", "0 1 2", 1, None),
        ("draw", "8C draw", 1, ["draw"]),
        ("2", "8C draw", 1, ["draw"]),
        ("qs, 3", "QS QS JK", 2, ["QS", "JK"]),
        ("qs qs", "QS QS JK", 2, ["QS", "QS"]),
        ("jk jk", "QS QS JK", 2, None),
    ],
)
def test_a_choice_is_typed_as_it_is_spelt_or_by_its_number(answer, choices, count, chosen):
    assert words_chosen(answer, choices.split(), count) == chosen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play --ruleset hearts --seats 3", "Hearts is for 4 players, not 3"),
        ("play --ruleset hearts --bot counter", "name one of random, steady"),
        ("play --ruleset hearts --option target=0", "target must be from 1 to 300"),
        ("play --option target=5", "need a new table"),
        ("bot --ruleset snap", "the server has no ruleset 'snap'"),
        ("bot last --option target=5", "takes no GAME"),
    ],
)
async def test_a_table_that_cannot_be_is_refused(url, start, arguments, cause):
    refused = start(*arguments.split(), "--server", url)
    await refused.exits(2)
    assert cause in refused.stderr
    async with Client(url) as client:
        assert (await client.games(ruleset="any")).games == []


def test_a_name_that_only_a_server_could_know_needs_a_server(monkeypatch, closed_port):
    monkeypatch.setattr(address, "DEFAULT_SERVER", f"127.0.0.1:{closed_port}")
    assert "highcard serve" in in_process.highcard("bot", "--ruleset", "cut", status=1).stderr
    assert "Winner" in in_process.highcard("bot", "--ruleset", CUT).stdout


def test_a_replay_shows_any_turn_and_steps_by_turns(tmp_path):
    game = Played("oh-hell", seats=3, cards=1).play_out()
    (archive := tmp_path / "game.jsonl").write_bytes(game.archive())
    whole = in_process.highcard("replay", archive).stdout
    dealt = in_process.highcard("replay", archive, "--turn", 0).stdout
    assert re.match(r"After the deal:\nOn the table: stock of 48 cards; trumps \w+;", dealt)
    bid = in_process.highcard("replay", archive, "--turn", 1).stdout
    assert bid.startswith("1) Ada (bid): ")
    assert re.search(r"\nAda, 0 points: hand \w+; Bid: \d\n", bid)
    assert "Winner" in in_process.highcard("replay", archive, "--turn", 6).stdout
    assert (
        "has played 6 turns" in in_process.highcard("replay", archive, "--turn", 7, status=2).stderr
    )
    assert in_process.highcard("replay", archive, "--step").stdout == whole
    one = in_process.highcard("replay", archive, "--step", "--turn", 1, stdin=b"q\n").stdout
    assert one == bid.split("\n\n")[0] + "\n"


async def test_two_who_play_anyone_meet(url, start):
    flags = ("--plain", "--anyone", "--ruleset", "hearts", "--server", url)
    ada, bob = (start("play", *flags, "--name", name, terminal=True) for name in ("Ada", "Bob"))
    for player in (ada, bob):
        await player.says("Waiting for 2 more players")


async def test_a_tournaments_links_are_for_phones_and_play_enters(url, start, monkeypatch):
    monkeypatch.setattr("highcard.live.http.sharing.network_url", lambda *_: "http://club.test:81")
    flags = ("--title", "Cup", "--ruleset", "hearts", "--server", url)
    for words in (("create", *flags), ("key", "last", "--server", url)):
        command = start("tournament", *words)
        await command.says("http://club.test:81/tournaments/")
    async with Client(url) as client:
        cup = await client.tournaments.find("last")
    await start("play", cup, "--name", "Ada", "--server", url).says("Ada has entered Cup")
