"""A game's log, read back and turned into state, and what a viewer may have of it."""

from collections.abc import Sequence

from msgspec import Struct

from highcard.errors import CorruptGame, Refusal
from highcard.rulesets.highcard.events import Event, PlayerJoined
from highcard.rulesets.highcard.evolve import evolve, rebuild
from highcard.rulesets.highcard.state import Game
from highcard.rulesets.highcard.visibility import visible
from highcard.streams.chain import Entry, Row, canonical, read_chain
from highcard.streams.signing import Seal

# What `evolve` raises on events that chain but that no game could have produced.
_NONSENSE = (LookupError, ValueError)


class RawLog(Struct, frozen=True):
    """A log as a database or an archive holds it. Nothing in it has been checked."""

    id: str
    rows: Sequence[Row]
    seal: Seal | None = None
    imported: bool = False


class Log(Struct):
    """Entries that chain, and the state that they build."""

    state: Game
    entries: list[Entry]
    seal: Seal | None = None
    imported: bool = False

    def extend(self, rows: Sequence[Row]) -> None:
        """Add stored rows that follow the last entry. After CorruptGame the log is of no use."""
        entries = read_chain(self.state.id, rows, after=self.entries[-1])
        try:
            evolve(self.state, *[entry.event for entry in entries])
        except _NONSENSE:
            raise CorruptGame(self.state.id, "its events do not make a game") from None
        self.entries += entries

    def raw(self) -> RawLog:
        rows = [(entry.event.seq, entry.body, entry.hash) for entry in self.entries]
        return RawLog(self.state.id, rows, self.seal, self.imported)

    def events(self, seat: int | None = None) -> list[Event]:
        """Return the events as a seat, or a spectator (None), may see them now."""
        if self.state.ending:
            return [entry.event for entry in self.entries]
        holder, is_open = self._holder(seat), self.state.created.open
        return [visible(entry.event, holder, is_open=is_open) for entry in self.entries]

    def lines(self, seat: int | None = None, after: int = 0, limit: int = 2**31) -> list[bytes]:
        """Return the same as JSON. Once the game has ended, these are its archive's lines."""
        entries = self.entries[after : after + limit]
        if self.state.ending:
            return [self._archive_line(entry) for entry in entries]
        holder, is_open = self._holder(seat), self.state.created.open
        lines = []
        for entry in entries:
            shown = visible(entry.event, holder, is_open=is_open)
            lines.append(entry.body if shown is entry.event else canonical(shown))
        return lines

    def archive(self) -> bytes:
        if not self.state.ending:
            raise Refusal(
                "not_finished", f"game {self.state.id} has not ended, so it has no archive"
            )
        return b"\n".join(self.lines()) + b"\n"

    def _holder(self, seat: int | None) -> PlayerJoined | None:
        return None if seat is None else self.state.entrants[seat]

    def _archive_line(self, entry: Entry) -> bytes:
        line = b'%b,"hash":"%b"' % (entry.body[:-1], entry.hash.hex().encode())
        if self.seal and entry is self.entries[-1]:
            return b'%b,"seal":%b}' % (line, canonical(self.seal))
        return line + b"}"


def read_game(raw: RawLog) -> Log:
    entries = read_chain(raw.id, raw.rows)
    try:
        game = rebuild([entry.event for entry in entries])
    except _NONSENSE:
        raise CorruptGame(raw.id, "its events do not make a game") from None
    if raw.seal and not game.ending:
        raise CorruptGame(raw.id, "it is cut short")
    return Log(game, entries, raw.seal, raw.imported)
