"""Resuming a seat with its receipts file as crashes and editors leave it."""

import pytest

from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import HighcardError, UnfairGame
from tests.support.clients import play_turns

SAVED_AS = {
    "torn": lambda data: data + b'{"type":"play","game":"',
    "cut in its last note": lambda data: data[:-20],
    "with no last newline": bytes.rstrip,
    "UTF-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "torn UTF-16": lambda data: data.decode().encode("utf-16")[:-7],
    "with a byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "ending in zeros": lambda data: data + bytes(100),
}


async def resumed_after(change, client, home):
    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    await play_turns(seat, highest, 3)
    await seat.close()
    path = home / "receipts" / f"{seat.id}.jsonl"
    path.write_bytes(change(path.read_bytes()))
    resumed = await client.join(seat.id, "Ada")
    await resumed.resign()
    return resumed, path


@pytest.mark.parametrize("form", SAVED_AS)
async def test_the_game_is_checked_against_the_earlier_notes(client, home, form):
    seat, path = await resumed_after(SAVED_AS[form], client, home)
    assert (await seat.ended()).status == "finished"
    assert '"turn":1,' in path.read_text()


async def test_the_earlier_notes_still_catch_a_server(relay, relayed, home):
    relay.rewrite = lambda sent: sent | {"entropy": "other"} if sent["op"] == "join" else sent
    seat, _ = await resumed_after(SAVED_AS["UTF-16"], relayed, home)
    with pytest.raises(UnfairGame, match="entropy"):
        await seat.ended()


async def test_a_server_is_not_accused_of_plays_whose_notes_were_lost(client, home):
    seat, _ = await resumed_after(lambda data: b"", client, home)
    assert (await seat.ended()).status == "finished"


async def test_a_file_that_holds_something_else_is_kept_and_named(client, home):
    seat, path = await resumed_after(lambda data: b'{"shopping":"milk"}\n' + data, client, home)
    with pytest.raises(HighcardError, match="cannot be checked"):
        await seat.ended()
    assert path.read_bytes().startswith(b'{"shopping"')
