"""The timer's script, and a restore from one of its backups by the manual's steps."""

import asyncio
import shutil
import subprocess
import sys

import pytest

from highcard.live.app import running_server
from tests.support import ROOT, commands_in
from tests.support.stores import assert_audits_clean, execute, fill, listed, stored_log


@pytest.fixture
def back_up(tmp_path, db, monkeypatch):
    """Install the script beside a `highcard`, as the manual does, and give a way to run it."""
    program, folder = tmp_path / "bin" / "highcard", tmp_path / "backups"
    for made in (program.parent, folder):
        made.mkdir()
    program.write_text(f'#!/bin/sh\nexec {sys.executable} -m highcard_clients.cli "$@"\n')
    program.chmod(0o755)
    script = shutil.copy(ROOT / "deploy" / "highcard-backup", program.parent)
    monkeypatch.setenv("HIGHCARD_DB", str(db))
    for day in range(1, 15):
        (folder / f"games-2020-01-{day:02}T040000.db").touch()

    async def run():
        done = await asyncio.to_thread(subprocess.run, [script, folder], capture_output=True)
        return done.returncode, sorted(folder.glob("games-*.db"))

    return run


async def test_a_restore_keeps_ended_games_and_aborts_running_ones(back_up, db, wire):
    ended = await fill(db, 2)
    async with running_server(db) as server:
        ada = await wire(server)
        await ada.join(game := await ada.create(bots=[{"strategy": "lowest"}]), "Ada")
        await ada.play_on(game, 0, last_turn=2)
        status, kept = await back_up()
        await ada.play_on(game, 0)
    assert (status, len(kept), kept[0].name) == (0, 14, "games-2020-01-02T040000.db")

    steps = commands_in("database", "before-restore") + commands_in("database", "cp monday.db")
    script = "\n".join(steps).replace("monday.db", str(kept[-1]))
    await asyncio.to_thread(subprocess.run, script, shell=True, check=True, cwd=db.parent)
    async with running_server(db):
        assert await listed(db, status="finished") == set(ended)
        assert "restored from a backup" in (await stored_log(db, game)).state.ending.reason
    await assert_audits_clean(db)


async def test_a_backup_that_fails_its_audit_pushes_no_good_one_out(back_up, db):
    await fill(db, 1)
    await execute(db, "DROP TRIGGER events_refuse_delete", "DELETE FROM events WHERE seq = 9")
    status, kept = await back_up()
    assert (status, [path.name[:10] for path in kept]) == (1, ["games-2020"] * 14)
