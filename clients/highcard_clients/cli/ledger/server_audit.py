"""Auditing a whole server by its ledger."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from typing import Final

from highcard.audit import Report
from highcard.errors import Refusal
from highcard.game.receipts import Note
from highcard.ledger.entries import GameSealed
from highcard.ledger.report import Demands
from highcard_clients.cli.ledger.downloaded import audit_game, audit_tournament
from highcard_clients.cli.ledger.server_archive import LONGEST_LAG_SECONDS, ServerArchive
from highcard_clients.sdk.client import Client

_MOST_KEYS: Final = 64


async def audit_server(
    client: Client, archive: ServerArchive, demands: Demands, notes: Callable[[str], Sequence[Note]]
) -> AsyncGenerator[Report]:
    """Yield each listed record's report. After the last, `archive.report` is complete."""
    report, ledger = archive.report, archive.ledger
    keys = {*demands.keys, archive.key}
    if demands.keys and archive.key not in demands.keys:
        report.fail("the server's checkpoint is signed by another key than the pinned ones")
    async for entry, raw in archive.records():
        if raw.seal and not raw.imported and len(keys) < _MOST_KEYS:
            keys.add(raw.seal.key)
        if isinstance(entry, GameSealed):
            yield audit_game(entry, raw, demands.keys, notes(raw.id))
        else:
            yield await audit_tournament(entry, raw, archive.games, demands.keys)
    if kept := demands.checkpoint:
        report.hold_to(demands, keys, extends=await ledger.extends(kept.head))

    async for game_id in _ended_games(client):
        if not await _is_entered(archive, game_id):
            report.fail(f"game {game_id} is listed as ended, but the ledger lacks it")
    for game_id, shown in demands.receipts():
        if not (
            archive.index.has(game_id) or await _is_running_or_entered(client, archive, game_id)
        ):
            report.lacks(game_id, shown, keys)
    report.counts["unlisted"] = archive.index.shown(listed=False)
    report.counts["hidden"] = archive.index.withdrawn("hidden")
    report.counts["pruned"] = archive.index.withdrawn("pruned")


async def _ended_games(client: Client) -> AsyncIterator[str]:
    cursor = None
    while True:
        page = await client.games(status="ended", limit=50, cursor=cursor)
        for summary in page.games:
            yield summary.id
        if not (cursor := page.cursor):
            return


async def _is_entered(archive: ServerArchive, game_id: str) -> bool:
    """It may have ended since the audit began. Once one has failed, the rest get no such grace."""
    for seconds in (0, LONGEST_LAG_SECONDS) if archive.report.ok else (0,):
        if not archive.index.has(game_id):
            await asyncio.sleep(seconds)
            await archive.refresh()
    return archive.index.has(game_id)


async def _is_running_or_entered(client: Client, archive: ServerArchive, game_id: str) -> bool:
    try:
        summary = await client.get(game_id)
    except Refusal as refusal:
        if refusal.code not in ("unknown_game", "corrupt_game"):
            raise
        return False
    return summary.ended_at is None or await _is_entered(archive, game_id)
