import asyncio

import pytest

from highcard.game.lookalike import look_alike
from highcard.live.app import running_server
from tests.support.stores import assert_audits_clean, stored_log
from tests.support.wire import token_of


async def test_people_and_bots_play_a_game_to_its_end(seated, db):
    game, ada, bob = await seated("Ada", "Bob", bots=[{"strategy": "counter"}], packs=2)
    await asyncio.gather(ada.play_on(game, 0), bob.play_on(game, 1))
    assert [event["seq"] for event in ada.events(game)] == list(range(1, len(bob.events(game)) + 1))
    assert len(ada.events(game, "turn_resolved")) == 104 // 3
    await assert_audits_clean(db)


async def test_ten_clients_race_for_the_last_seat_and_one_gets_it(seated, server, wire):
    game, _ = await seated("Ada", seats=2)
    rivals = {f"Rival{letter}": await wire(server) for letter in "ABCDEFGHJK"}
    replies = await asyncio.gather(
        *(r.ask("join", game=game, name=name, token=token_of(name)) for name, r in rivals.items())
    )
    assert [reply["seat"] for reply in replies if reply["ok"]] == [1]
    assert {reply["error"]["code"] for reply in replies if not reply["ok"]} == {"table_full"}


async def test_a_token_whose_player_left_does_not_open_the_seat_s_next_holder(seated, server, wire):
    game, ada = await seated("Ada", seats=2)
    await ada.ok("leave", game=game)
    for name in ("Bob", "Cy"):
        await (await wire(server)).join(game, name, entropy=f"entropy-from-{name}")
    error = await ada.refused("join", game=game, name="Ada", token=token_of("Ada"))
    assert error["code"] == "table_full"
    assert (await ada.refused("play", game=game, turn=1, slot=0))["code"] == "not_seated"
    assert "card" not in await ada.event(game, "card_dealt", seat=0)
    assert "entropy-from-Bob" not in "".join(ada.frames)


async def test_all_seats_play_at_the_same_instant_and_each_gets_its_reply(seated, db):
    game, *people = await seated(*(f"Seat{letter}" for letter in "ABCDEFGHJK"))
    replies = await asyncio.gather(*(p.ok("play", game=game, turn=1, slot=0) for p in people))
    entries = (await stored_log(db, game)).entries
    assert [entries[reply["seq"] - 1].event.seat for reply in replies] == list(range(10))
    await people[0].event(game, "turn_resolved", turn=1)


async def test_a_create_join_or_play_sent_again_adds_no_event(any_db, wire):
    async def send_all(server):
        ada = await wire(server)
        created = await ada.ok("create", bots=[{"strategy": "random"}], request="only-once")
        joined = await ada.join(created["game"], "Ada", commitment=created["commitment"])
        played = await ada.ok("play", game=created["game"], turn=1, slot=2)
        log = await stored_log(any_db, created["game"])
        return created, joined["seat"], played, log.entries

    async with running_server(any_db) as server:
        first = await send_all(server)
        assert await send_all(server) == first
    async with running_server(any_db) as restarted:
        assert await send_all(restarted) == first


async def test_a_play_can_be_repeated_after_the_end_but_not_changed(seated, server, wire):
    game, ada = await seated("Ada", bots=[{"strategy": "lowest"}])
    first = await ada.ok("play", game=game, turn=1, slot=1)
    await ada.event(game, "turn_resolved")
    await ada.play_on(game, 0)
    await ada.close()
    again = await wire(server)
    await again.join(game, "Ada")
    assert (await again.ok("play", game=game, turn=1, slot=1))["seq"] == first["seq"]
    assert (await again.refused("play", game=game, turn=1, slot=0))["code"] == "already_played"


async def test_a_new_connection_takes_the_seat_and_outlives_the_old_one(seated, server, wire):
    game, old, bob = await seated("Ada", "Bob")
    new = await wire(server)
    assert (await new.join(game, "Ada"))["seat"] == 0
    await old.until(lambda: old.pushes("unseated", game))
    assert (await old.refused("play", game=game, turn=1, slot=0))["code"] == "not_seated"
    await asyncio.gather(new.play_on(game, 0, last_turn=1), bob.play_on(game, 1, last_turn=1))
    assert "card" not in await old.event(game, "card_played", seat=0)
    await bob.table(game, connected=[0, 1], watching=1)
    await old.close()
    await bob.table(game, connected=[0, 1], watching=0)
    await asyncio.gather(new.play_on(game, 0), bob.play_on(game, 1))


@pytest.mark.parametrize("order", [("Ada", "Bob"), ("Bob", "Ada")])
async def test_both_players_drop_and_return_and_agree_on_who_is_here(seated, server, wire, order):
    game, *players = await seated("Ada", "Bob")
    spectator = await wire(server)
    await spectator.ok("watch", game=game)
    for player in players:
        await player.close()
    await spectator.table(game, connected=[])
    first, second = await wire(server), await wire(server)
    seat = (await first.join(game, order[0]))["seat"]
    await first.table(game, connected=[seat])
    await second.join(game, order[1])
    for viewer in (first, second, spectator):
        await viewer.table(game, connected=[0, 1], watching=1)


async def test_the_last_to_join_is_never_announced_as_missing(seated):
    game, ada, _ = await seated("Ada", "Bob", clock=600)
    await ada.table(game, connected=[0, 1], turn=1)
    assert {len(push["connected"]) for push in ada.pushes("table", game) if push["turn"]} == {2}


async def test_refusals_name_their_cause(seated, server, wire):
    game, ada = await seated("Ada", seats=2)
    bob = await wire(server)

    async def code(client, op, **fields):
        return (await client.refused(op, **{"game": game, **fields}))["code"]

    as_bob = {"name": "Bob", "token": token_of("Bob")}
    assert await code(ada, "play", turn=1, slot=0) == "wrong_turn"
    assert await code(ada, "resign") == "not_started"
    assert await code(ada, "join", **as_bob) == "already_seated"
    assert await code(bob, "join", **as_bob, commitment="0" * 64) == "wrong_commitment"
    assert await code(bob, "join", **as_bob | {"name": "Bob*"}) == "bad_request"
    assert await code(bob, "join", **as_bob | {"name": "\u0410DA"}) == "name_taken"
    assert await code(bob, "join", **as_bob, game=game[:-1]) == "unknown_game"
    await bob.join(game, "Bob")
    assert await code(ada, "leave") == "already_started"
    assert await code(ada, "play", turn=2, slot=0) == "wrong_turn"
    assert await code(ada, "rematch") == "not_finished"
    assert (await ada.refused("create", seed=1))["code"] == "bad_request"
    assert "counter" in (await ada.refused("create", bots=[{"strategy": "os:system"}]))["message"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bill", "BiII"),
        ("Ida", "ida"),
        ("Paco", "\u0420\u0430\u0441\u043e"),
        ("Bob", "B0b"),
        ("Tom", "Torn"),
        ("Ada", "A\u200dda\ufe0f"),
        ("Ada", "\uff21\uff44\uff41"),
    ],
)
def test_names_that_look_alike(one, other):
    assert look_alike(one, other)
    assert look_alike(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ada", "Adam"), ("P1", "P2"), ("José", "Jose"), ("राम", "रमा"), ("北", "南")],
)
def test_names_that_do_not(one, other):
    assert not look_alike(one, other)


async def test_names_that_look_like_markup_come_back_as_typed(seated):
    game, ada, _ = await seated("<b>x</b>", "[red]x[/]")
    table = (await ada.ok("get", game=game))["table"]
    assert [player["name"] for player in table["players"]] == ["<b>x</b>", "[red]x[/]"]


async def test_both_players_who_ask_for_a_rematch_get_the_same_table(seated):
    game, ada, bob = await seated("Ada", "Bob", packs=3)
    await bob.ok("resign", game=game)
    rematch = (await ada.ok("rematch", game=game))["game"]
    await bob.table(game, rematch=rematch)
    assert (await bob.ok("rematch", game=game))["game"] == rematch != game
    assert (await bob.ok("get", game=rematch))["table"]["packs"] == 3
    assert (await bob.ok("lobby"))["games"] == []
