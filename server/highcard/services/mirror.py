"""Copying all that a server has published, and catching it if it drops or changes anything."""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Final, NamedTuple

from highcard.errors import BadInput, HighcardError
from highcard.game.commands import CLASSIC
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.continuity import Continuity
from highcard.ledger.entries import Sealing
from highcard.ledger.inclusion import named
from highcard.ledger.origins import lineage
from highcard.ledger.remote import Downloads, RemoteLedger, signer_of
from highcard.services.evidence import Evidence
from highcard.services.ledger import LONGEST_LAG_SECONDS, EntryIndex
from highcard.services.mirror_fetching import Fetcher
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.ledger.reading import Status, entry_pages, ledger_status
from highcard.store.ledger_upkeep import settle
from highcard.store.mirroring import Mirror
from highcard.store.opening import open_store
from highcard.system.files import replace_file
from highcard.system.home import data_folder
from highcard.system.stages import Progress, Stage, unwatched

# Each run downloads again this many stretches of what it holds, chosen at random.
_SAMPLES: Final = 4
_ENTRIES_A_SAMPLE: Final = 16


class Copied(NamedTuple):
    """What is new since the last report."""

    games: int
    tournaments: int
    # How many records were hidden, pruned and restored on the server.
    withdrawals: Counter[str]
    # Of the server's ledger.
    size: int
    # How many records the server has dropped or changed.
    faults: int
    # How many of the games were audited without their rulesets.
    without_rules: int


@asynccontextmanager
async def mirroring(
    server: Downloads,
    db: str,
    evidence: Evidence,
    say: Callable[[str], None],
    progress: Progress = unwatched,
) -> AsyncIterator["Copier"]:
    """Open a mirror. `say` is given each finding as a sentence."""
    # Asked first, so that a mistyped address or key makes no database.
    await _pinned_signer(server, await RemoteLedger.newest(server), evidence.keys)
    async with open_store(db, write=True, adding=False, progress=progress) as store:
        yield Copier(server, Mirror(store), evidence, say, progress)


async def _pinned_signer(server: Downloads, ledger: RemoteLedger, keys: Collection[str]) -> str:
    key = await signer_of(server, ledger.checkpoint, keys)
    if keys and key not in keys:
        raise HighcardError(f"the checkpoint of {server.address} is signed by another key: {key}")
    return key


class Copier:
    def __init__(
        self,
        server: Downloads,
        mirror: Mirror,
        evidence: Evidence,
        say: Callable[[str], None],
        progress: Progress,
    ) -> None:
        self._server = server
        self._mirror = mirror
        self._store = mirror.store
        self._keys = evidence.keys
        self._say = say
        self._progress = progress
        self._fetcher = Fetcher(mirror, evidence, say, progress)
        # The ledger's size before the entries that have not been reported on yet.
        self._reported: int | None = None

    async def catch_up(self, *, sample: bool = True) -> Copied:
        """Copy all that the server has now. Raise if its ledger no longer extends ours."""
        if self._reported is None:
            self._reported = (await ledger_status(self._store)).size
        held = self._reported
        starts = range(0, held if sample else 0, _ENTRIES_A_SAMPLE)
        doubted = [
            position
            for start in random.sample(starts, min(_SAMPLES, len(starts)))
            for position in range(start, min(start + _ENTRIES_A_SAMPLE, held))
        ]
        ledger = await self._copy_entries()
        absent, lost = await self._fetcher.fetch(ledger), await self._lost(ledger, doubted)
        lacking: set[int] = set()
        while absent - lacking or (lost and doubted):
            # They may have just been withdrawn, and the ledger will then say so.
            await asyncio.sleep(LONGEST_LAG_SECONDS)
            ledger, doubted = await self._copy_entries(), []
            before, absent = absent, await self._fetcher.fetch(ledger)
            lacking, lost = before & absent, await self._lost(ledger, list(lost))
        for position in sorted(lacking):
            await self._mirror.mark_withheld([position])
            what = named((await self._mirror.awaited(position, 1))[position])
            self._say(f"The server does not give all of {what}, which is its entry {position}.")
        for position, entry in sorted(lost.items()):
            what = f"{named(entry)}, which is its entry {position}"
            self._say(f"The server has lost or changed {what}. The mirror still has it.")
        await settle(self._store)
        if ledger.head.size > held:
            await self._say_what_moved(held)
        copied, self._fetcher.copied = self._fetcher.copied, Counter()
        withdrawals, self._mirror.withdrawals = self._mirror.withdrawals, Counter()
        faults = len(lacking | self._fetcher.faulty | lost.keys())
        self._reported = ledger.head.size
        counts = copied["game"], copied["tournament"]
        return Copied(*counts, withdrawals, self._reported, faults, copied["without_rules"])

    async def _lost(self, ledger: RemoteLedger, positions: Sequence[int]) -> dict[int, Sealing]:
        """Return those of these entries whose records the server should give, and does not."""
        shown = await self._mirror.shown(positions)
        logs = await ledger.logs(shown)
        return {
            position: entry
            for position, entry in shown.items()
            if position not in logs or logs[position].log(entry).rows[-1][2].hex() != entry.head
        }

    async def _say_what_moved(self, size: int) -> None:
        for (name, _, ruleset), before, after in await self._mirror.ratings_moved():
            rating = f"{name}'s rating" if ruleset == CLASSIC else f"{name}'s {ruleset} rating"
            if after is None:
                self._say(f"Withdrawals on the server took away {rating} of {before}.")
            else:
                moved = f"from {before} to {after} ({after - before:+})"
                self._say(f"Withdrawals on the server moved {rating} {moved}.")
        for owned, old_key, new_key in await self._mirror.handovers(size):
            which = f"The name {owned}" if owned else "A name with no rated game"
            self._say(f"{which} has changed hands, from the key {old_key} to {new_key}.")

    async def _copy_entries(self) -> RemoteLedger:
        status = await ledger_status(self._store)
        ledger = await RemoteLedger.newest(self._server)
        url, checkpoint = str(self._server.address), ledger.checkpoint
        key = await self._signer(ledger, status)
        if (checkpoint.text, url) != (status.newest_checkpoint, status.mirror_of):
            if status.newest_checkpoint:
                await self._require_extension(Checkpoint.parse(status.newest_checkpoint), ledger)
            await self._mirror.aim_at(url, key, checkpoint)
        if status.size < ledger.head.size:
            stage = Stage(self._progress, "Reading the ledger", ledger.head.size - status.size)
            async for page, bodies in ledger.pages(status.size):
                await self._mirror.add_entries(page, bodies, checkpoint)
                stage.advance(len(page))
        return ledger

    async def _signer(self, ledger: RemoteLedger, status: Status) -> str:
        """Return the checkpoint's key: a pinned one, or else the one that the mirror knows."""
        if self._keys or not status.mirror_key:
            key = await _pinned_signer(self._server, ledger, self._keys)
        else:
            key = await signer_of(self._server, ledger.checkpoint, [status.mirror_key])
        if status.mirror_key in (None, key):
            return key
        is_elsewhere = status.mirror_of != str(self._server.address)
        if is_elsewhere and lineage(status.origin) != lineage(ledger.head.origin):
            name = self._store.database.name
            raise BadInput(f"{name} is a mirror of another server, {status.mirror_of}")
        if not self._keys:
            raise HighcardError(
                f"the server's key has changed from {status.mirror_key}. "
                f"If its operator confirms the new one, go on with: --key {key}"
            )
        return key

    async def _require_extension(self, earlier: Checkpoint, ledger: RemoteLedger) -> None:
        """If the server has lost anything, say what, keep proof, and leave the mirror as it is."""
        extends = await ledger.extends(earlier.head)
        continuity = Continuity.between(earlier.head, ledger.head, extends=extends)
        told = continuity.told(earlier.head, ledger.head)
        if continuity is Continuity.RESTORED:
            self._say(f"The server's ledger {told}.")
        if continuity.lost_nothing:
            return
        files = self._keep_both(earlier, ledger.checkpoint)
        try:
            await self._say_losses(ledger)
        except HighcardError as error:
            self._say(f"Not all that the server has lost can be listed: {error}")
        raise HighcardError(
            f"the server's ledger {told}. "
            f"{self._store.database.name} keeps all that it had, and the two checkpoints are in "
            f"{files[0]} and {files[1]}. To copy the server as it is now, give a new --db"
        )

    async def _say_losses(self, ledger: RemoteLedger) -> None:
        index = EntryIndex()
        async for page, _ in ledger.pages():
            for numbered in page:
                index.add(*numbered)
        async for page in entry_pages(self._store):
            for position, entry in page:
                if not isinstance(entry, Sealing):
                    continue
                theirs = index.find(entry.ref)
                if not theirs or theirs.entry.head != entry.head:
                    fate = f"{'replaced' if theirs else 'lost'} {named(entry)}"
                    self._say(f"The server has {fate}, which was entry {position}.")

    def _keep_both(self, earlier: Checkpoint, later: Checkpoint) -> list[Path]:
        database, name = self._store.database, f"conflict-{earlier.head.root.hex()[:12]}"
        if isinstance(database, SqliteDatabase):
            stem = f"{database.path}-{name}"
        else:
            data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            stem = str(data_folder() / name)
        paths = [Path(f"{stem}-{which}.checkpoint") for which in ("earlier", "later")]
        for path, checkpoint in zip(paths, (earlier, later), strict=True):
            replace_file(path, checkpoint.text.encode())
        return paths
