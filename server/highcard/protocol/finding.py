"""Which game a user means by the start of an id, or by `last`."""

from collections.abc import Sequence

from highcard.errors import BadInput, UnknownGame
from highcard.protocol.summary import Summary


def the_one_meant(wanted: str, found: Sequence[Summary], where: str) -> str:
    """Return the id of the only game that a search found, or say why there is none."""
    if wanted == "last" and not found:
        raise BadInput(f"{where} lists no game that `last` could mean")
    if not (wanted and found):
        raise UnknownGame(wanted)
    if len(found) > 1:
        ids = ", ".join(summary.id for summary in found)
        raise BadInput(f"{wanted!r} starts more than one game's id, among them {ids}")
    return found[0].id
