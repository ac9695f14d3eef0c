"""What the commands need of wherever games are kept."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, NamedTuple, Protocol

from highcard.audit import Report
from highcard.errors import HighcardError
from highcard.protocol.summary import StatusFilter, Summary
from highcard.rulesets.highcard.events import Ending, Event
from highcard.streams.log import Log, RawLog
from highcard_clients.cli.output import note
from highcard_clients.cli.records.selection import Selection

if TYPE_CHECKING:
    from highcard.ledger.report import LedgerReport
    from highcard_clients.cli.records.evidence import Evidence


class View(NamedTuple):
    """A game as a spectator may see it: its events, and the same as JSON."""

    game_id: str
    events: list[Event]
    lines: list[bytes]
    # The key that sealed the game, if it was imported.
    imported_from: str | None = None
    # Why an archive fails its audit. Its events are then only claims, and may make no game.
    failure: str | None = None

    @property
    def has_ended(self) -> bool:
        return bool(self.events) and isinstance(self.events[-1], Ending)

    def note_origin(self) -> None:
        if self.imported_from:
            note(f"game {self.game_id} was imported; it is signed by {self.imported_from}")

    def raise_failure(self) -> None:
        if self.failure:
            raise HighcardError(f"the archive fails its audit: {self.failure}")


class Library(Protocol):
    """A database or a server. What only some commands need of it is loaded only for them."""

    async def find(self, game: str) -> str:
        """Return the id that GAME stands for."""

    async def view(self, game_id: str) -> View: ...

    async def page(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]: ...

    def auditor(self, evidence: "Evidence") -> "Auditor": ...

    def exporter(self) -> "Exporter": ...


class Reports(NamedTuple):
    # Of games, for a progress bar.
    total: int | None
    # The ledger's comes last.
    reports: "AsyncGenerator[Report | LedgerReport]"


class Auditor(Protocol):
    async def game(self, game_id: str) -> Report: ...

    async def tournament(self, text: str) -> Report:
        """Take an id, the start of one, or a link."""

    def everything(self, jobs: int | None) -> AbstractAsyncContextManager[Reports]: ...


class Records(NamedTuple):
    # Of games, for a progress bar.
    total: int
    # A game is a Log and a tournament a RawLog. None is a game that was counted and is left out.
    records: AsyncGenerator[Log | RawLog | None]


class Exporter(Protocol):
    def tournament(self, text: str) -> AsyncIterator[bytes]:
        """Take an id, the start of one, or a link. Yield the archive in whole lines."""

    def ended(self, chosen: Selection) -> AbstractAsyncContextManager[Records]:
        """Give the chosen games and every tournament, if listed, in the ledger's order."""
