"""What the commands need of wherever games are kept."""

from collections.abc import AsyncGenerator, Collection, Sequence
from typing import NamedTuple, Protocol

from highcard.errors import HighcardError
from highcard.protocol.summary import StatusFilter, Summary
from highcard.record.audit import Report
from highcard.record.receipts import Note
from highcard.rules.events import Ending, Event
from highcard_clients.cli.output import note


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


class Witness(Protocol):
    """What an audit is given besides the log."""

    @property
    def keys(self) -> Collection[str]: ...

    def notes(self, game_id: str) -> Sequence[Note]: ...


class Source(Protocol):
    async def find(self, game: str) -> str:
        """Return the id that GAME stands for."""

    async def view(self, game_id: str) -> View: ...

    async def audit(self, game_id: str, witness: Witness) -> Report: ...


class Library(Source, Protocol):
    """A source of many games."""

    async def page(
        self, status: StatusFilter | None, player: str | None, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]: ...

    async def count(self) -> int | None: ...

    def audit_all(self, witness: Witness, jobs: int | None) -> AsyncGenerator[Report]: ...
