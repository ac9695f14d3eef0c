"""What a server asks of a name before it seats anyone under it."""

from typing import Protocol

from highcard.game.events import GameCreated


class NameCheck(Protocol):
    async def check_join(
        self, created: GameCreated, name: str, entropy: str | None, *, reserved: bool
    ) -> None:
        """Refuse a new seat. `reserved` is true when a tournament keeps it for this name."""

    async def check_name(self, name: str, key: str | None) -> None:
        """Refuse a table whose host, with this public key, has this name."""

    async def check_bot(self, name: str) -> None:
        """Refuse a table one of whose bots has this name."""
