import os
import re
import subprocess
import sys
from datetime import date, datetime

import pytest

from highcard.errors import BadInput
from highcard.rulesets.formats import transcript
from highcard_clients import sdk
from highcard_clients.sdk import Client, Refusal, UnfairGame, Unreachable
from tests.support import ROOT, golden

NORTH_AND_SOUTH = [("highest", "North"), ("highest", "South")]


async def ended_game(client, **settings):
    table = await client.watch(await client.create(bots=NORTH_AND_SOUTH, pace=0, **settings))
    await table.ended()
    return table


async def test_a_watched_game_gives_its_events_transcript_archive_and_key(client):
    table = await client.watch(await client.create(bots=NORTH_AND_SOUTH, seed=682, pace=0))
    assert transcript([event async for event in table]) == golden("game-682")
    assert await client.transcript(table.id) == golden("game-682")
    last_line = (await client.archive(table.id)).splitlines()[-1].decode()
    assert f'"key":"{await client.key()}"' in last_line


async def test_a_game_is_found_by_id_prefix_link_or_last(client):
    ended = (await ended_game(client)).id
    newest = await client.create()
    for spelling in (ended, ended[:9], ended.upper(), client.address.link(ended), "last"):
        assert (await client.find(spelling)).id == ended
    assert (await client.find("last", last="created")).id == newest


async def test_a_prefix_of_two_games_names_both(client):
    by_initial = {}
    while (game := await client.create())[0] not in by_initial:
        by_initial[game[0]] = game
    with pytest.raises(BadInput, match=f"{game}, {by_initial[game[0]]}"):
        await client.find(game[0])


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda client, game: client.find("no such game"), "unknown_game"),
        (lambda client, game: client.watch("a" * 16), "unknown_game"),
        (lambda client, game: client.archive("a" * 16), "unknown_game"),
        (lambda client, game: client.archive(game), "not_finished"),
        (lambda client, game: client.transcript(game), "not_finished"),
        (lambda client, game: client.create(seats=11), "bad_request"),
        (lambda client, game: client.join(game, "two words"), "bad_request"),
    ],
)
async def test_a_refusal_carries_its_code(client, ask, code):
    with pytest.raises(Refusal) as refusal:
        await ask(client, await client.create())
    assert refusal.value.code == code


async def test_a_server_that_is_not_there_is_reported_at_once(closed_port):
    with pytest.raises(Unreachable, match=f"{closed_port}: connection refused"):
        async with Client(f"127.0.0.1:{closed_port}"):
            pass


async def test_a_changed_key_is_warned_of_once(serve, tmp_path, caplog):
    async def visit():
        async with Client(server.url) as client:
            return await client.key(), client.key_warning

    server = serve()
    old_key, warning = await visit()
    assert warning is None
    server.kill()
    server.flags = ("--key-file", tmp_path / "another.key")
    server.start()
    new_key, warning = await visit()
    assert f"changed from {old_key} to {new_key}" in warning
    assert warning in caplog.text
    assert await visit() == (new_key, None)


def test_the_example_bot_plays_a_game_and_is_the_one_in_the_manual(serve):
    example = ROOT / "examples" / "my_bot.py"
    environment = os.environ | {"HIGHCARD_SERVER": serve().url}
    printed = subprocess.check_output([sys.executable, example], env=environment, text=True)
    assert re.fullmatch(r"Thrifty \d+, counter \d+\n", printed)
    assert example.read_text() in (ROOT / "docs" / "bots.md").read_text()


def test_the_manual_lists_every_public_name():
    manual = (ROOT / "docs" / "bots.md").read_text()
    members = {name for kind in (sdk.Client, sdk.Seat) for name in dir(kind) if name[0] != "_"}
    assert [name for name in {*sdk.__all__, *members} if f"`{name}" not in manual] == []


async def test_games_are_listed_by_when_they_ended(client):
    first, second = [(await ended_game(client)).game for _ in range(2)]
    between = second.ending.at
    assert [game.id for game in (await client.games(until=between)).games] == [first.id]
    since = await client.games(since=datetime.fromisoformat(between), until=date(9999, 1, 1))
    assert [game.id for game in since.games] == [second.id]


async def test_an_ended_game_has_a_review_and_a_running_one_has_none(client):
    table = await ended_game(client, seed=682)
    review = await client.review(table.id)
    assert review.expected[-1] == review.scores == table.game.scores
    assert [round(a + b) for a, b in zip(review.deal, review.play, strict=True)] == [*review.scores]
    with pytest.raises(Refusal) as refusal:
        await client.review(await client.create())
    assert refusal.value.code == "not_finished"


async def test_a_seat_checks_that_its_game_is_in_the_ledger(relay, relayed):
    async def played():
        seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
        await seat.resign()
        await seat.ended()
        return seat

    honest = await played()
    assert (await honest.check_ledger()).status == "passed"
    its_proof = await relayed.connection.get(f"/games/{honest.id}/proof.tlog-proof")
    relay.rewrite_download = lambda path, body: its_proof if "proof" in path else body
    with pytest.raises(UnfairGame, match="not proved to be in the ledger"):
        await played()


async def test_the_last_tournament_is_never_that_of_another_server_on_this_machine(
    client, host, tmp_path
):
    ours = await client.tournaments.create("Here", unlisted=True)
    async with Client((await host(tmp_path / "other.db")).url) as elsewhere:
        await elsewhere.tournaments.create("There")
    assert await client.tournaments.find("last") == ours
