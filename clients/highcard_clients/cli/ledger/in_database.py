"""`checkpoint` and `proof` of a database: signed here, or by the server that it mirrors."""

from functools import partial
from pathlib import Path

from highcard.errors import HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.proofs import Proof
from highcard.store.ledger.proving import inclusion_of
from highcard.store.ledger.reading import ledger_status
from highcard.store.ledger.signed_heads import SignedHeads
from highcard.store.opening import open_store
from highcard.store.store import Store
from highcard.system.keyfile import load_signer
from highcard_clients.cli.output import note, result
from highcard_clients.cli.records.in_database import InDatabase


async def print_checkpoint(db: str | None, key_file: Path | None) -> None:
    async with open_store(db) as store:
        result((await _checkpoint(store, key_file)).text)


async def print_proof(db: str | None, key_file: Path | None, game: str) -> None:
    async with open_store(db) as store:
        game_id = await InDatabase(store, db).find(game)
        checkpoint = await _checkpoint(store, key_file)
        inclusion = await store.database.read(partial(inclusion_of, game_id, head=checkpoint.head))
    if not inclusion:
        raise HighcardError(
            f"game {game_id} is not entered yet; run a server, or: highcard db upgrade"
        )
    result(Proof(*inclusion, checkpoint).text)


async def _checkpoint(store: Store, key_file: Path | None) -> Checkpoint:
    status = await ledger_status(store)
    if status.mirror_of:
        if not status.held_checkpoint:
            name = store.database.name
            raise HighcardError(f"{name} is not whole yet; run `highcard mirror` again")
        return Checkpoint.parse(status.held_checkpoint)
    signer, heads = load_signer(key_file), SignedHeads(store)
    checkpoint = await heads.sign(signer)
    for warning in filter(None, (await store.key_warning(signer), heads.trouble)):
        note(f"warning: {warning}")
    return checkpoint
