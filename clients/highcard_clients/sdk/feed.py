"""A game's events as they arrive, and the state that they build."""

from collections.abc import Iterable
from typing import Final

import msgspec

from highcard.errors import CorruptGame
from highcard.game.events import GameCreated
from highcard.game.ruleset import Format
from highcard.game.state import Game
from highcard.rulesets.formats import format_in
from highcard.streams.signing import Hex32, Seal
from highcard.streams.stream import Event, TooNew
from highcard_clients.sdk.errors import HistoryLost


class _Heading(msgspec.Struct):
    seq: int
    type: str
    at: str
    hash: Hex32 | None = None
    seal: Seal | None = None


_decode_heading: Final = msgspec.json.Decoder(_Heading).decode


class Feed:
    _format: Format

    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.game: Game | None = None
        # One line for each event; `events` leaves out the types that this release does not know.
        self.lines: list[bytes] = []
        self.events: list[Event] = []
        # Only an ended game's events carry their hashes, and then nothing in them is hidden.
        self.is_whole = True

    @property
    def has_ended(self) -> bool:
        return self.game is not None and self.game.ending is not None

    @property
    def sealed_head(self) -> tuple[str, bytes] | None:
        """The key that sealed an ended game, and the hash that it signed."""
        last = _decode_heading(self.lines[-1])
        return (last.seal.key, bytes.fromhex(last.hash)) if last.seal and last.hash else None

    def extend(self, lines: Iterable[bytes]) -> None:
        """Take the events that come next, and skip any left over from an earlier request."""
        for line in lines:
            try:
                heading = _decode_heading(line)
                if 0 < heading.seq <= len(self.lines):
                    self._compare(heading)
                if heading.seq != len(self.lines) + 1:
                    continue
                if not self.lines:
                    self._format = format_in(line)
                if heading.type in self._format.types:
                    self._apply(self._format.decode(line))
            except TooNew as reason:
                raise CorruptGame(self.game_id, str(reason)) from None
            except (LookupError, ValueError):
                seq = len(self.lines) + 1
                raise CorruptGame(self.game_id, f"event {seq} makes no sense") from None
            self.lines.append(line)
            self.is_whole &= heading.hash is not None

    def _compare(self, again: _Heading) -> None:
        before = _decode_heading(self.lines[again.seq - 1])
        if (before.type, before.at) != (again.type, again.at):
            raise HistoryLost(self.game_id)

    def _apply(self, event: Event) -> None:
        if self.game:
            self.game.evolve(event)
        elif not isinstance(event, GameCreated) or event.game != self.game_id:
            raise CorruptGame(self.game_id, "it does not start with its own game_created")
        else:
            self.game = self._format.begin(event)
        self.events.append(event)
