"""The checks that a client makes unasked: the ledger only grows, and the player's game is in it."""

import asyncio
from http import HTTPStatus
from pathlib import Path
from typing import Final, Literal, NamedTuple
from urllib.parse import quote

from highcard.errors import BadInput, HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.continuity import Continuity
from highcard.ledger.inclusion import proof_fault
from highcard.ledger.origins import lineage
from highcard.ledger.remote import LedgerBroken, RemoteLedger, fetch_proof, signer_of
from highcard.system.checkpoint_files import keep_newest, read_checkpoint
from highcard.system.home import data_folder
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HttpError

# A server enters a game as soon as it is asked for the proof, so this is only for a sick one.
_MOST_SECONDS: Final = 5


class LedgerCheck(NamedTuple):
    """`failed` is what no honest server does. A `warning` may have an innocent cause."""

    status: Literal["passed", "no_ledger", "unchecked", "warning", "failed"]
    message: str


class KeptCheckpoints:
    """The newest checkpoint of each ledger that was seen at an address, as it was just now.

    Make it before asking the server, so that a server which shows less has really gone back.
    """

    def __init__(self, address: Address) -> None:
        self._address = address
        self._folder = data_folder() / "checkpoints" / quote(address.location + address.prefix, "")
        self._kept: dict[Path, Checkpoint] = {}
        self._damage: BadInput | None = None
        for path in sorted(self._folder.glob("*.checkpoint")):
            try:
                self._kept[path] = read_checkpoint(path)
            except BadInput as error:
                self._damage = error

    @property
    def paths(self) -> list[Path]:
        return list(self._kept)

    async def hold(self, ledger: RemoteLedger, key: str) -> LedgerCheck:
        """Compare a ledger, signed by this key, with what was kept. Then keep its checkpoint."""
        new, whose = ledger.checkpoint, f"the ledger of {self._address}"
        path = self._folder / f"{quote(lineage(new.head.origin)[-60:], '')}.checkpoint"
        check = LedgerCheck("passed", f"{whose} has only grown")
        if self._damage:
            check = LedgerCheck("warning", f"{whose} was not compared: {self._damage}")
        if earlier := self._kept.get(path) or self._replaced(key):
            extends = await ledger.extends(earlier.head)
            continuity = Continuity.between(earlier.head, new.head, extends=extends)
            if not continuity.lost_nothing:
                told = f"{whose} {continuity.told(earlier.head, new.head)}"
                evidence = f"both checkpoints are in {self._keep_both(earlier, new)}"
                if continuity is Continuity.REWRITTEN:
                    # The earlier one stays, so that every later game is held to it too.
                    return LedgerCheck("failed", f"{told}; {evidence}")
                check = LedgerCheck("warning", f"{told}; {evidence}")
                if continuity is Continuity.REPLACED:
                    check = self._of_replacement(f"{told} ({evidence})", earlier, key)
        await asyncio.to_thread(keep_newest, path, new)
        return check

    def _replaced(self, key: str) -> Checkpoint | None:
        """Servers come and go on this machine's ports, so there only the key tells them apart."""
        anyones = not self._address.is_loopback
        same = [kept for kept in self._kept.values() if anyones or kept.signer_among([key])]
        return max(same, key=lambda kept: kept.head.size, default=None)

    def _of_replacement(self, told: str, earlier: Checkpoint, key: str) -> LedgerCheck:
        if self._address.is_loopback or not earlier.signer_among([key]):
            cause = "either its history was replaced, or this is another server or database"
            return LedgerCheck("warning", f"{told}: {cause}")
        return LedgerCheck("failed", f"{told}: its operator has replaced its whole history")

    def _keep_both(self, earlier: Checkpoint, new: Checkpoint) -> Path:
        folder = self._folder / f"conflict-{earlier.head.root.hex()[:12]}"
        keep_newest(folder / "earlier.checkpoint", earlier)
        keep_newest(folder / "later.checkpoint", new)
        return folder


async def check_entered(connection: Connection, key: str, game_id: str, head: bytes) -> LedgerCheck:
    """Check an ended game, given its seal's key and its last hash. This does not raise."""
    try:
        async with asyncio.timeout(_MOST_SECONDS):
            return await _check(connection, key, game_id, head)
    except LedgerBroken as broken:
        return LedgerCheck("failed", str(broken))
    except TimeoutError:
        cause = f"the server has not answered in {_MOST_SECONDS} seconds"
    except (HighcardError, OSError) as error:
        cause = str(error)
    return LedgerCheck("unchecked", f"game {game_id} was not checked against the ledger: {cause}")


async def _check(connection: Connection, key: str, game_id: str, head: bytes) -> LedgerCheck:
    kept = KeptCheckpoints(connection.address)
    try:
        proof = await fetch_proof(connection, game_id)
    except HttpError as error:
        if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):
            raise
        return LedgerCheck("failed", f"game {game_id} has ended, but the ledger lacks it")
    signer = await signer_of(connection, proof.checkpoint, [key])
    if fault := proof_fault(proof, game_id, head, [signer]):
        return LedgerCheck("failed", f"game {game_id} is not proved to be in the ledger: {fault}")
    check = await kept.hold(RemoteLedger(connection, proof.checkpoint), signer)
    if check.status != "passed":
        return check
    return LedgerCheck("passed", f"the game is entry {proof.position:,} of the server's ledger")
