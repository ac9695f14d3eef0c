"""The operation `seek`: a table with whoever else is waiting."""

import asyncio
import time
from contextlib import suppress
from typing import Final

from highcard.errors import Withdrawn
from highcard.game.commands import Settings
from highcard.live.admission.addresses import Address
from highcard.live.sending.caller import Caller
from highcard.live.tables.lobby import Lobby
from highcard.live.tables.reads import Reads
from highcard.live.tables.tables import Tables
from highcard.live.websocket.creating import settings_of
from highcard.protocol import messages as p
from highcard.protocol.summary import Summary
from highcard.rulesets.catalog import Catalog
from highcard.streams.chain import canonical
from highcard.streams.signing import Signer
from highcard.streams.stream import game_id_from

_REQUESTS_REMEMBERED: Final = 1000


class Seeking:
    def __init__(
        self, tables: Tables, reads: Reads, lobby: Lobby, signer: Signer, rulesets: Catalog
    ) -> None:
        self._tables = tables
        self._reads = reads
        self._lobby = lobby
        self._signer = signer
        self._rulesets = rulesets
        self._one_at_a_time = asyncio.Lock()
        self._answers: dict[tuple[str, str], tuple[str, str]] = {}
        # By ruleset: the minute in which the latest table was opened, and its number then.
        self._latest: dict[str, tuple[int, int]] = {}

    async def seek(self, request: p.Seek, caller: Caller) -> p.Created:
        usual = settings_of(p.Create(0), self._rulesets.named(request.ruleset))
        key = request.ruleset, request.request or ""
        async with self._one_at_a_time:
            table = self._answers.get(key) or await self._waiting(usual)
            table = table or await self._empty(usual, caller.address)
        if request.request:
            self._answers[key] = table
            if len(self._answers) > _REQUESTS_REMEMBERED:
                del self._answers[next(iter(self._answers))]
        return p.Created(request.id, True, *table)

    async def _waiting(self, usual: Settings) -> tuple[str, str] | None:
        newest_first = p.List(0, "waiting", limit=p.MAX_PAGE, ruleset=usual.ruleset)
        for game in reversed((await self._lobby.page(newest_first)).games):
            people = [player.seat for player in game.players if not player.bot]
            is_wanted = people and people == game.connected and _is(usual, game)
            if is_wanted and not await self._reads.reservation(game.id):
                return game.id, game.commitment
        return None

    async def _empty(self, usual: Settings, creator: Address | None) -> tuple[str, str]:
        """Its id follows from the time, so those who seek at once meet there, on any server."""
        now = int(time.time() // 60)
        minute, number = self._latest.get(usual.ruleset, (now, 0))
        if minute < now - 1:
            minute, number = now, 0
        while True:
            self._latest[usual.ruleset] = minute, number
            seed = self._signer.derive(canonical(["seek", usual, minute, number]))
            with suppress(Withdrawn):
                created = await self._tables.create(usual, [], creator, game_id=game_id_from(seed))
                async with self._tables.holding(created[0]) as table:
                    game, here = table.log.state, table.attendance.count()[0]
                if game.status == "waiting" and len(here) == sum(map(bool, game.entrants)):
                    return created
            minute, number = (now, 0) if minute < now else (minute, number + 1)


def _is(usual: Settings, game: Summary) -> bool:
    settings = game.seats, game.options, game.clock * 1000, game.pace * 1000, game.shuffle
    wanted = usual.seats, usual.options, usual.clock_ms, usual.pace_ms, usual.shuffle
    return settings == wanted and not game.open
