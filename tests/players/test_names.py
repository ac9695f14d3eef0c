"""Claiming a name on a server, and what it keeps others from."""

import asyncio
import json
from urllib.parse import quote

import pytest

from tests.support import in_process
from tests.support.holders import Holder
from tests.support.programs import highcard
from tests.support.wire import eventually, http, token_of

A_WHOLE_GAME = "1\n" * 24 + "2\n3\n"


async def admin(*arguments, **options):
    return await asyncio.to_thread(in_process.highcard, "admin", *arguments, **options)


async def join(wire, game, name, holder=None):
    """Return the error's code, or None if the seat was given."""
    commitment = (await wire.ok("get", game=game))["table"]["commitment"]
    proof = {"entropy": holder.proof(game, commitment)} if holder else {}
    reply = await wire.ask("join", game=game, name=name, token=token_of(name), **proof)
    return reply.get("error", {}).get("code")


async def test_a_claim_is_safe_to_repeat_and_keeps_others_from_the_name(host, wire, any_db):
    client, ada, eve = await wire(await host(any_db)), Holder("Ada"), Holder("Eve")
    for _ in range(2):
        await client.ok("claim", **ada.claim_of())
    for claim, code in [
        (eve.claim_of("Ada"), "name_taken"),
        (eve.claim_of("ADA"), "name_taken"),
        (eve.claim_of("\u0410da"), "name_taken"),
        (ada.claim_of("Bea"), "key_in_use"),
        (eve.claim_of("Eve") | {"name": "Bea"}, "bad_request"),
        (eve.claim_of("two words"), "bad_request"),
        (eve.claim_of(".."), "bad_request"),
    ]:
        assert (await client.refused("claim", **claim))["code"] == code
    await client.ok("claim", **eve.claim_of())


async def test_only_its_holder_sits_under_a_claimed_name(host, wire):
    server, ada = await host(), Holder("Ada")
    client = await wire(server)
    await client.ok("claim", **ada.claim_of())
    game, other = await client.create(), await client.ok("create")
    copied = {"token": token_of("Eve"), "entropy": ada.proof(other["game"], other["commitment"])}

    assert await join(client, game, "Ada") == "name_taken"
    assert await join(client, game, "\u0410DA") == "name_taken"
    assert await join(client, game, "Ada", Holder("Ada")) == "name_taken"
    assert (await client.refused("join", game=game, name="Ada", **copied))["code"] == "name_taken"
    assert await join(client, game, "Bea", Holder("Bea")) == "name_not_claimed"
    assert await join(client, game, "Ada", ada) is None
    assert await join(await wire(server), game, "Bea") is None
    seated = (await client.ok("get", game=game))["table"]["players"]
    assert [player["verified"] for player in seated] == [True, False]


async def test_of_two_servers_that_get_one_claim_at_once_one_wins(host, wire, postgres):
    db = postgres.new_database()
    one, two = [await wire(await host(db)) for _ in range(2)]
    for number in range(10):
        name = f"Ada{number}"
        rival = name if number % 2 else name.upper()
        replies = await asyncio.gather(
            one.ask("claim", **Holder(name).claim_of()),
            two.ask("claim", **Holder(rival).claim_of()),
        )
        assert {reply.get("error", {}).get("code") for reply in replies} == {None, "name_taken"}


async def test_an_operator_releases_and_blocks_names_beside_a_running_server(host, wire, db):
    client, ada = await wire(await host()), Holder("Ada")
    await client.ok("claim", **ada.claim_of())
    await admin("release", "ada", "--db", db)
    assert "nobody has claimed" in (await admin("release", "Ada", "--db", db, status=2)).stderr
    assert await join(client, await client.create(), "Ada", ada) == "name_not_claimed"
    await client.ok("claim", **Holder("Ada").claim_of())

    await admin("block", "Rude", "--db", db)
    assert await join(client, await client.create(), "ru\u0501e") == "name_blocked"
    assert (await client.refused("claim", **Holder("RUDE").claim_of()))["code"] == "name_blocked"
    bots = [{"strategy": "random", "name": "Rude"}]
    assert (await client.refused("create", bots=bots))["code"] == "name_blocked"
    await admin("unblock", "rude", "--db", db)
    assert await join(client, await client.create(), "Rude") is None


async def test_claiming_a_strategys_name_takes_no_bot_away(host, wire):
    client = await wire(await host())
    await client.ok("claim", **Holder("counter").claim_of())
    await client.create(bots=[{"strategy": "counter"}])


async def test_claims_are_limited_in_all_and_by_address(host, wire):
    server = await host(options={"proxies": ["127.0.0.1"]}, claims=3, address_claims_per_hour=2)
    afar = await wire(server, additional_headers={"X-Forwarded-For": "203.0.113.1"})
    holders = [Holder(name) for name in ("Ada", "Bea", "Cy", "Di")]
    for holder in (holders[0], holders[1], holders[1]):
        await afar.ok("claim", **holder.claim_of())
    refusal = await afar.refused("claim", **holders[2].claim_of())
    assert (refusal["code"], "address_claims_per_hour" in refusal["message"]) == (
        "rate_limited",
        True,
    )
    near = await wire(server)
    await near.ok("claim", **holders[2].claim_of())
    assert (
        "the limit claims is 3" in (await near.refused("claim", **holders[3].claim_of()))["message"]
    )


async def test_a_full_disk_takes_no_claim(host, wire):
    client = await wire(await host(free_disk_bytes=2**53))
    assert (
        "free_disk_bytes" in (await client.refused("claim", **Holder("Ada").claim_of()))["message"]
    )


@pytest.mark.parametrize("name", ["<b>a/b?c#%41", "Zoë"])
async def test_a_profile_is_found_at_once_under_any_name(host, wire, name):
    from highcard_clients.cli.hosting.serving import WEB_FOLDER

    server = await host(options={"web_folder": WEB_FOLDER})
    await (await wire(server)).ok("claim", **Holder(name).claim_of())
    status, _, body = await http(server.url, f"/api/players/{quote(name, safe='')}")
    assert (status, json.loads(body)["name"], json.loads(body)["games"]) == (200, name, 0)
    status, _, page = await http(server.url, f"/players/{quote(name, safe='')}")
    assert (status, "<b>" in page) == (200, False)
    for path in ("/players/Nobody", "/api/players/Nobody", "/api/players/%00"):
        assert (await http(server.url, path))[0] == 404


async def test_a_name_moves_between_machines_and_meets_a_released_client(
    serve, start, release, tmp_path, monkeypatch
):
    url = serve().url
    highcard("name", "claim", "Ada", "--server", url)
    line = highcard("name", "export", "--server", url).stdout
    monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "laptop"))
    assert "has an owner" in highcard("name", "claim", "ada", "--server", url, status=1).stderr
    highcard("name", "import", stdin=line)

    ours = start("play", "--seats", 2, "--clock", 0, "--plain", "--server", url)
    ours.type(A_WHOLE_GAME)
    await ours.says("/games/")
    monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / "older"))
    bot = ("bot", "last", "--strategy", "lowest", "--server", url)
    highcard(*bot, program=release.program)
    receipts = ("--receipts", tmp_path / "older" / "receipts")
    highcard("audit", "--all", *receipts, "--server", url, program=release.program)
    await ours.exits()

    async def games():
        return len(json.loads((await http(url, "/api/players/Ada"))[2])["recent"])

    await eventually(games, 1)
