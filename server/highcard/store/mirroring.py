"""A mirror: a database that holds another's ledger, and the records that its server shows.

Entries come first. Each listed record is then awaited until it has been fetched, so that a
mirror can stop at any moment and go on later.
"""

from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Final

from sqlalchemy import delete, exists, func, select, update

from highcard.errors import BadInput, HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.entries import (
    Numbered,
    RecordRestored,
    RecordWithdrawn,
    Sealing,
    listed_id,
    withdrawal_after,
)
from highcard.ledger.inclusion import named
from highcard.ledger.tree import Frontier
from highcard.store import schema, withdrawals
from highcard.store.database import WriteConnection
from highcard.store.ledger.reading import Ledger, reading_ledger
from highcard.store.ledger.records import due_entries
from highcard.store.ledger.writing import append, lock
from highcard.store.players.changes import handovers_since, ratings_at
from highcard.store.players.standings import Player
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.store.tournaments import add_sealed
from highcard.streams.log import RawLog

# Entries this close together are read in one query.
_NEAR: Final = 16


class Mirror:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.withdrawals: Counter[str] = Counter()
        # The ledger's size, and the ratings at that size, before withdrawals changed them.
        self._rated_before: tuple[int, dict[Player, int]] | None = None

    async def aim_at(self, url: str, key: str, checkpoint: Checkpoint) -> None:
        """Keep a checkpoint, which extends the last, as the one to fetch the entries of."""
        async with self.store.database.writing() as writer:
            status = await lock(writer)
            has_games = await writer.connection.scalar(select(exists().select_from(schema.events)))
            if not status.mirror_of and (status.size or status.queued or has_games):
                name = self.store.database.name
                raise BadInput(f"{name} has games of its own; a mirror needs a new database")
            is_held = status.size == checkpoint.head.size
            await writer.connection.execute(
                update(schema.ledger).values(
                    origin=checkpoint.head.origin,
                    is_backup=False,
                    mirror_of=url,
                    mirror_key=key,
                    held_checkpoint=checkpoint.text if is_held else status.held_checkpoint,
                    newest_checkpoint=checkpoint.text,
                )
            )

    async def add_entries(
        self, page: Sequence[Numbered], bodies: Sequence[bytes], checkpoint: Checkpoint
    ) -> None:
        """Store the next entries of a checkpoint, and do what they say."""
        async with self.store.database.writing() as writer:
            ledger, size = Ledger(writer.connection), (await lock(writer)).size
            if size != page[0].position:
                raise self._shared()
            frontier = await Frontier.of(ledger, size)
            await append(self.store, writer, frontier, bodies)
            await self._await(writer, await _first_sealings(ledger, page))
            changes = (RecordWithdrawn, RecordRestored)
            refs = {entry.ref for _, entry in page if isinstance(entry, changes)}
            if refs and size and not self._rated_before:
                self._rated_before = size, await writer.connection.run_sync(ratings_at, size)
            await self._follow_withdrawals(writer, (await ledger.about(refs)).values())
            if frontier.size == checkpoint.head.size:
                held = update(schema.ledger).values(held_checkpoint=checkpoint.text)
                await writer.connection.execute(held)

    async def ratings_moved(self) -> list[tuple[Player, int, int | None]]:
        """Return each player's rating before and after the withdrawals since the last call.

        Both rest on the games up to the same entry, so that newer games play no part.
        """
        if not self._rated_before:
            return []
        (size, before), self._rated_before = self._rated_before, None
        after = await self.store.database.read(partial(ratings_at, size=size))
        return sorted(
            (player, rating, after.get(player))
            for player, rating in before.items()
            if after.get(player) != rating
        )

    async def handovers(self, start: int) -> list[tuple[str | None, str, str]]:
        return await self.store.database.read(partial(handovers_since, position=start))

    async def shown(self, positions: Sequence[int]) -> dict[int, Sealing]:
        """Return those of these entries whose records are here, and not withdrawn there."""
        async with reading_ledger(self.store) as ledger:
            wanted = set(positions) - (await ledger.awaited(positions)).keys()
            listed: dict[int, Sealing] = {}
            while wanted:
                page = dict(await ledger.entries(start := min(wanted), start + _NEAR))
                for at in wanted & page.keys():
                    if isinstance(entry := page[at], Sealing) and listed_id(entry):
                        listed[at] = entry
                wanted -= set(range(start, start + _NEAR))
            histories = await ledger.about(entry.ref for entry in listed.values())
        return {
            at: entry
            for at, entry in listed.items()
            if not withdrawal_after(one for _, one in histories[entry.ref])
        }

    async def count_awaited(self) -> int:
        async with reading_ledger(self.store) as ledger:
            counting = select(func.count()).select_from(schema.ledger_awaited)
            return await ledger.connection.scalar(counting) or 0

    async def awaited(self, start: int, width: int) -> dict[int, Sealing]:
        """Return the first awaited entry from a position on, and those within `width` of it."""
        position = schema.ledger_awaited.c.position
        async with reading_ledger(self.store) as ledger:
            later = select(position).where(position >= start).order_by(position).limit(width)
            positions = (await ledger.connection.scalars(later)).all()
            page = await ledger.entries(positions[0], positions[0] + width) if positions else []
        return {at: entry for at, entry in page if at in positions and isinstance(entry, Sealing)}

    async def add_games(self, games: Mapping[int, StoredStream]) -> None:
        """Store audited games, by the positions of their entries."""
        async with self._receiving(games) as writer:
            await self.store.write(writer, list(games.values()))

    async def add_tournament(self, position: int, raw: RawLog) -> None:
        async with self._receiving([position]) as writer:
            await add_sealed(self.store, writer, raw)

    async def mark_withheld(self, positions: Collection[int]) -> None:
        among = schema.ledger_awaited.c.position.in_(positions)
        async with self.store.database.writing() as writer:
            await writer.connection.execute(
                update(schema.ledger_awaited).where(among).values(withheld=True)
            )

    @asynccontextmanager
    async def _receiving(self, positions: Collection[int]) -> AsyncIterator[WriteConnection]:
        async with self.store.database.writing() as writer:
            await lock(writer)
            if await self._stop_awaiting(writer, positions) != len(positions):
                raise self._shared()
            yield writer

    async def _follow_withdrawals(
        self, writer: WriteConnection, histories: Iterable[Sequence[Numbered]]
    ) -> None:
        """Hide what the server hides. What it prunes is kept, if it is here already."""
        listed = [
            (history[0].position, sealing, [entry for _, entry in history])
            for history in histories
            if isinstance(sealing := history[0].entry, Sealing) and listed_id(sealing)
        ]
        if not listed:
            return
        held = await due_entries(self.store, writer.connection, [one for _, one, _ in listed])
        marks: dict[str | None, list[str]] = {"hidden": [], "pruned": [], None: []}
        absent = []
        for position, sealing, history in listed:
            record_id = listed_id(sealing) or ""
            mark = withdrawal_after(history, is_kept=record_id in held)
            marks[mark].append(record_id)
            self.withdrawals[withdrawal_after(history) or "restored"] += 1
            if not (mark or record_id in held):
                absent.append(position)
        await self._stop_awaiting(writer, [position for position, _, _ in listed])
        await self._await(writer, absent)
        await withdrawals.unhide(self.store, writer, marks[None])
        await withdrawals.hide(self.store, writer, marks["hidden"])
        await withdrawals.prune(self.store, writer, marks["pruned"])

    async def _await(self, writer: WriteConnection, positions: Iterable[int]) -> None:
        await self.store.database.insert(
            writer, schema.ledger_awaited, [(at, False) for at in positions]
        )

    async def _stop_awaiting(self, writer: WriteConnection, positions: Collection[int]) -> int:
        among = schema.ledger_awaited.c.position.in_(positions)
        return (
            await writer.connection.execute(delete(schema.ledger_awaited).where(among))
        ).rowcount

    def _shared(self) -> HighcardError:
        return HighcardError(f"another `highcard mirror` is writing to {self.store.database.name}")


async def _first_sealings(ledger: Ledger, page: Sequence[Numbered]) -> list[int]:
    """Return the positions of a stored page's listed records. None may have been entered before."""
    sealings = {at: entry for at, entry in page if isinstance(entry, Sealing)}
    histories = await ledger.about(entry.ref for entry in sealings.values())
    for at, entry in sealings.items():
        if any(isinstance(one, Sealing) for place, one in histories[entry.ref] if place < at):
            raise HighcardError(f"the server's entry {at} enters {named(entry)} a second time")
    return [at for at, entry in sealings.items() if listed_id(entry)]
