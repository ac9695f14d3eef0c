import asyncio
import json

import pytest

from highcard.rulesets.highcard.review import split
from tests.ledger.support import delete_game, games, replayed, store
from tests.support import ROOT
from tests.support.in_process import highcard
from tests.support.wire import http

REVIEWS = ROOT / "tests" / "data" / "reviews"


@pytest.mark.parametrize("name", ["two-seats", "three-seats", "ten-seats-two-packs"])
def test_the_command_gives_the_known_figures_to_six_decimals(name):
    known = json.loads((REVIEWS / f"{name}.json").read_text())
    highcard(*known.pop("game_from").split()[1:])
    found = json.loads(highcard("review", "last", "--json").stdout)
    assert {field: found[field] for field in known} == known


def test_people_get_a_sentence_the_swings_and_the_hindsight_from_an_archive_too(tmp_path):
    highcard("run", "--players", "North,South", "--seed", 682)
    archive = highcard("export", "last").stdout
    text = highcard("review", "-", stdin=archive.encode()).stdout
    assert text == highcard("review", "last").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[0] == "The cards were worth 12 points more to North, and the play added 8."
    assert lines[2] == "Turn 4 swung 14 points to South: North 7H, South 9D."
    assert "North 164 171.7 -7.7 282" in lines
    forged = archive.replace('"scores":[164,144]', '"scores":[144,164]').encode()
    assert "fails its audit" in highcard("review", "-", stdin=forged, status=1).stderr


def test_a_deck_has_no_review():
    highcard("deck")
    assert "no play to review" in highcard("review", "last", status=2).stderr


async def test_a_server_refuses_it_until_the_game_ends_and_once_it_is_hidden(host, wire, db):
    server = await host()
    client = await wire(server)
    game = await client.create(bots=[{"strategy": "highest"}])
    seat = (await client.join(game, "Ada"))["seat"]
    path = f"/games/{game}/review.json"

    def command(*words, status=0):
        return asyncio.to_thread(highcard, *words, status=status)

    assert (await http(server.url, path))[0] == 409
    refused = await command("review", game, "--server", server.url, status=1)
    assert "has not ended" in refused.stderr
    await client.play_on(game, seat)
    status, _, body = await http(server.url, path)
    printed = await command("review", game, "--server", server.url, "--json")
    assert (status, json.loads(body)) == (200, json.loads(printed.stdout))
    assert (await http(server.url, f"/games/{'a' * 16}/review.json"))[0] == 404
    await command("admin", "hide", game, "--db", db)
    assert (await http(server.url, path))[0] == 410


async def test_a_game_that_ends_a_second_time_is_reviewed_afresh(host, db):
    (first,), url = games(1), (await host()).url
    for log in (first, replayed(first)):
        await asyncio.to_thread(delete_game, db, log.state.id)
        await asyncio.to_thread(store, db, [log])
        body = (await http(url, f"/games/{log.state.id}/review.json"))[2]
        assert tuple(json.loads(body)["deal"]) == split(log.state).deal
