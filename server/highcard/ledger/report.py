"""What an audit of a whole ledger finds."""

from collections import Counter
from collections.abc import Collection
from typing import Any, Final, Literal, cast, get_args

from highcard.ledger.checkpoints import Checkpoint, base64
from highcard.ledger.continuity import Continuity, entries
from highcard.ledger.entries import LedgerEntry, LedgerRestored, Sealing, TournamentSealed
from highcard.ledger.tree import TreeHead
from highcard.streams.report import Check, passed, skipped
from highcard.text.wording import counted

MOST_NAMED: Final = 100

# `unlisted` counts only those that were not there to audit, `queued` are sealed but not entered
# yet. In a mirror, `awaited` are still to be fetched, and `kept` were pruned on the server.
Counted = Literal[
    "games",
    "tournaments",
    "restores",
    "hidden",
    "pruned",
    "kept",
    "unlisted",
    "queued",
    "awaited",
    "foreign_receipts",
]

Place = Literal["database", "mirror", "server"]
_SEEN: Final = {
    "database": "the records",
    "mirror": "those that are here",
    "server": "those that are shown",
}


class LedgerReport:
    def __init__(self, head: TreeHead | None = None, place: Place = "database") -> None:
        """Without a head there is no ledger, or none that can be read."""
        self.head = head
        self.counts: Counter[Counted] = Counter()
        self.failures = 0
        self.place = place
        self._findings: list[Check] = []

    @property
    def ok(self) -> bool:
        return not self.failures

    def fail(self, message: str) -> None:
        self.failures += 1
        if self.failures <= MOST_NAMED:
            self._findings.append(Check("ledger", "failed", message))

    def count(self, entry: LedgerEntry | None) -> None:
        if isinstance(entry, Sealing):
            self.counts["tournaments" if isinstance(entry, TournamentSealed) else "games"] += 1
        elif isinstance(entry, LedgerRestored):
            self.counts["restores"] += 1

    def count_withdrawn(self, reason: str) -> None:
        self.counts[cast(Counted, reason)] += 1

    def withdrew_played(self, game_id: str, *, has_copy: bool) -> None:
        """Note a game that has receipts, and that could not be seen since it is withdrawn."""
        checked = (
            "so your copy was audited"
            if has_copy
            else "and there is no copy to hold your receipts to"
        )
        message = f"game {game_id} is withdrawn, {checked}"
        self._findings.append(skipped("ledger", message))

    def hold_to(
        self, kept: Checkpoint, pinned: Collection[str], known: Collection[str], *, extends: bool
    ) -> None:
        """Judge the ledger by an earlier checkpoint. Pinned keys outrank the known ones."""
        assert self.head
        keys = pinned or known
        if not kept.signer_among(keys):
            if pinned or kept.names_any(keys):
                self.fail("the earlier checkpoint is damaged, or another key signed it")
                return
            unknown = "the earlier checkpoint's signature: give the key of its day with --key"
            self._findings.append(skipped("ledger", unknown))
        continuity = Continuity.between(kept.head, self.head, extends=extends)
        told = f"the ledger {continuity.told(kept.head, self.head)}"
        if continuity.lost_nothing:
            self._findings.append(passed("ledger", told))
        else:
            self.fail(told)

    def lacks(self, game_id: str, shown: Collection[str], known_keys: Collection[str]) -> None:
        """Note a game that has receipts, which show these keys, and no entry and no table."""
        # A player's folder of receipts holds the games of every server that they have played on.
        if shown and known_keys and not set(shown) & set(known_keys):
            self.counts["foreign_receipts"] += 1
        else:
            unless = (
                "" if self.place != "mirror" else ", unless it has run on since the last `mirror`"
            )
            self.fail(f"game {game_id} has receipts, but is neither entered nor running{unless}")

    def checks(self) -> list[Check]:
        checks = list(self._findings)
        if (more := self.failures - MOST_NAMED) > 0:
            checks.append(Check("ledger", "failed", f"and {counted(more, 'more fault')}"))
        if self.head and self.ok:
            records = counted(self.counts["games"], "game")
            if self.counts["tournaments"]:
                records += f" and {counted(self.counts['tournaments'], 'tournament')}"
            matched = f"{_SEEN[self.place]} match them one to one"
            checks.insert(
                0, passed("ledger", f"{entries(self.head.size)}, for {records}; {matched}")
            )
        return checks + self._remarks() if self.head else checks

    def as_json(self) -> dict[str, Any]:
        head = self.head
        return {
            "ok": self.ok,
            "origin": head.origin if head else None,
            "size": head.size if head else None,
            "root": base64(head.root) if head else None,
            **{name: self.counts[name] for name in get_args(Counted)},
            "failures": [check.message for check in self.checks() if check.status == "failed"],
        }

    def _remarks(self) -> list[Check]:
        counts, remarks = self.counts, []
        number = counts["hidden"] + counts["pruned"]
        reasons = f" ({counts['hidden']:,} hidden, {counts['pruned']:,} pruned)" if number else ""
        withdrawn = f"{number:,} withdrawn{reasons}"
        if self.place != "database":
            unseen = f"not seen: {counts['unlisted']:,} unlisted, and {withdrawn}"
            remarks.append(skipped("ledger", unseen))
        elif number:
            remarks.append(passed("ledger", f"{withdrawn}, each with an entry that says so"))
        if counts["kept"]:
            kept = f"{counts['kept']:,} pruned on the server, and kept here"
            remarks.append(passed("ledger", kept))
        if counts["restores"]:
            times = counted(counts["restores"], "time")
            remarks.append(passed("ledger", f"it was restored from a backup {times}, and says so"))
        if counts["queued"]:
            waiting = f"{counts['queued']:,} sealed but not entered yet; the next write enters them"
            remarks.append(skipped("ledger", waiting))
        if counts["awaited"]:
            awaited = f"{counts['awaited']:,} not copied yet; run `highcard mirror` again"
            remarks.append(skipped("ledger", awaited))
        if counts["foreign_receipts"]:
            foreign = (
                f"the receipts of {counted(counts['foreign_receipts'], 'game')} show other keys"
            )
            remarks.append(skipped("ledger", f"{foreign}, and so are another server's"))
        return remarks
