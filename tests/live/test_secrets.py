import asyncio
import json
import re

import pytest

from highcard.streams.signing import Receipt, blind
from tests.support.stores import everything_in, stored_log
from tests.support.wire import TWO_BOTS, http, token_of

CARD = re.compile(r'"(?:10|[2-9AJQK])[CDHS]"')


def assert_nothing_hidden(client, log, seat=None):
    """Judge every frame against the stored log, by the table in the protocol's documentation."""
    for frame in client.frames:
        message = json.loads(frame)
        for event in message.pop("events", ()):
            own = event.get("seat", -1) == seat
            if event["type"] == "turn_resolved":
                del event["plays"]
            elif own and event["type"] in ("card_dealt", "card_played"):
                assert event.pop("card") == log.entries[event["seq"] - 1].event.card
            elif event["type"] == "card_played":
                assert "slot" not in event
            assert own or "entropy" not in event
            assert not CARD.search(json.dumps(event)), event
            assert "seed" not in event
        assert not CARD.search(json.dumps(message)), message
    everything = "".join(client.frames)
    assert not [entry for entry in log.entries if entry.hash.hex() in everything]
    assert "the-secret-token" not in everything


async def test_no_frame_to_a_seat_a_spectator_or_a_stranger_holds_a_secret(
    seated, server, wire, db
):
    game, ada, bob = await seated("Ada", "Bob", bots=[{"strategy": "highest"}], clock=600)
    early, late, stranger, resumed = [await wire(server) for _ in range(4)]
    await early.ok("watch", game=game)
    await early.ok("lobby")
    await asyncio.gather(ada.play_on(game, 0, last_turn=16), bob.play_on(game, 1, last_turn=16))
    await ada.ok("play", game=game, **ada.move(game, 0))
    await late.ok("watch", game=game)
    await resumed.join(game, "Bob")
    await stranger.refused("join", game=game, name="Ada", token=token_of("a-guess"))
    for client in (ada, early, stranger):
        await client.ok("get", game=game)
        await client.ok("list", player="Ada")
        assert (await client.refused("transcript", game=game))["code"] == "not_finished"
        for slot in range(3):
            await client.ask("play", game=game, turn=17, slot=slot)
    await early.event(game, "card_played", seat=0, turn=17)

    log = await stored_log(db, game)
    secret = (await everything_in(db))[0].secrets[1]
    for client, seat in {
        ada: 0,
        bob: 1,
        resumed: 1,
        early: None,
        late: None,
        stranger: None,
    }.items():
        assert_nothing_hidden(client, log, seat)
        assert secret not in "".join(client.frames)
    for page in ("transcript.txt", "archive.jsonl"):
        assert (await http(server.url, f"/games/{game}/{page}"))[0] == 409
    with pytest.raises(AssertionError):
        assert_nothing_hidden(ada, log, seat=1)


async def test_when_a_game_ends_a_repeated_watch_gives_all_of_it(seated, server, db):
    game, ada, bob = await seated("Ada", "Bob")
    await bob.ok("resign", game=game)
    await ada.event(game, "game_finished")
    ada.messages.clear()
    await ada.ok("watch", game=game)
    archive = (await stored_log(db, game)).archive().decode()
    assert ada.events(game) == [json.loads(line) for line in archive.splitlines()]
    assert (await http(server.url, f"/games/{game}/archive.jsonl"))[2] == archive


async def test_an_open_table_shows_its_spectators_every_card_but_not_its_seat(
    seated, server, wire, db
):
    game, ada = await seated("Ada", bots=TWO_BOTS[:1], seed=682)
    spectator = await wire(server)
    await spectator.ok("watch", game=game)
    assert len(spectator.events(game, "deck_shuffled")[0]["cards"]) == 52
    assert (await spectator.ok("transcript", game=game))["text"].startswith("KD[10]")
    assert_nothing_hidden(ada, await stored_log(db, game), seat=0)


async def test_each_turn_s_push_carries_a_receipt_for_the_blinded_head(seated, server, db):
    game, ada, bob = await seated("Ada", "Bob")
    await asyncio.gather(ada.play_on(game, 0), bob.play_on(game, 1))
    log = await stored_log(db, game)
    turns = [p for p in ada.pushes("events", game) if "turn_resolved" in json.dumps(p)]
    assert len(turns) == 26
    for push in turns:
        receipt = Receipt(**push["receipt"])
        head = log.entries[receipt.seq - 1].hash
        assert receipt.seq == push["events"][-1]["seq"]
        assert receipt.head == blind(log.state.ending.secret, receipt.seq, head)
        assert receipt.key == server.public_key
        assert receipt.is_signed(game)


async def test_a_token_is_stored_only_as_a_hash(seated, db):
    await seated("Ada", "Bob")
    assert len((await everything_in(db))[0].secrets) == 3
    assert not [path for path in db.parent.glob("games.db*") if b"the-secret" in path.read_bytes()]


async def test_an_unlisted_table_is_reached_only_by_its_whole_id(seated, server, wire):
    game, _ = await seated("Ada", seats=2, unlisted=True)
    stranger = await wire(server)
    for query in ({}, {"player": "Ada"}, {"prefix": game}, {"status": "waiting"}):
        assert (await stranger.ok("list", **query))["games"] == []
    assert (await stranger.ok("lobby"))["games"] == []
    assert "16" in (await stranger.refused("create", unlisted=True, request="1"))["message"]
    assert (await stranger.ok("get", game=game))["table"]["unlisted"]
