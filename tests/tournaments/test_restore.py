"""A pairing whose game a restore has aborted is played again, and only such a one."""

import asyncio
import random

from highcard.audit import audit
from highcard.live.app import running_server
from highcard.offline import Bot, play_game
from highcard.rulesets.highcard.strategies import highest
from highcard.system.ids import new_game_id
from highcard.system.keyfile import load_signer
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.commands import Replay
from highcard.tournaments.schedules import table_settings
from tests.support.stores import command, stored_log
from tests.tournaments.holding import Held
from tests.tournaments.on_the_wire import create, ended, game_of, shown, standings


async def test_a_restored_tournament_plays_its_pairing_on_a_new_deck(db, wire, tmp_path):
    backup, export = tmp_path / "backup.db", tmp_path / "export.jsonl"

    async def seated(server, game):
        clients = [await wire(server), await wire(server)]
        for client, name in zip(clients, ("Ada", "Bo"), strict=True):
            await client.join(game, name)
        return clients

    def game_in(view):
        return view["rounds"][0]["pairings"][0]["game"]

    async with running_server(db) as server:
        tournament = await create(organiser := await wire(server), "Ada", "Bo", start=True)
        await seated(server, first := await game_of(organiser, tournament, "Ada"))
        await command("db", "backup", backup, "--db", db)
    async with running_server(backup) as server:
        await (watcher := await wire(server)).ok("watch_tournament", tournament=tournament)
        view = await shown(watcher, tournament, lambda view: game_in(view) not in (None, first))
        ada, bo = await seated(server, second := game_in(view))
        await asyncio.gather(ada.play_on(second, 0), bo.play_on(second, 1))
        assert set(standings(await ended(watcher, tournament), "games", "forfeits").values()) == {
            (1, 0)
        }
    games = [(await stored_log(backup, game)).state for game in (first, second)]
    assert [game.status for game in games] == ["aborted", "finished"]
    assert games[0].created.commitment != games[1].created.commitment
    await command("audit", "--all", "--db", backup)
    export.write_text((await command("export", tournament, "--db", backup)).stdout)
    assert "2 games" in (await command("audit", export)).stdout


def test_an_operator_cannot_have_a_finished_game_played_again():
    held, signer = Held(2), load_signer()
    (pairing,) = held.pair().pairings
    bots = [Bot(name, "random", highest) for name in held.state.names_of(pairing)]
    table = table_settings(held.state, 1, pairing.entrants)
    lost = play_game(table, bots, signer, random.random, pairing.game)
    held.run(Replay(0, lost.entries[-1].hash.hex(), new_game_id()))
    auditor = TournamentAudit(held.recorder.written(signer).raw(), must_end=False)
    assert auditor.games == [pairing.game]
    auditor.add_game(audit(lost.raw()))
    assert "no restore aborted it" in auditor.report().failure
