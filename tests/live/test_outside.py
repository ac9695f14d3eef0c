"""What happens to a server's database, or to the server, from outside."""

import asyncio
import json
import signal

from highcard_clients.cli.hosting.serving import WEB_FOLDER, stop_signal
from tests.support.in_process import highcard
from tests.support.wire import TWO_BOTS, eventually, http, metric


async def admin(db, *arguments):
    await asyncio.to_thread(highcard, "admin", *arguments, "--db", db)


async def test_an_abort_and_a_withdrawal_reach_the_table_s_players(host, wire, any_db, caplog):
    caplog.set_level("INFO", "highcard")
    server = await host(any_db, options={"web_folder": WEB_FOLDER})
    ada = await wire(server)
    game = await ada.create(bots=TWO_BOTS[:1], unlisted=True)
    await ada.join(game, "Ada")
    await admin(any_db, "abort", game)
    await ada.event(game, "game_aborted")
    await ada.refused("play", game=game, turn=1, slot=0)

    await admin(any_db, "hide", game)
    (push,) = await ada.until(lambda: ada.pushes("error", game))
    assert (push["error"]["code"], "hidden" in push["error"]["message"]) == ("unknown_game", True)
    for op in ("get", "watch", "transcript"):
        assert "hidden" in (await ada.refused(op, game=game))["message"]
    for path in ("/games/ID", "/games/ID/archive.jsonl", "/api/games/ID"):
        status, _, body = await http(server.url, path.replace("ID", game))
        assert (status, "Ada" in body) == (410, False)
    assert await metric(server.url, 'highcard_admin_actions_total{action="hide"}') == 1
    logged = [record.fields for record in caplog.records if record.message == "admin"]
    assert [fields["action"] for fields in logged] == ["abort", "hide"]
    assert game not in json.dumps(logged)


async def test_old_exhibitions_are_pruned_and_other_games_are_not(host, wire, monkeypatch):
    monkeypatch.setattr("highcard.live.tables.exhibition._PACE_MS", 1)
    server = await host(options={"exhibitions": 1, "exhibition_days": 0})
    client = await wire(server)
    own = await client.create(bots=TWO_BOTS, pace=0.001)
    await client.ok("watch", game=own)
    await client.event(own, "game_finished")

    async def has_pruned_twice():
        return await metric(server.url, 'highcard_admin_actions_total{action="prune"}') >= 2

    await eventually(has_pruned_twice, True)
    await client.ok("transcript", game=own)


async def test_a_deleted_database_is_named_and_nothing_is_acknowledged(host, wire, db, caplog):
    server = await host()
    ada = await wire(server)
    game = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(game, "Ada")
    for path in db.parent.glob("games.db*"):
        path.unlink()
    assert (await ada.refused("play", game=game, turn=1, slot=0))["code"] == "storage_failed"
    assert (await ada.refused("create"))["code"] == "storage_failed"
    status, _, body = await http(server.url, "/healthz")
    assert (status, "deleted" in body) == (503, True)
    causes = [r.fields["cause"] for r in caplog.records if r.message == "storage_failed"]
    assert "deleted" in causes[0]


async def test_a_hangup_under_nohup_is_still_ignored():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        stop_signal()
        assert signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)


async def test_a_hangup_drains_the_server(serve, wire):
    server = serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    client = await wire(server)
    server.process.send_signal(signal.SIGHUP)
    await client.reader
    assert (client.socket.close_code, await asyncio.to_thread(server.process.wait)) == (1001, 0)
