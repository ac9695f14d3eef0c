"""Release 0.2.0's programs against today's server, and today's against the released one."""

import doctest
import json
import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT, golden
from tests.support.programs import PROGRAM, highcard

# The deck runs out after turn 23, and then each slot can be played once more.
A_WHOLE_GAME = "1\n" * 24 + "2\n3\n"

EVERY_SDK_METHOD = """
import asyncio
from highcard_clients.sdk import Client, Refusal

async def main():
    async with Client() as one, Client() as two, Client() as fan:
        game = await one.create(clock=0)
        assert game in [table.id for table in await anext(fan.lobby())]
        await (await one.join(game, "Gone")).leave()
        ada, bea = await one.join(game, "Ada"), await two.join(game, "Bea")
        table = await fan.watch(game)
        first = lambda view: view.playable[0][0]
        played, _ = await asyncio.gather(ada.play_with(first), bea.play_with(first))
        assert (await table.ended()).scores == played.scores
        assert (await fan.find("last")).scores == played.scores
        assert [found.id for found in (await fan.games(player="ada")).games] == [game]
        assert (await fan.archive(game)).count(b"\\n") == len(table.events)
        assert (await fan.get(game)).signer == await fan.key()
        print(await fan.transcript(game), end="")

        again = await ada.rematch()
        assert await bea.rematch() == again
        ada, bea = await one.join(again, "Ada"), await two.join(again, "Bea")
        await bea.resign()
        assert (await ada.ended()).ending.winners == (ada.number,)
        try:
            await fan.get("a" * 16)
        except Refusal as refusal:
            print(refusal.code)

asyncio.run(main())
"""


@pytest.fixture(params=["released client", "released server"])
def pairing(request, release, serve):
    """A server of one version, and the Python and the `highcard` program of the other."""
    if request.param == "released client":
        return serve().url, release.python, release.program
    return serve(program=release.program).url, [sys.executable], PROGRAM


def run_script(python, script, url):
    environment = {**os.environ, "HIGHCARD_SERVER": url}
    done = subprocess.run([*python, "-c", script], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_commands_play_watch_list_replay_and_audit(pairing, tmp_path):
    url, _, program = pairing

    def command(*arguments, **options):
        return highcard(*arguments, "--server", url, program=program, **options)

    assert command("run", ROOT / "cardgame.txt").stdout == golden("game-682")
    played = command("play", "--bot", "counter", "--name", "Ada", "--plain", stdin=A_WHOLE_GAME)
    assert "passes its audit" in played.stderr
    result = played.stdout.splitlines()[-1]

    ours, seeded = map(json.loads, command("games", "--json").stdout.splitlines())
    assert command("replay", seeded["id"]).stdout == golden("game-682")
    assert command("watch", ours["id"], "--plain").stdout.splitlines()[-1] == result
    key = command("key").stdout.strip()
    receipts = tmp_path / "home" / "receipts"
    reports = command("audit", "--all", "--key", key, "--receipts", receipts, "--json").stdout
    assert [json.loads(line)["ok"] for line in reports.splitlines()] == [True, True]


def test_the_sdk_and_the_example_bot_play(pairing, release):
    url, python, _ = pairing
    example = release.text_of("examples/my_bot.py")
    assert re.fullmatch(r"Thrifty \d+, counter \d+\n", run_script(python, example, url))
    told = run_script(python, EVERY_SDK_METHOD, url)
    assert re.search(r"\n(Winner \w+|Tie) \d+\nunknown_game\n$", told)


def test_the_released_examples_of_cards_run_unchanged(release):
    page = release.text_of("docs/cards.md")
    examples = doctest.DocTestParser().get_doctest(page, {}, "cards.md", None, 0)
    assert tuple(doctest.DocTestRunner().run(examples)) == (0, page.count(">>> "))


def test_a_released_strategy_gets_the_same_results(release, tmp_path):
    example = re.search("```python\n(.*?)```", release.text_of("docs/strategies.md"), re.S)[1]
    (tmp_path / "mine.py").write_text(example)
    match = ["simulate", "--games", 20, "--bots", "mine.py:middling,random", "--seed", 1, "--json"]
    then, now = (
        json.loads(highcard(*match, "--db", db, program=program, cwd=tmp_path).stdout)
        for db, program in (("then.db", release.program), ("now.db", PROGRAM))
    )
    results = then.keys() - {"seconds", "games_per_second", "events_per_second"}
    assert {name: now[name] for name in results} == {name: then[name] for name in results}


def test_every_released_flag_is_still_taken(release):
    listing = """
import json, typer
from highcard_clients.cli.main import app
def flags(path, command):
    yield from (f"{path} {flag}" for p in command.params for flag in p.opts if flag[0] == "-")
    for name in getattr(command, "commands", {}):
        if inner := command.get_command(None, name):
            yield from flags(f"{path} {name}", inner)
print(json.dumps(list(flags("highcard", typer.main.get_command(app)))))
"""
    then, now = (
        json.loads(run_script(py, listing, "")) for py in (release.python, [sys.executable])
    )
    assert "highcard db backup --db" in then
    assert set(then) - set(now) == set()
