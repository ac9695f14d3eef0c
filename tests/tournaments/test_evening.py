"""Tables of four, and what happens in an evening, on a real server."""

import asyncio
import json
from itertools import combinations

import pytest

from highcard.errors import Refusal
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client
from highcard_clients.sdk.address import Address
from tests.support import programs
from tests.support.clients import until
from tests.support.wire import Wire, token_of
from tests.tournaments.test_commands import run

ONE_HAND = {"ruleset": "hearts", "options": {"hands": 1}, "pace": 0, "pause": 0}


def first(view):
    return list(view.choices[: view.count])


async def audited_log(url, cup, path):
    path.write_text((await run("export", cup, "--server", url)).stdout)
    await run("audit", path)
    return [json.loads(line) for line in path.read_text().splitlines()]


async def test_eight_play_hearts_and_the_export_audits(client, url, db, tmp_path, start):
    created = await run(
        *("tournament", "create", "--title", "Cup", "--ruleset", "hearts", "--option", "hands=1"),
        *("--seats", 4, "--format", "round-robin", "--pace", 0, "--pause", 0, "--server", url),
        *("--bot", "steady") * 3,
        *("--bot", "random") * 3,
    )
    cup = created.stdout.strip()
    with pytest.raises(Refusal, match="plays hearts"):
        await client.tournaments.enter(cup, "Old")
    ada = await client.tournaments.enter(cup, "Ada", ruleset="hearts")
    bot = start("bot", cup, "--name", "Dot", "--server", url)
    await until(ada, lambda: ada.view.entrants == 8)
    await client.tournaments.start(cup)
    view = await ada.play_with(first)
    await bot.exits()
    assert view.winners[0] in bot.stdout.splitlines()[-1]

    tables = [pairing.names for played in view.rounds for pairing in played.pairings]
    assert [len(names) for names in tables] == [4] * 6
    # Everyone has met everyone.
    assert len({pair for names in tables for pair in combinations(sorted(names), 2)}) == 28
    assert {(one.games, one.forfeits) for one in view.standings} == {(3, 0)}
    assert sum(one.points for one in view.standings) == 6 * 6
    assert (await client.tournaments.list()).tournaments == []
    listed = await run("tournament", "list", "--ruleset", "hearts", "--db", db)
    assert cup in listed.stdout

    path = tmp_path / "cup.jsonl"
    log = await audited_log(url, cup, path)
    assert log[0]["version"] == 2
    assert sum(event["type"] == "game_finished" for event in log) == 6


async def test_an_evening_is_all_in_the_log(client, other, url, tmp_path, monkeypatch):
    cups = client.tournaments
    cup = await cups.create("Cup", rounds=3, late_entry=True, bots=["steady"] * 2, **ONE_HAND)
    ada = await cups.enter(cup, "Ada", ruleset="hearts")
    dying, as_bea = await Wire.open(url), {"name": "Bea", "token": token_of("Bea")}
    await dying.ok("enter", tournament=cup, ruleset="hearts", **as_bea)
    await cups.start(cup)
    await until(ada, lambda: ada.game)
    await dying.ok("join", game=ada.game, ruleset="hearts", **as_bea)
    await dying.close()
    await run("tournament", "pause", cup, "--server", url)
    await run("tournament", "sit-out", cup, "--server", url)
    organisers = (await run("tournament", "key", cup, "--server", url)).stdout.strip()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("HIGHCARD_HOME", str(tmp_path / "elsewhere"))
        await run("tournament", "readmit", cup, "bea", "--server", url, status=1)
        link = (await run("tournament", "readmit", organisers, "bea")).stdout.strip()

    async with Client(url) as borrowed:
        assert await borrowed.tournaments.take_key(link) == "Bea"
        bea = await borrowed.tournaments.enter(cup, ruleset="hearts")
        playing = asyncio.gather(ada.play_with(first), bea.play_with(first))
        await until(bea, lambda: bea.view.rounds[0].pairings[0].points)
        assert (bea.view.paused, bea.view.round, bea.next_round_in) == (True, 1, None)
        cy = await other.tournaments.enter(cup, "Cy", ruleset="hearts")
        await run("tournament", "resume", cup, "--server", url)
        await until(ada, lambda: ada.view.round == 2)
        await run("tournament", "come-back", cup, "--name", "Ada", "--server", url)
        view, _ = await asyncio.gather(cy.play_with(first), playing)

    games = {one.name: one.games for one in view.standings}
    assert games == {"Ada": 2, "Bea": 3, "Cy": 2, "steady": 3, "steady-2": 3}
    assert not any(one.forfeits for one in view.standings)
    last = [name for pairing in view.rounds[-1].pairings for name in pairing.names]
    assert sum(name.startswith("house-") for name in last) == 3
    assert {event["type"] for event in await audited_log(url, cup, tmp_path / "cup.jsonl")} >= {
        *("tournament_paused", "tournament_resumed", "organiser_added"),
        *("entrant_sat_out", "entrant_returned", "entrant_readmitted"),
    }


async def test_a_house_bot_stands_in_for_a_no_show(client, url, tmp_path):
    cups = client.tournaments
    cup = await cups.create("Cup", rounds=1, wait=0.5, bots=["steady"], **ONE_HAND)
    absent = await cups.enter(cup, "Eve", ruleset="hearts")
    await cups.start(cup)
    view = await absent.ended()
    (pairing,) = view.rounds[0].pairings
    assert (pairing.forfeits, sum(pairing.scores) in (26, 78)) == (("Eve",), True)
    assert (view.winners, absent.standing.points) == (["steady"], 0)
    await audited_log(url, cup, tmp_path / "cup.jsonl")


async def test_a_device_that_comes_back_does_not_accuse_the_server_of_anothers_moves(client, url):
    cups = client.tournaments
    cup = await cups.create("Cup", rounds=1, bots=["random"])
    entry = await cups.enter(cup, "Ada")
    await cups.start(cup)
    game = (await anext(entry.games())).id
    await entry.close()
    borrowed = await Wire.open(url)
    key = Address.parse(await cups.key(cup, "Ada")).key
    await borrowed.ok("join", game=game, name="Ada", token=key)
    await borrowed.ok("play", game=game, turn=1, slot=1)
    await borrowed.close()
    view = await (await cups.enter(cup)).play_with(highest)
    assert view.rounds[0].pairings[0].scores


async def test_a_claimed_name_plays_on_from_a_device_that_lacks_its_key(
    client, url, tmp_path, monkeypatch
):
    await client.claim("Ada")
    cup = await client.tournaments.create("Cup", rounds=1, bots=["steady"], **ONE_HAND)
    await (await client.tournaments.enter(cup, "Ada", ruleset="hearts")).close()
    link = await client.tournaments.key(cup, "Ada")
    await client.tournaments.start(cup)
    monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "elsewhere"))
    await run("bot", link, "--name", "Ada")
    ada = next(one for one in (await client.tournaments.view(cup)).standings if not one.bot)
    assert (ada.forfeits, ada.readmitted, ada.verified) == (0, True, False)
    await audited_log(url, cup, tmp_path / "cup.jsonl")


async def test_only_the_latest_link_lets_an_entrant_back_in(client):
    cup = await client.tournaments.create("Cup")
    await client.tournaments.enter(cup, "Ada")
    old, new = [await client.tournaments.key(cup, "Ada") for _ in range(2)]
    with pytest.raises(Refusal, match="no longer works"):
        await client.tournaments.take_key(old)
    assert await client.tournaments.take_key(new) == "Ada"


async def test_the_release_passes_over_a_tournament_of_version_2(client, url, tmp_path, release):
    cups = client.tournaments
    cup = await cups.create("Cup", rounds=2, bots=["random"], pause=0)
    entry = await cups.enter(cup, "Ada")
    await cups.start(cup)
    await cups.pause(cup)
    await cups.resume(cup)
    await entry.play_with(highest)

    def released(*arguments):
        return asyncio.to_thread(programs.highcard, *arguments, program=release.program)

    mirror = tmp_path / "mirror.db"
    assert "audited 2 games" in (await released("mirror", url, "--db", mirror)).stdout
    assert "The audit passed" in (await released("audit", "--all", "--server", url)).stdout
    await run("mirror", url, "--db", mirror)
    await run("audit", cup, "--db", mirror)
