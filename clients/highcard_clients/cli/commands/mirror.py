"""`mirror`."""

import asyncio
import math
import time
from asyncio import sleep
from collections.abc import (
    Callable,
)
from http import HTTPStatus
from typing import Annotated, Final

import typer

from highcard.errors import HighcardError
from highcard.ledger.continuity import entries
from highcard.services.evidence import Evidence
from highcard.services.mirror import Copied, mirroring
from highcard.system.collector import collect_rarely
from highcard.text.wording import counted
from highcard_clients.cli.audit_text import rules_unchecked
from highcard_clients.cli.options import (
    RulesetFiles,
    public_key,
)
from highcard_clients.cli.output import note, result
from highcard_clients.cli.progress import ProgressBar
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import MAX_DOWNLOAD, Connection, backoff
from highcard_clients.sdk.errors import HttpError, Unreachable

app = typer.Typer()

# A download waits for a busy server for half of this by itself, and without a word.
_PATIENCE_SECONDS: Final = 120
# How long a run that does not follow lets a server keep saying "later".
_LONGEST_WAIT_SECONDS: Final = 3600
_FOLLOWING_SECONDS: Final = 1
_SECONDS_BETWEEN_SAMPLES: Final = 600


@app.command()
def mirror(
    url: Annotated[str, typer.Argument(metavar="URL", help="The server's address.")],
    db: Annotated[
        str,
        typer.Option(
            "--db", metavar="PATH|URL", help="The mirror: a new database, or one that this made."
        ),
    ],
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--key",
            parser=public_key,
            metavar="HEX",
            help="The public key that must sign the checkpoint. [default: the one first seen]",
        ),
    ] = None,
    rulesets: RulesetFiles = None,
    follow: Annotated[bool, typer.Option("--follow", help="Go on copying until Ctrl-C.")] = False,
) -> None:
    """Copy and audit what is new on a server. Exit with 1 if it dropped or changed anything."""
    evidence = Evidence(keys or [], ruleset_files=rulesets or [])
    with ProgressBar() as bar:
        asyncio.run(_mirror(Address.parse(url), db, evidence, bar, follow=follow))


async def _mirror(
    address: Address, db: str, evidence: Evidence, bar: ProgressBar, *, follow: bool
) -> None:
    def say(finding: str) -> None:
        with bar.aside():
            note(finding)

    server = _PatientConnection(address, say, math.inf if follow else _LONGEST_WAIT_SECONDS)
    async with mirroring(server, db, evidence, say, bar) as copier:
        collect_rarely()
        delays, size, next_sample = None, None, 0.0
        while True:
            try:
                copied = await copier.catch_up(sample=(is_due := time.monotonic() >= next_sample))
            except (Unreachable, HttpError) as error:
                if not (follow and _may_pass(error)):
                    raise
                if not delays:
                    say(f"{error}; trying again")
                delays = delays or backoff()
                await sleep(next(delays))
                continue
            bar.clear()
            if copied.size != size or copied.games or copied.tournaments or copied.faults:
                result(_sentence(copied, address))
            if copied.without_rules:
                note(rules_unchecked(copied.without_rules))
            if copied.faults:
                dropped = counted(copied.faults, "record")
                raise HighcardError(f"the server has dropped or changed {dropped}")
            if not follow:
                return
            if is_due:
                next_sample = time.monotonic() + _SECONDS_BETWEEN_SAMPLES
            delays, size = None, copied.size
            await sleep(_FOLLOWING_SECONDS)


class _PatientConnection(Connection):
    """Nobody sits and waits for a mirror, so it can wait as long as a busy server asks."""

    def __init__(self, address: Address, say: Callable[[str], None], most_seconds: float) -> None:
        super().__init__(address, _PATIENCE_SECONDS)
        self._say = say
        self._most_seconds = most_seconds

    async def get(self, path: str, *, limit: int = MAX_DOWNLOAD) -> bytes:
        waited = 0.0
        while True:
            try:
                return await super().get(path, limit=limit)
            except HttpError as error:
                waited += max(error.retry_after or 0, _PATIENCE_SECONDS / 2)
                if error.retry_after is None or waited > self._most_seconds:
                    raise
                self._say(f"{error}; waiting")
                await sleep(error.retry_after)


def _may_pass(error: Unreachable | HttpError) -> bool:
    if isinstance(error, Unreachable):
        return True
    status = error.status
    return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS


def _sentence(copied: Copied, address: Address) -> str:
    news = counted(copied.games, "game")
    if copied.tournaments:
        news += f" and {counted(copied.tournaments, 'tournament')}"
    if changes := [f"{count:,} {change}" for change, count in sorted(copied.withdrawals.items())]:
        news += f" (on the server: {', '.join(changes)})"
    return f"Copied and audited {news}. The ledger of {address} has {entries(copied.size)}.\n"
