"""A ledger's name. A restore adds a suffix, since the list may go on differently from there."""


def lineage(origin: str) -> str:
    """Return the name that a ledger had before any restore."""
    return "/".join(origin.split("/")[:2])


def restored_origin(origin: str, suffix: str) -> str:
    return f"{lineage(origin)}/{suffix}"
