"""The reading commands against a real server, and beside it."""

import asyncio
import json
import re

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client
from tests.support import programs
from tests.support.forging import GAME, SIGNER, aborted_game, stored_in, tamper, whole_game
from tests.support.in_process import highcard


def test_a_server_gives_what_its_database_gives(serve, db):
    highcard("import", "-", "--db", db, stdin=whole_game().archive())
    url = serve().url
    for command in ("games", "games --json", "replay last", "log abc", f"export {GAME}"):
        here, there = (highcard(*command.split(), *at) for at in (["--db", db], ["--server", url]))
        assert there == here, command
    link = f"{url}/games/{GAME}?turn=25"
    assert f"imported, signed by {SIGNER.public_key}" in highcard("audit", link).stdout
    assert highcard("replay", link, "--step").stdout.startswith("25) ")
    for pasted in (f"{link}.", f"{link})", f"<{link}>"):
        assert highcard("replay", pasted, "--step").stdout.startswith("25) ")
    assert highcard("key", "--server", url).stdout == highcard("key").stdout
    assert "there is no game" in highcard("audit", "z" * 16, "--server", url, status=2).stderr


def test_a_played_game_agrees_with_its_receipts_and_a_running_one_stays_hidden(serve, db, home):
    url = serve().url

    async def play():
        async with Client(url) as client:
            ended, running = [await client.create(bots=["lowest"], clock=0) for _ in range(2)]
            await (await client.join(ended, "Ada")).play_with(highest)
            await (await client.join(running, "Ada")).play(0)
        return ended, running

    ended, running = asyncio.run(play())
    key = highcard("key", "--server", url).stdout
    evidence = ["--key", key, "--receipts", home / "receipts"]
    report = json.loads(highcard("audit", f"{url}/games/{ended}", "--json", *evidence).stdout)
    assert {check["status"] for check in report["checks"]} == {"passed"}
    assert report["checks"][-1]["name"] == "receipts" and report["unproven"] == []
    assert "passed so far" in highcard("audit", running, "--db", db, *evidence).stdout
    for at in (["--db", db], ["--server", url]):
        assert "has not ended" in highcard("export", running, *at, status=1).stderr
        dealt = highcard("log", running, *at, "--type", "card_dealt").stdout
        assert "is dealt a card" in dealt and not re.search(r"dealt \w+ into", dealt)
    assert "has not ended" in highcard("audit", running, "--server", url, status=1).stderr


def test_all_on_a_server_carries_on_past_a_game_that_it_cannot_send(serve, db):
    stored_in(db, aborted_game(), aborted_game("z" * 16))
    tamper(db, "DELETE FROM events WHERE seq = 4 AND game = ?", "z" * 16)
    lines = highcard("audit", "--all", "--server", serve().url, status=1).stdout.splitlines()
    assert lines[0].startswith(f"Game {'z' * 16} FAILED")
    assert lines[-1].startswith("The audit FAILED for 1 of 2 games")


def test_a_servers_new_key_is_warned_of(serve, home):
    server = serve()
    old = highcard("key", "--server", server.url).stdout.strip()
    server.kill()
    (home / "signing.key").unlink()
    done = programs.highcard("key", "--server", server.start().url)
    assert f"has changed from {old} to {done.stdout.strip()}" in done.stderr
