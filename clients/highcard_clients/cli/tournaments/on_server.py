"""Exporting and auditing a server's tournament, game by game, so that its size is no limit."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from typing import Final

from highcard.audit import audit
from highcard.errors import BadInput, HighcardError, UnknownGame, Withdrawn
from highcard.streams.archive import parse_archive
from highcard.streams.log import RawLog
from highcard.streams.report import unreadable
from highcard.tournaments.archive import parse_tournament
from highcard.tournaments.audit import TournamentAudit, TournamentReport
from highcard_clients.sdk import Client

_GAMES_AT_ONCE: Final = 4


async def export_from(client: Client, tournament: str) -> AsyncIterator[bytes]:
    """A game that the server does not give is left out, which an audit reports."""
    lines = await client.tournaments.log(tournament)
    games = TournamentAudit(_parsed(client, tournament, lines)).games
    yield lines
    async for _, archive in _archives(client, games):
        if isinstance(archive, bytes):
            yield archive


async def audit_on(client: Client, tournament: str, keys: Collection[str]) -> TournamentReport:
    raw = _parsed(client, tournament, await client.tournaments.log(tournament))
    imported = (await client.tournaments.get(tournament)).imported
    auditor = TournamentAudit(RawLog(raw.id, raw.rows, raw.seal, imported), keys)
    async for game, archive in _archives(client, auditor.games):
        if isinstance(archive, Withdrawn):
            auditor.add_withdrawn(game)
        elif isinstance(archive, bytes):
            try:
                auditor.add_game(audit(parse_archive(archive), keys=keys))
            except BadInput as error:
                auditor.add_game(unreadable(game, str(error)))
    return auditor.report()


def _parsed(client: Client, tournament: str, lines: bytes) -> RawLog:
    sent = f"what {client.address} sent for tournament {tournament}"
    try:
        raw = parse_tournament(lines)
    except BadInput as error:
        raise HighcardError(f"cannot read {sent}: {error}") from None
    if raw.id != tournament:
        raise HighcardError(f"{sent} is not that tournament's log")
    return raw


async def _archives(
    client: Client, games: Sequence[str]
) -> AsyncIterator[tuple[str, bytes | Withdrawn | UnknownGame]]:
    async def fetch(game: str) -> tuple[str, bytes | Withdrawn | UnknownGame]:
        try:
            return game, await client.archive(game)
        except (Withdrawn, UnknownGame) as absence:
            return game, absence

    for start in range(0, len(games), _GAMES_AT_ONCE):
        for fetched in await asyncio.gather(*map(fetch, games[start : start + _GAMES_AT_ONCE])):
            yield fetched
