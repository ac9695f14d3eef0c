"""The followers of a push in which each replaces the last, so that a slow reader can skip some."""

from functools import partial

from highcard.live.sending.caller import Caller
from highcard.live.sending.outbox import Outbox


class Subscribers:
    def __init__(self) -> None:
        # Each follower, and the push that it last got.
        self._shown: dict[Outbox, bytes] = {}

    def __len__(self) -> int:
        return len(self._shown)

    def add(self, caller: Caller, shown: bytes) -> None:
        self._shown[caller.outbox] = shown
        caller.on_close(self, partial(self._shown.pop, caller.outbox, None))

    def remove(self, caller: Caller) -> None:
        self._shown.pop(caller.outbox, None)
        caller.on_close(self, None)

    def push(self, latest: bytes) -> None:
        """Send this to whoever lacks it. Call it again later, for those who were backed up."""
        for outbox, shown in self._shown.items():
            if not outbox.is_backed_up:
                self._shown[outbox] = latest
                if shown != latest:
                    outbox.send(latest)
