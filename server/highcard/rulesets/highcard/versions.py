"""The versions under which a game is recorded and decided. Its first event states them."""

from typing import Final

from msgspec import Struct


class Versions(Struct, frozen=True, gc=False):
    format: int
    rules: int


# What a new game gets. Every earlier version stays readable.
LATEST: Final = Versions(format=1, rules=1)


def is_known(versions: Versions) -> bool:
    return 1 <= versions.format <= LATEST.format and 1 <= versions.rules <= LATEST.rules


def why_too_new(versions: Versions) -> str | None:
    """Say why this release cannot read a game of these versions, if a later one could."""
    if versions.format <= LATEST.format and versions.rules <= LATEST.rules:
        return None
    return (
        f"it has format {versions.format} and rules {versions.rules}, and this release reads up to "
        f"format {LATEST.format} and rules {LATEST.rules}; upgrade Highcard"
    )
