"""Whether a ledger still holds all that it held at an earlier checkpoint."""

from enum import Enum, auto

from highcard.ledger.origins import lineage
from highcard.ledger.tree import TreeHead
from highcard.text.wording import counted


class Continuity(Enum):
    EXTENDED = auto()
    # Put back from a backup, as it admits by its new origin: with every earlier entry, or without.
    RESTORED = auto()
    ROLLED_BACK = auto()
    # Two histories under one origin, which no honest ledger has.
    REWRITTEN = auto()
    REPLACED = auto()

    @classmethod
    def between(cls, earlier: TreeHead, now: TreeHead, *, extends: bool) -> "Continuity":
        """`extends` is whether the earlier tree is the start of the present one."""
        if lineage(earlier.origin) != lineage(now.origin):
            return cls.REPLACED
        if earlier.origin == now.origin:
            return cls.EXTENDED if extends else cls.REWRITTEN
        return cls.RESTORED if extends else cls.ROLLED_BACK

    @property
    def lost_nothing(self) -> bool:
        return self in (Continuity.EXTENDED, Continuity.RESTORED)

    def told(self, earlier: TreeHead, now: TreeHead) -> str:
        """Return the end of a sentence that starts with "the ledger"."""
        then = f"the {entries(earlier.size)} of the earlier checkpoint"
        match self:
            case Continuity.EXTENDED:
                return f"still holds {then}"
            case Continuity.RESTORED:
                return f"was restored from a backup, and still holds {then}"
            case Continuity.ROLLED_BACK:
                return f"was restored from a backup, and has lost some of {then}"
            case Continuity.REWRITTEN:
                return f"was rewritten: it has dropped, changed or reordered some of {then}"
            case Continuity.REPLACED:
                return f"is {now.origin}, and the earlier checkpoint is of {earlier.origin}"


def entries(number: int) -> str:
    return counted(number, "entry").replace("entrys", "entries")
