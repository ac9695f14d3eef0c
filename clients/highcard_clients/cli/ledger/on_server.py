"""`checkpoint` and `proof` of a server, which is held to what it has shown before."""

from highcard.errors import HighcardError, Refusal
from highcard.ledger.remote import LedgerBroken, RemoteLedger, fetch_proof, signer_of
from highcard.streams.finding import pasted
from highcard.streams.recorder import is_game_id
from highcard_clients.cli.output import note, result
from highcard_clients.sdk.address import Address, is_link
from highcard_clients.sdk.client import Client
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HttpError
from highcard_clients.sdk.ledger.watching import KeptCheckpoints

_PATIENCE_SECONDS = 30


async def print_checkpoint(server: str) -> None:
    connection = Connection(Address.parse(server), _PATIENCE_SECONDS)
    kept = KeptCheckpoints(connection.address)
    ledger = await RemoteLedger.newest(connection)
    # What a dishonest server sent is evidence, so it is written all the same.
    result(ledger.checkpoint.text)
    await _hold(connection, kept, ledger)


async def print_proof(server: str, game: str) -> None:
    async with Client(server) as client:
        connection, kept = client.connection, KeptCheckpoints(client.address)
        await RemoteLedger.newest(connection)
        game_id = await _find(client, game)
        try:
            proof = await fetch_proof(connection, game_id)
        except HttpError as error:
            code, _, message = error.text.partition(": ")
            raise (
                Refusal(code, message) if code in ("unknown_game", "not_finished") else error
            ) from None
        result(proof.text)
        if not (proof.sealing_of(game_id) and proof.leads_to_root()):
            raise LedgerBroken(f"what {client.address} sent does not prove game {game_id}")
        await _hold(connection, kept, RemoteLedger(connection, proof.checkpoint))


async def _find(client: Client, game: str) -> str:
    """A whole id is not looked up, since it may be a tournament's."""
    wanted = Address.parse(game).game if is_link(game) else pasted(game).lower()
    return wanted if wanted and is_game_id(wanted) else (await client.find(game)).id


async def _hold(connection: Connection, kept: KeptCheckpoints, ledger: RemoteLedger) -> None:
    check = await kept.hold(ledger, await signer_of(connection, ledger.checkpoint, ()))
    if check.status == "failed":
        raise HighcardError(check.message)
    if check.status == "warning":
        note(f"warning: {check.message}")
