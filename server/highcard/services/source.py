"""Wherever games and tournaments are kept: a database, a server, or some files."""

from abc import ABC, abstractmethod
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Callable,
    Collection,
    Iterable,
    Mapping,
    Sequence,
)
from typing import Literal, NamedTuple, Protocol

import msgspec

from highcard.audit import KeptBeside, audit
from highcard.errors import BadInput, CorruptGame, HighcardError, Refusal, Withdrawn
from highcard.game.commands import ANY, CLASSIC
from highcard.game.events import Ending
from highcard.game.folding import folded, folded_query
from highcard.ledger.batches import Packed
from highcard.ledger.entries import GameSealed, Sealing
from highcard.ledger.inclusion import named
from highcard.protocol.feed import FeedEvent, FeedQuery
from highcard.protocol.messages import RulesetName
from highcard.protocol.players import Leaderboard, Profile
from highcard.protocol.summary import StatusFilter, Summary
from highcard.rulesets.formats import GAMES, read_game
from highcard.services.ledger import Ledger
from highcard.streams.chain import canonical
from highcard.streams.checks import examine
from highcard.streams.json_lines import read_objects
from highcard.streams.log import RawLog
from highcard.streams.report import Check
from highcard.streams.stream import Event, TooNew
from highcard.system.ruleset_files import is_ruleset_file, load_catalog, load_ruleset
from highcard.text.moments import moment
from highcard.tournaments.log import TOURNAMENTS
from highcard.tournaments.state import Tournament
from highcard.tournaments.view import TournamentSummary, TournamentView

Kind = Literal["game", "tournament"]


class Selection(NamedTuple):
    """Which games a command is about. The fields are those of a list's query."""

    player: str | None = None
    # As events spell a time. A game is in if it ended at `since` or later, and before `until`.
    since: str | None = None
    until: str | None = None
    opponent: str | None = None
    ruleset: str = CLASSIC

    @classmethod
    def of(
        cls, players: Sequence[str], since: str | None, until: str | None, ruleset: str | None
    ) -> "Selection":
        """Take what a user typed."""
        if len(players) > 2:
            raise BadInput("give --player once, or twice for the games in which the two met")
        player, opponent, *_ = *players, None, None
        since, until = (None if text is None else moment(text) for text in (since, until))
        return cls(player, since, until, opponent, ruleset_name(ruleset or CLASSIC))

    @property
    def is_narrowed(self) -> bool:
        """Whether the user has asked for less than the default."""
        return self._replace(ruleset=CLASSIC) != Selection() or self.ruleset not in (CLASSIC, ANY)

    def admits(self, game: Summary) -> bool:
        """Judge a game that has ended."""
        names, ended_at = {folded(seat.name) for seat in game.players}, game.ended_at or ""
        wanted = {folded_query(name) for name in (self.player, self.opponent) if name is not None}
        return (
            wanted <= names
            and self.ruleset in (ANY, game.ruleset)
            and (self.since is None or ended_at >= self.since)
            and (self.until is None or ended_at < self.until)
        )


def ruleset_name(spec: str) -> str:
    """Return the name of the ruleset that a filter means. It need not be at hand."""
    if is_ruleset_file(spec):
        return load_ruleset(spec).name
    try:
        return str(msgspec.convert(spec.lower(), RulesetName))
    except msgspec.ValidationError:
        raise BadInput(f"{spec!r} is not a ruleset's name; see `highcard ruleset list`") from None


class View(NamedTuple):
    """A game as a spectator may see it: its events, and the same as JSON."""

    game_id: str
    events: list[Event]
    lines: list[bytes]
    # The key that sealed the game, if it was imported.
    imported_from: str | None = None
    # Why an archive fails its audit. Its events are then only claims, and may make no game.
    failure: str | None = None
    # Why its server no longer shows it, if it was read from a mirror.
    withdrawn: str | None = None

    @property
    def has_ended(self) -> bool:
        return bool(self.events) and isinstance(self.events[-1], Ending)

    def raise_failure(self) -> None:
        if self.failure:
            raise HighcardError(f"the archive fails its audit: {self.failure}")


class Record(NamedTuple):
    """The log of a game or a tournament, unchecked, and what its source knows of it."""

    raw: RawLog
    kind: Kind = "game"
    # The archive that it was read from. A database's own rows have none.
    text: bytes | None = None
    # The file and the line.
    place: str | None = None
    withdrawn: str | None = None
    # What a database holds beside a game's log, and beside a tournament's.
    beside: KeptBeside | None = None
    check_derived: Callable[[Tournament], Check] | None = None
    # A game that follows its tournament in a file. A scan leaves it to that tournament.
    in_tournament: bool = False

    def view(self) -> View:
        """Nobody vouches for an archive, so it is audited before it is shown."""
        raw = self.raw
        if self.text is None:
            log = read_game(raw)
            if log.state.ending and not raw.seal:
                raise CorruptGame(raw.id, "its seal is missing")
            signer = raw.seal.key if raw.seal and raw.imported else None
            return View(raw.id, log.events(), log.lines(), signer, withdrawn=self.withdrawn)
        report = audit(raw, rulesets=load_catalog())
        signer = report.signer if raw.imported else None
        if report.ok and report.log:
            return View(raw.id, report.log.events(), report.log.lines(), signer)
        lines = [canonical(fields) for _, fields in read_objects(self.text)]
        return View(
            raw.id, examine(GAMES, raw, (), must_end=True).events, lines, signer, report.failure
        )


class Withdrawal(NamedTuple):
    """Stands for a game that the operator has openly hidden or pruned."""

    id: str
    reason: str


class WithdrawnSummary(Summary, frozen=True, kw_only=True):
    """In a mirror's list, a game that its server no longer shows."""

    withdrawn: str


class Batch(Protocol):
    """Some games of a scan. It can be pickled, so that another process does the reading."""

    async def records(self) -> Iterable[Record | BadInput]: ...


class Download(NamedTuple):
    """A batch from a server: logs by the positions of their entries."""

    entries: Mapping[int, Sealing]
    logs: Mapping[int, Packed]

    def record(self, position: int) -> Record:
        entry = self.entries[position]
        kind: Kind = "game" if isinstance(entry, GameSealed) else "tournament"
        raw = self.logs[position].log(entry)
        try:
            (GAMES if kind == "game" else TOURNAMENTS).decoder_for(raw.rows[0][1])
        except TooNew as reason:
            # A server that runs a later release is not a dishonest one.
            raise HighcardError(f"cannot read {named(entry)}: {reason}") from None
        return Record(raw, kind)

    async def records(self) -> Iterable[Record]:
        return map(self.record, self.logs)


class Signed(NamedTuple):
    """A checkpoint or a proof. One that fails is evidence, so it is given all the same."""

    text: str
    warnings: Sequence[str] = ()
    failure: str | None = None


class Source(ABC):
    """The records themselves. Whoever has one need not know where they come from."""

    # Whether `count` is more than a guess.
    counts_exactly = True

    @abstractmethod
    async def find(self, text: str, kind: Kind = "game") -> str:
        """Return the id that a user means by an id, the start of one, `last` or a link."""

    @abstractmethod
    async def fetch(self, record_id: str, kind: Kind = "game") -> Record:
        """Return one record, or refuse."""

    @abstractmethod
    def fetch_games(self, ids: Sequence[str]) -> AsyncIterator[Record | Withdrawal]:
        """Yield a tournament's games. One that is simply not there is left out."""

    @abstractmethod
    async def count(self) -> int:
        """Return how many games a scan will give, or a guess."""

    @abstractmethod
    def scan_games(self) -> AsyncIterator[Batch]: ...

    @abstractmethod
    def scan_tournaments(self) -> AsyncIterator[Record]:
        """Call this after `scan_games`."""

    async def ledger(self) -> Ledger | None:
        return None

    async def shows_withdrawn(self) -> bool:
        """A mirror's owner may read all that it holds, whatever its server has hidden since."""
        return False

    async def view(self, game_id: str) -> View:
        return (await self.fetch(game_id)).view()

    async def named(self, text: str) -> Record:
        """Return the game that a user means, or else the tournament, since their ids look alike."""
        kinds: list[Kind] = ["game", "tournament"]
        unknown = []
        for kind in [kind for kind in kinds if f"/{kind}s/" in text] or kinds:
            try:
                return await self.fetch(await self.find(text, kind), kind)
            except Refusal as refusal:
                if refusal.code != "unknown_game" or isinstance(refusal, Withdrawn):
                    raise
                unknown.append(refusal)
        raise unknown[0]


class Library(Source):
    """A source that also keeps lists, ratings and a ledger: a database or a server."""

    @abstractmethod
    async def games(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[Sequence[Summary], str | None]:
        """Return a page, newest first, and the cursor of the next."""

    @abstractmethod
    def feed(self, query: FeedQuery) -> AsyncGenerator[FeedEvent]:
        """Yield results in the ledger's order, and wait for more."""

    @abstractmethod
    async def rulesets(self) -> Collection[str]:
        """Return the names of the rulesets that may have games here."""

    async def other_rulesets(self, status: StatusFilter | None, chosen: Selection) -> list[str]:
        """Return those with a game that only the choice of ruleset leaves out."""
        if chosen.ruleset == ANY:
            return []
        return [
            name
            for name in sorted({*await self.rulesets()} - {chosen.ruleset})
            if (await self.games(status, chosen._replace(ruleset=name), 1, None))[0]
        ]

    @abstractmethod
    async def tournaments(
        self, status: StatusFilter | None, ruleset: str, limit: int, cursor: str | None
    ) -> tuple[Sequence[TournamentSummary], str | None]: ...

    @abstractmethod
    async def tournament(self, tournament_id: str) -> TournamentView: ...

    @abstractmethod
    async def leaderboard(self, ruleset: str = CLASSIC) -> Leaderboard: ...

    @abstractmethod
    async def profile(self, name: str, ruleset: str = CLASSIC) -> Profile: ...

    @abstractmethod
    def published(self, chosen: Selection) -> AsyncIterator[Record | Withdrawal]:
        """Yield what has ended and is listed, in the ledger's order. Some may not be `chosen`."""

    @abstractmethod
    async def checkpoint(self) -> Signed: ...

    @abstractmethod
    async def proof(self, text: str) -> Signed: ...
