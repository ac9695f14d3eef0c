"""What a server asks of a name before it seats anyone under it."""

from typing import Protocol

from highcard.rules.events import GameCreated


class NameCheck(Protocol):
    async def check_join(
        self, created: GameCreated, name: str, entropy: str | None, *, reserved: bool
    ) -> None:
        """Refuse a new seat. `reserved` is true when a tournament keeps it for this name."""

    async def check_name(self, name: str, key: str | None) -> None:
        """Refuse a table whose bot, or whose host with this public key, has this name."""


class AnyName:
    async def check_join(
        self, created: GameCreated, name: str, entropy: str | None, *, reserved: bool
    ) -> None:
        pass

    async def check_name(self, name: str, key: str | None) -> None:
        pass
