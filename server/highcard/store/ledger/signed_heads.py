"""What was signed under each origin, kept outside the database, which can go back in time.

A replica that lagged, or a file that was copied back, carries no mark. Only this memory keeps
its ledger from signing a second, different history under the same origin.
"""

import asyncio
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from highcard.errors import BadInput, Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.tree import TreeHead
from highcard.record.signing import Signer
from highcard.store.ledger.reading import reading_ledger
from highcard.store.store import Store
from highcard.system.checkpoint_files import keep_newest, read_checkpoint
from highcard.system.home import data_folder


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
        self._latest: Checkpoint | None = None
        # Why the newest checkpoint could be remembered only until this program ends.
        self.trouble: str | None = None

    async def head(self) -> TreeHead:
        """Return the present head. Raise LedgerBehind if it does not extend every earlier one."""
        seen = dict(self._seen)
        async with reading_ledger(self._store) as ledger:
            head = await ledger.head()
        if head == seen.get(head.origin):
            return head
        known = [seen.get(head.origin), _remembered(head.origin)]
        # A snapshot taken after these were known, so that being behind one of them is no race.
        async with reading_ledger(self._store) as ledger:
            status = await ledger.status()
            for earlier in filter(None, known if status.origin == head.origin else ()):
                # A backup that has had no write is the start of what was signed since.
                if not (status.is_backup or await ledger.extends(earlier)):
                    raise LedgerBehind(earlier)
        if head.size >= self._seen.get(head.origin, head).size:
            self._seen[head.origin] = head
        return head

    async def sign(self, signer: Signer) -> Checkpoint:
        head = await self.head()
        if self._latest and self._latest.head == head:
            return self._latest
        checkpoint = Checkpoint.sign(head, signer)
        try:
            await asyncio.to_thread(keep_newest, _path(head.origin), checkpoint)
            self.trouble = None
        except OSError as error:
            self.trouble = f"cannot keep the newest checkpoint in {_path(head.origin)}: {error}"
        self._latest = checkpoint
        return checkpoint


def _remembered(origin: str) -> TreeHead | None:
    with suppress(BadInput):
        return read_checkpoint(_path(origin)).head
    return None


def _path(origin: str) -> Path:
    return data_folder() / "signed" / f"{sha256(origin.encode()).hexdigest()[:32]}.checkpoint"
