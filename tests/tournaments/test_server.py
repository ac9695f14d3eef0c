import asyncio

import pytest

from highcard.live.tournaments import watchers
from highcard.store.opening import open_store
from highcard.store.tournaments import add_tournament
from highcard.system.keyfile import load_signer
from tests.support.stores import audit_tournament
from tests.support.wire import eventually, http, metric, token_of
from tests.tournaments.holding import Held
from tests.tournaments.on_the_wire import (
    ORGANISER,
    QUICK,
    api,
    create,
    ended,
    enter,
    game_of,
    merged,
    organise,
    shown,
    standings,
    views,
)


@pytest.fixture
async def server(host):
    return await host()


@pytest.fixture
async def ada(server, wire):
    return await wire(server)


async def assert_passes_its_audit(db, tournament):
    async with open_store(db) as store:
        report = await audit_tournament(store, tournament)
    assert report.ok, report.failure
    return report


async def code_of(client, op, tournament, token=ORGANISER, **fields):
    return (await client.refused(op, tournament=tournament, token=token, **fields))["code"]


@pytest.mark.parametrize(("format", "games"), [("round-robin", 10), ("swiss", 6)])
async def test_bots_play_a_tournament_out_and_every_view_agrees(format, games, host, wire, db):
    server = await host()
    viewer = await wire(server)
    tournament = await create(viewer, bots="ABCDE", format=format, start=True)
    view = await ended(viewer, tournament)
    assert view == await api(server, f"/{tournament}")
    assert view["winners"][0] == view["standings"][0]["name"]
    assert sum(one["games"] for one in view["standings"]) == 2 * games
    (listed,) = (await api(server, ""))["tournaments"]
    assert listed.items() <= view.items()
    assert (await assert_passes_its_audit(db, tournament)).games == games
    await eventually(lambda: metric(server.url, "highcard_tournaments"), 0)


async def test_the_seats_are_kept_for_the_pair_and_offered_to_nobody(server, ada, wire):
    tournament = await create(ada, "Ada", "Bob", "Cyd", start=True)
    game, stranger = await game_of(ada, tournament, "Bob"), await wire(server)
    for op, fields in (("lobby", {}), ("list", {}), ("list", {"status": "waiting"})):
        assert (await stranger.ok(op, **fields))["games"] == []
    (pairing,) = merged(ada, tournament)["rounds"][0]["pairings"]
    assert pairing["names"] == ["Bob", "Cyd"]
    for name, token in (("Eve", "Eve"), ("Bob", "Eve"), ("Ada", "Ada"), ("Cyd", "Bob")):
        await stranger.refused("join", game=game, name=name, token=token_of(token))
    await ada.join(game, "Cyd")
    await ada.refused("leave", game=game)
    await stranger.join(game, "Bob")
    await shown(ada, tournament, lambda v: v["rounds"][0]["pairings"][0]["status"] == "playing")
    assert [one["id"] for one in (await stranger.ok("lobby"))["games"]] == [game]


async def test_a_no_show_forfeits_after_the_stated_wait(ada, db):
    tournament = await create(ada, "Absent", "Away", bots=["Bot"], wait=0.3, start=True)
    view = await ended(ada, tournament)
    assert standings(view, "points", "forfeits") == {
        "Bot": (2, 0),
        "Absent": (0, 2),
        "Away": (0, 2),
    }
    assert any(0 < (one["forfeit_in"] or 0) <= 0.3 for one in views(ada, tournament))
    await assert_passes_its_audit(db, tournament)


async def test_whoever_sits_down_and_never_plays_cannot_hold_the_round_up(ada, db):
    tournament = await create(ada, "Ada", bots=["Bot"], clock=0.05, start=True)
    await ada.join(await game_of(ada, tournament, "Ada"), "Ada")
    assert (await ended(ada, tournament))["rounds"][0]["pairings"][0]["scores"]
    no_clock = await ada.refused("create_tournament", token=ORGANISER, clock=0, **QUICK)
    assert "needs a clock" in no_clock["message"]


async def test_withdrawing_keeps_what_was_played_and_forfeits_the_games_to_come(ada, db):
    tournament = await create(ada, "Ada", bots="BCD", start=True)
    game = await game_of(ada, tournament, "Ada")
    await ada.join(game, "Ada")
    await ada.play_on(game, 0)
    game = await game_of(ada, tournament, "Ada", 2)
    (won,) = standings(merged(ada, tournament), "points")["Ada"]
    await ada.join(game, "Ada")
    for _ in range(2):
        await ada.ok("withdraw", tournament=tournament, token=token_of("Ada"))
    await ada.ok("resign", game=game)
    view = await ended(ada, tournament)
    assert standings(view, "points", "games", "forfeits", "withdrawn")["Ada"] == (
        won,
        3,
        1,
        "withdrew",
    )
    await assert_passes_its_audit(db, tournament)


async def test_removing_a_no_show_ends_the_wait_at_once(ada, db):
    tournament = await create(ada, "Ada", "Bob", wait=3600, start=True)
    await game_of(ada, tournament, "Ada")
    await organise(ada, "remove_entrant", tournament, name="bob")
    view = await ended(ada, tournament)
    assert standings(view, "points", "withdrawn") == {"Ada": (1, None), "Bob": (0, "removed")}
    await assert_passes_its_audit(db, tournament)


async def test_cancelling_closes_the_waiting_tables_and_lets_a_started_game_end(ada, db):
    tournament = await create(ada, "Ada", "Bob", bots="CD", start=True)
    started, waiting = [await game_of(ada, tournament, name) for name in ("Ada", "Bob")]
    await ada.join(started, "Ada")
    await ada.ok("watch", game=waiting)
    for _ in range(2):
        await organise(ada, "cancel_tournament", tournament)
    view = await ended(ada, tournament)
    assert (view["status"], view["winners"]) == ("aborted", None)
    await ada.event(waiting, "game_aborted", reason="the tournament was cancelled")
    await ada.play_on(started, 0)
    await assert_passes_its_audit(db, tournament)
    assert await code_of(ada, "start_tournament", tournament) == "game_over"


async def test_every_request_is_safe_to_repeat_and_a_token_says_who_one_is(ada):
    tournament = await create(ada, "Ada", bots=["Bot"])
    assert await create(ada, "Ada", bots=["Bot"], start=True) == tournament
    assert await create(ada, "Ada", bots=["Bot"], start=True) == tournament
    again = await ada.ok("enter", tournament=tournament, name="Other", token=token_of("Ada"))
    assert again["name"] == "Ada"
    for token, name in (("Ada", "Ada"), ("Eve", None)):
        got = await ada.ok("get_tournament", tournament=tournament, token=token_of(token))
        assert (got["name"], got["summary"]["entrants"]) == (name, 2)


async def test_entries_that_race_are_each_taken_once(server, wire, ada):
    tournament = await create(ada)
    clients = [await wire(server) for _ in range(8)]
    replies = await asyncio.gather(
        *(
            client.ask("enter", tournament=tournament, name=f"N{n % 4}", token=token_of(n))
            for n, client in enumerate(clients)
        )
    )
    assert sum(reply["ok"] for reply in replies) == 4
    assert (await api(server, f"/{tournament}"))["entrants"] == 4


async def test_what_is_refused_says_why(ada):
    tournament, eve = await create(ada, "Ada"), token_of("Eve")
    for op, fields in (
        ("start_tournament", {}),
        ("cancel_tournament", {}),
        ("remove_entrant", {"name": "Ada"}),
        ("add_bot", {"name": "Bot", "strategy": "random"}),
    ):
        assert await code_of(ada, op, tournament, token_of("Ada"), **fields) == "not_organiser"
    for name in ("Ada", "ADA", "\u0410da", "Ada\u3164"):
        assert await code_of(ada, "enter", tournament, eve, name=name) == "name_taken"
    assert await code_of(ada, "add_bot", tournament, name="ada", strategy="random") == "name_taken"
    assert await code_of(ada, "add_bot", tournament, name="B", strategy="x") == "bad_request"
    assert await code_of(ada, "enter", tournament, eve, name="two words") == "bad_request"
    assert await code_of(ada, "enter", tournament, eve, name="Eve", proof="x") == "bad_request"
    assert await code_of(ada, "withdraw", tournament, eve) == "not_entered"
    assert await code_of(ada, "remove_entrant", tournament, name="Eve") == "not_entered"
    assert await code_of(ada, "start_tournament", tournament) == "bad_request"
    for unknown in ("a" * 16, "\0", ""):
        assert await code_of(ada, "enter", unknown, eve, name="Eve") == "unknown_game"
    await enter(ada, tournament, "Bob")
    await organise(ada, "start_tournament", tournament)
    assert await code_of(ada, "enter", tournament, eve, name="Eve") == "already_started"


async def test_an_unlisted_tournament_and_its_games_are_in_no_list_and_no_ledger_tile(server, ada):
    tournament = await create(ada, bots="AB", unlisted=True, start=True)
    game = (await ended(ada, tournament))["rounds"][0]["pairings"][0]["game"]
    assert (await ada.ok("list_tournaments", prefix=tournament[:4]))["tournaments"] == []
    assert (await ada.ok("list"))["games"] == []

    async def ledger_size():
        return (await http(server.url, "/ledger/checkpoint"))[2].split("\n")[1]

    await eventually(ledger_size, "2")
    reader, writer = await asyncio.open_connection(*server.url.removeprefix("http://").split(":"))
    writer.write(
        b"GET /ledger/tile/entries/000.p/2 HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"
    )
    tile = await reader.read()
    writer.close()
    assert b"tournament_sealed" in tile
    assert tournament.encode() not in tile and game.encode() not in tile
    for path in (f"/api/tournaments/{tournament}", f"/tournaments/{tournament}/archive.jsonl"):
        status, headers, _ = await http(server.url, path)
        assert (status, "private" in headers["Cache-Control"]) == (200, True)


async def test_the_list_is_paged_newest_first_and_filtered(server, ada):
    ids = [await create(ada, title=f"Number {number}") for number in range(3)]
    await organise(ada, "cancel_tournament", ids[1])
    first = await api(server, "?limit=2")
    rest = await api(server, f"?cursor={first['cursor']}")
    assert [one["id"] for one in first["tournaments"] + rest["tournaments"]] == ids[::-1]
    assert rest["cursor"] is None
    for query, expected in (("status=ended", [ids[1]]), (f"prefix={ids[0][:9]}", [ids[0]])):
        assert [one["id"] for one in (await api(server, f"?{query}"))["tournaments"]] == expected
    assert (await http(server.url, "/api/tournaments?cursor=x"))[0] == 400


async def test_the_page_has_the_title_as_text_and_an_archive_waits_for_the_end(
    host, wire, tmp_path
):
    (tmp_path / "index.html").write_text(
        '<title>Highcard</title><meta name="description" content="" />'
    )
    server = await host(options={"web_folder": tmp_path})
    tournament = await create(await wire(server), "Ada", title='<b>"Cup"</b>')
    status, _, page = await http(server.url, f"/tournaments/{tournament}")
    assert (status, "<b>" in page) == (200, False)
    assert "<title>&lt;b&gt;&quot;Cup&quot;&lt;/b&gt; · Highcard</title>" in page
    assert "A round robin with 1 entrant. Entries are open." in page
    for name in ("archive.jsonl", "log.jsonl"):
        assert (await http(server.url, f"/tournaments/{tournament}/{name}"))[0] == 409
    for path in ("/tournaments/{}", "/api/tournaments/{}", "/tournaments/{}/archive.jsonl"):
        assert (await http(server.url, path.format("a" * 16)))[0] == 404


async def test_a_push_holds_only_new_rounds_and_a_long_history_comes_in_pages(
    server, ada, wire, monkeypatch
):
    monkeypatch.setattr(watchers, "PAIRINGS_A_PAGE", 4)
    tournament = await create(ada, bots="ABCDE", start=True)
    view = await ended(ada, tournament)
    assert max(len(one["rounds"]) for one in views(ada, tournament)) <= 2
    late = await wire(server)
    await late.ok("watch_tournament", tournament=tournament)
    assert [len(one["rounds"]) for one in views(late, tournament)] == [2, 2, 1]
    assert merged(late, tournament) == view
    await late.ok("watch_tournament", tournament=tournament, after=99)
    assert [played["round"] for played in views(late, tournament)[-1]["rounds"]] == [5]


async def test_unwatching_stops_the_pushes(server, ada, wire):
    tournament, bob = await create(ada), await wire(server)
    await bob.ok("watch_tournament", tournament=tournament)
    await bob.ok("unwatch_tournament", tournament=tournament)
    await enter(ada, tournament, "Ada")
    await shown(ada, tournament, lambda view: view["entrants"])
    await bob.ok("ping")
    assert len(views(bob, tournament)) == 1


async def test_a_round_waits_for_room_for_its_tables_and_nobody_forfeits_meanwhile(host, wire):
    server = await host(tables=1)
    ada = await wire(server)
    other = await ada.create()
    tournament = await create(ada, bots="AB", wait=0.001, start=True)
    view = await shown(ada, tournament, lambda view: view["round"])
    assert view["rounds"][0]["pairings"][0]["game"] is None
    await ada.join(other, "Ada")
    bob = await wire(server)
    await bob.join(other, "Bob")
    await bob.ok("resign", game=other)
    assert (await ended(ada, tournament))["rounds"][0]["pairings"][0]["scores"]


async def test_one_that_is_never_started_is_cancelled(host, wire):
    ada = await wire(await host(unstarted_tournament_seconds=1))
    assert (await ended(ada, await create(ada)))["reason"] == "it was not started in time"


async def test_each_limit_is_named_when_it_is_reached(host, wire):
    server = await host(
        options={"proxies": ["127.0.0.1"]},
        tournaments=3,
        tournaments_followed=2,
        address_tournaments_per_day=2,
        address_entries_per_hour=3,
        address_tournament_bots=1,
    )
    ada = await wire(server, additional_headers={"X-Forwarded-For": "203.0.113.7"})
    bob = await wire(server, additional_headers={"X-Forwarded-For": "203.0.113.8"})

    async def limit_of(client, op, **fields):
        return (await client.refused(op, **fields))["message"].split("the limit ")[1].split()[0]

    first = await create(ada, "Ada", "Ann", bots=["Bot"])
    bot = {"tournament": first, "token": ORGANISER, "strategy": "random", "name": "More"}
    assert await limit_of(ada, "add_bot", **bot) == "address_tournament_bots"
    entry = {"tournament": first, "token": token_of("Bob"), "name": "Bob"}
    assert await limit_of(ada, "enter", **entry) == "address_entries_per_hour"
    await enter(ada, first, "Ada")
    await bob.ok("enter", **entry)
    await create(ada, title="Second")
    new = {**QUICK, "token": token_of("new")}
    assert await limit_of(ada, "create_tournament", **new) == "address_tournaments_per_day"
    third = await create(bob, title="Third")
    assert await limit_of(bob, "create_tournament", **new) == "tournaments"
    assert await limit_of(ada, "watch_tournament", tournament=third) == "tournaments_followed"


async def test_a_nearly_full_disk_takes_no_tournament_and_no_entry(host, wire, db):
    held = Held(0, start=False)
    async with open_store(db, write=True) as store:
        await add_tournament(store, held.recorder.written(load_signer()).raw())
    ada = await wire(await host(free_disk_bytes=2**53))
    assert await code_of(ada, "enter", held.state.id, name="Ada") == "busy"
    assert (await ada.refused("create_tournament", token=ORGANISER, **QUICK))["code"] == "busy"
