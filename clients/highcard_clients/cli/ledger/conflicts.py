"""What a mirror does when its server has lost or changed something: say what, and keep proof."""

from collections.abc import AsyncIterator
from pathlib import Path

from highcard.errors import HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.continuity import Continuity
from highcard.ledger.entries import Sealing
from highcard.ledger.inclusion import named
from highcard.ledger.remote import RemoteLedger
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.ledger.reading import entry_pages
from highcard.store.store import Store
from highcard.system.files import sync
from highcard.system.home import data_folder
from highcard_clients.cli.ledger.server_index import ServerIndex
from highcard_clients.cli.output import note


async def conflict(
    store: Store, earlier: Checkpoint, ledger: RemoteLedger, continuity: Continuity
) -> HighcardError:
    """Return the error to end with. The mirror itself is left as it was."""
    files = _keep_both(store, earlier, ledger.checkpoint)
    try:
        async for loss in _losses(store, ledger):
            note(loss)
    except HighcardError as error:
        note(f"Not all that the server has lost can be listed: {error}")
    return HighcardError(
        f"the server's ledger {continuity.told(earlier.head, ledger.head)}. "
        f"{store.database.name} keeps all that it had, and the two checkpoints are in "
        f"{files[0]} and {files[1]}. To copy the server as it is now, give a new --db"
    )


async def _losses(store: Store, ledger: RemoteLedger) -> AsyncIterator[str]:
    with ServerIndex() as index:
        async for page, _ in ledger.pages():
            for numbered in page:
                index.add(numbered)
        async for page in entry_pages(store):
            for position, entry in page:
                if not isinstance(entry, Sealing):
                    continue
                theirs = index.find(entry.ref)
                if not theirs or theirs[1].head != entry.head:
                    fate = "replaced" if theirs else "lost"
                    yield f"The server has {fate} {named(entry)}, which was entry {position}."


def _keep_both(store: Store, earlier: Checkpoint, later: Checkpoint) -> list[Path]:
    database, name = store.database, f"conflict-{earlier.head.root.hex()[:12]}"
    if isinstance(database, SqliteDatabase):
        stem = f"{database.path}-{name}"
    else:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        stem = str(data_folder() / name)
    paths = [Path(f"{stem}-{which}.checkpoint") for which in ("earlier", "later")]
    for path, checkpoint in zip(paths, (earlier, later), strict=True):
        path.write_bytes(checkpoint.text.encode())
        sync(path)
    return paths
