"""Rematches: tables reserved for the players of an ended game."""

from typing import Final

from msgspec.structs import replace

from highcard.errors import Refusal
from highcard.game.commands import Join
from highcard.live.admission.addresses import Address
from highcard.live.tables.status import RematchOffer
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.store.reservations import Reservation, reserved_in
from highcard.store.store import Store
from highcard.streams.chain import canonical
from highcard.streams.signing import Signer
from highcard.streams.stream import game_id_from

_SPENT: Final = ("aborted", "hidden", "pruned")


class Rematches:
    def __init__(self, tables: Tables, store: Store, signer: Signer) -> None:
        self._tables = tables
        self._store = store
        self._signer = signer

    async def offer_after(self, game_id: str) -> RematchOffer:
        """Return the rematch of an ended game that is on offer or was played, if there is one."""
        attempt, rematch, exists = await self._latest(game_id)
        return RematchOffer(2 * attempt + 1, rematch) if exists else RematchOffer(2 * attempt)

    async def create(self, table: Table, creator: Address | None) -> tuple[str, str]:
        """Return the id and commitment of the table's rematch, made afresh if it was aborted."""
        game = table.log.state
        if not game.ending:
            raise Refusal("not_finished", "a rematch comes after the game has ended")
        attempt, rematch, _ = await self._latest(game.id)
        holders = {token: entrant.name for token, entrant in table.holders().items()}
        bots = [Join(e.name, e.bot) for e in game.entrants if e and e.bot]
        created = await self._tables.create(
            replace(game.created.settings(), bots=len(bots), seed=None, shuffle="fair"),
            bots,
            creator,
            game_id=rematch,
            reservation=Reservation(game.id, holders),
        )
        table.show_rematch(RematchOffer(2 * attempt + 1, rematch))
        return created

    async def _latest(self, game_id: str) -> tuple[int, str, bool]:
        """Return the first attempt that is not spent, its game's id, and whether that exists."""
        statuses = await reserved_in(self._store.database, game_id)
        attempt = 0
        while statuses.get(rematch := self._id_of(game_id, attempt)) in _SPENT:
            attempt += 1
        return attempt, rematch, statuses.get(rematch) is not None

    def _id_of(self, game_id: str, attempt: int) -> str:
        # Every player's request names the same game, on whichever server it arrives.
        request = ["rematch", game_id, attempt] if attempt else ["rematch", game_id]
        return game_id_from(self._signer.derive(canonical(request)))
