"""The work of `key`."""

import asyncio
from contextlib import suppress
from pathlib import Path

from highcard.system.keyfile import key_path, load_signer
from highcard_clients.cli.options import database_of, server_instead_of_database
from highcard_clients.cli.output import note, result


def print_key(db: str | None, server: str | None, key_file: Path | None) -> None:
    address = server_instead_of_database(db, server)
    key = asyncio.run(_of_server(address) if address else _own(database_of(db), key_file))
    result(f"{key}\n")


async def _of_server(address: str) -> str:
    from highcard_clients.sdk.client import Client

    async with Client(address) as client:
        return await client.key()


async def _own(db: str | None, key_file: Path | None) -> str:
    from highcard.store.database import NoDatabase
    from highcard.store.opening import open_store

    path = key_path(key_file)
    is_new = not path.exists()
    signer = load_signer(key_file)
    if is_new:
        note(f"There was no signing key, so a new one was made: {path}")
    with suppress(NoDatabase):
        async with open_store(db) as store:
            if warning := await store.key_warning(signer):
                note(f"warning: {warning}")
    return signer.public_key
