"""What was signed under each origin, kept outside the database, which can go back in time.

A replica that lagged, or a file that was copied back, carries no mark. Only this memory keeps
its ledger from signing a second, different history under the same origin.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from highcard.errors import BadInput, HighcardError, Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.tree import TreeHead
from highcard.store.ledger import queries
from highcard.store.store import Store
from highcard.streams.signing import Signer
from highcard.system.checkpoint_files import keep_newest, read_checkpoint
from highcard.system.home import data_folder

_T = TypeVar("_T")


class LedgerBehind(Refusal):
    def __init__(self, known: TreeHead) -> None:
        message = (
            f"the database has gone back in time: its ledger lacks entries that it had at size "
            f"{known.size}. `highcard db upgrade`, or any other write, records that as a restore"
        )
        super().__init__("storage_failed", message, retry_after=1)
        self.origin = known.origin


class SignedHeads:
    def __init__(self, store: Store) -> None:
        self._store = store
        # Another server may have signed a head that this one has only seen.
        self._seen: dict[str, TreeHead] = {}
        self._origin = ""
        self._latest: Checkpoint | None = None
        # Why the newest checkpoint could be remembered only until this program ends.
        self.trouble: str | None = None

    async def check(self) -> None:
        """Raise LedgerBehind unless the present head extends every earlier one."""
        await self._observe(lambda connection, head: None)

    async def sign(self, signer: Signer) -> Checkpoint:
        return (await self.sign_beside(signer, lambda connection, head: None))[0]

    async def sign_beside(
        self, signer: Signer, work: Callable[[Connection, TreeHead], _T]
    ) -> tuple[Checkpoint, _T]:
        """Sign the present head, and return with it what `work` reads from the same snapshot."""
        head, outcome = await self._observe(work)
        if self._latest and self._latest.head == head:
            return self._latest, outcome
        checkpoint = Checkpoint.sign(head, signer)
        try:
            await asyncio.to_thread(keep_newest, _path(head.origin), checkpoint)
            self.trouble = None
        except OSError as error:
            self.trouble = f"cannot keep the newest checkpoint in {_path(head.origin)}: {error}"
        self._latest = checkpoint
        return checkpoint, outcome

    async def _observe(self, work: Callable[[Connection, TreeHead], _T]) -> tuple[TreeHead, _T]:
        if self._store.lacks_ledger:
            name = self._store.database.name
            raise HighcardError(f"{name} has no ledger yet; run: highcard db upgrade")
        while True:
            # Known before the snapshot is taken, so that being behind one of them is no race.
            origin = self._origin
            known = {self._seen.get(origin), _remembered(origin)}
            head, outcome = await self._store.database.read(partial(_read, known, work))
            self._origin = head.origin
            if head.origin == origin:
                if head.size >= self._seen.get(origin, head).size:
                    self._seen[origin] = head
                return head, outcome


def _read(
    known: Iterable[TreeHead | None],
    work: Callable[[Connection, TreeHead], _T],
    connection: Connection,
) -> tuple[TreeHead, _T]:
    status = queries.status(connection)
    head = queries.head(connection, status)
    # A backup that has had no write is the start of what was signed since.
    for earlier in () if status.is_backup else known:
        if not earlier or earlier == head or earlier.origin != head.origin:
            continue
        if not queries.extends(connection, status, earlier):
            raise LedgerBehind(earlier)
    return head, work(connection, head)


def _remembered(origin: str) -> TreeHead | None:
    with suppress(BadInput):
        return read_checkpoint(_path(origin)).head
    return None


def _path(origin: str) -> Path:
    return data_folder() / "signed" / f"{sha256(origin.encode()).hexdigest()[:32]}.checkpoint"
