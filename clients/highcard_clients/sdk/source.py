"""A server as a source of records. They are downloaded and judged here, never taken on trust."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from types import UnionType
from typing import Final, TypeVar
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from highcard.errors import BadInput, HighcardError, Refusal, UnknownGame, Withdrawn
from highcard.game.commands import ANY, CLASSIC
from highcard.ledger.entries import GameSealed, Sealing, TournamentSealed, listed_id, ref
from highcard.ledger.inclusion import named
from highcard.ledger.remote import WINDOW, LedgerBroken, RemoteLedger, fetch_proof, signer_of
from highcard.ledger.tree import TreeHead
from highcard.protocol.feed import FeedEvent, FeedQuery
from highcard.protocol.players import Leaderboard, Profile
from highcard.protocol.summary import StatusFilter, Summary
from highcard.rulesets.formats import parse_archive
from highcard.services.ledger import LONGEST_LAG_SECONDS, Latest, Ledger
from highcard.services.source import (
    Batch,
    Download,
    Kind,
    Library,
    Record,
    Selection,
    Signed,
    View,
    Withdrawal,
)
from highcard.streams.chain import canonical
from highcard.streams.finding import whole_id
from highcard.streams.log import RawLog
from highcard.tournaments.log import parse_tournament
from highcard.tournaments.view import TournamentSummary, TournamentView
from highcard_clients.sdk.client import Client
from highcard_clients.sdk.errors import HttpError, ServerTooOld
from highcard_clients.sdk.ledger.watching import KeptCheckpoints

T = TypeVar("T")

_GAMES_AT_ONCE: Final = 4


class ServerSource(Library):
    def __init__(self, client: Client) -> None:
        self._client = client
        self._connection = client.connection
        self._ledger: _ServerLedger | None = None

    async def find(self, text: str, kind: Kind = "game") -> str:
        if kind == "tournament":
            return await self._client.tournaments.find(text)
        return whole_id(text) or (await self._client.find(text, ruleset=ANY)).id

    async def fetch(self, record_id: str, kind: Kind = "game") -> Record:
        client = self._client
        if kind == "tournament":
            text = await client.tournaments.log(record_id)
            imported = (await client.tournaments.get(record_id)).imported
        else:
            # First, since only HTTP tells a game that was withdrawn from one that is unknown.
            text = await client.archive(record_id)
            imported = (await client.get(record_id)).imported
        sent = f"what {client.address} sent for {kind} {record_id}"
        try:
            raw = (parse_archive if kind == "game" else parse_tournament)(text)
        except BadInput as error:
            raise HighcardError(f"cannot read {sent}: {error}") from None
        if raw.id != record_id:
            raise HighcardError(f"{sent} is not that {kind}'s archive")
        return Record(replace(raw, imported=imported), kind, text)

    async def view(self, game_id: str) -> View:
        if (await self._client.get(game_id)).ended_at is None:
            async with await self._client.watch(game_id) as table:
                events = table.events
            running = View(game_id, events, [canonical(event) for event in events])
            if not running.has_ended:
                return running
        return await super().view(game_id)

    async def fetch_games(self, ids: Sequence[str]) -> AsyncIterator[Record | Withdrawal]:
        if self._ledger:
            ids = list(dict.fromkeys(ids))
            found = [self._ledger.index.find(ref(game_id)) for game_id in ids]
            entries = {one.position: one.entry for one in found if one and listed_id(one.entry)}
            unlisted = set(ids) - {listed_id(entry) for entry in entries.values()}
            for start in range(0, len(positions := sorted(entries)), WINDOW):
                window = {at: entries[at] for at in positions[start : start + WINDOW]}
                async for _, game in self._ledger.records(window):
                    if game:
                        yield game
            ids = [game_id for game_id in ids if game_id in unlisted]
        for start in range(0, len(ids), _GAMES_AT_ONCE):
            for game in await asyncio.gather(*map(self._game, ids[start : start + _GAMES_AT_ONCE])):
                if game:
                    yield game

    async def count(self) -> int:
        return (await self.ledger()).index.count_shown()

    async def scan_games(self) -> AsyncIterator[Batch]:
        ledger = await self.ledger()
        for window in ledger.windows(GameSealed):
            yield await ledger.download(window)

    async def scan_tournaments(self) -> AsyncIterator[Record]:
        ledger = await self.ledger()
        for window in ledger.windows(TournamentSealed):
            for record in await (await ledger.download(window)).records():
                yield record

    async def ledger(self) -> "_ServerLedger":
        if not self._ledger:
            remote = await RemoteLedger.newest(self._connection)
            key = await signer_of(self._connection, remote.checkpoint, ())
            self._ledger = _ServerLedger(self._client, remote, key)
            await self._ledger.read()
        return self._ledger

    async def games(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[Sequence[Summary], str | None]:
        filters = chosen._asdict()
        page = await self._client.games(status=status, limit=limit, cursor=cursor, **filters)
        return page.games, page.cursor

    def feed(self, query: FeedQuery) -> AsyncGenerator[FeedEvent]:
        return self._client.feed(after=query.after, ruleset=query.ruleset, player=query.player)

    async def rulesets(self) -> Collection[str]:
        """A server says which it hosts now, and its newest games may be of others."""
        names = {game.ruleset for game in (await self._client.games(ruleset=ANY)).games}
        with suppress(ServerTooOld):
            names.update(ruleset.name for ruleset in await self._client.rulesets())
        return names

    async def tournaments(
        self, status: StatusFilter | None, ruleset: str, limit: int, cursor: str | None
    ) -> tuple[Sequence[TournamentSummary], str | None]:
        page = await self._client.tournaments.list(
            status=status, limit=limit, cursor=cursor, ruleset=ruleset
        )
        return page.tournaments, page.cursor

    async def tournament(self, tournament_id: str) -> TournamentView:
        return await self._client.tournaments.view(tournament_id)

    async def leaderboard(self, ruleset: str = CLASSIC) -> Leaderboard:
        return await self._json(f"/api/players?ruleset={_quoted(ruleset)}", Leaderboard)

    async def profile(self, name: str, ruleset: str = CLASSIC) -> Profile:
        return await self._json(f"/api/players/{_quoted(name)}?ruleset={_quoted(ruleset)}", Profile)

    async def published(self, chosen: Selection) -> AsyncIterator[Record | Withdrawal]:
        """Hold each record to its entry. After the last, raise if any had to be left out."""
        ledger = await self.ledger()
        for window in ledger.windows(Sealing):
            async for position, record in ledger.records(window):
                entry = window[position]
                if not record:
                    ledger.report.fail(
                        f"{named(entry)} is entry {position}, but the server lacks it"
                    )
                elif isinstance(record, Record) and record.raw.rows[-1][2].hex() != entry.head:
                    ledger.report.fail(f"{named(entry)} is not the one that the ledger holds")
                else:
                    yield record
        for first in ledger.report.as_json()["failures"]:
            raise HighcardError(f"{first}; `highcard audit --all` says more")

    async def checkpoint(self) -> Signed:
        kept = KeptCheckpoints(self._client.address)
        remote = await RemoteLedger.newest(self._connection)
        return await self._held_to(kept, remote, remote.checkpoint.text)

    async def proof(self, text: str) -> Signed:
        kept, game_id = KeptCheckpoints(self._client.address), await self.find(text)
        try:
            proof = await fetch_proof(self._connection, game_id)
        except HttpError as error:
            raise error.as_refusal(f"game {game_id}") from None
        if not (proof.sealing_of(game_id) and proof.leads_to_root()):
            failure = f"what {self._client.address} sent does not prove game {game_id}"
            return Signed(proof.text, failure=failure)
        remote = RemoteLedger(self._connection, proof.checkpoint)
        return await self._held_to(kept, remote, proof.text)

    async def _held_to(self, kept: KeptCheckpoints, remote: RemoteLedger, text: str) -> Signed:
        """Compare a checkpoint with those that the server has shown before."""
        try:
            key = await signer_of(self._connection, remote.checkpoint, ())
            status, message = await kept.hold(remote, key)
        except LedgerBroken as broken:
            status, message = "failed", str(broken)
        warnings = [message] if status == "warning" else []
        return Signed(text, warnings, message if status == "failed" else None)

    async def _game(self, game_id: str) -> Record | Withdrawal | None:
        try:
            text = await self._client.archive(game_id)
        except Withdrawn as withdrawn:
            return Withdrawal(game_id, withdrawn.reason)
        except UnknownGame:
            return None
        with suppress(BadInput):
            return Record(parse_archive(text), text=text)
        return Record(RawLog(game_id, ()), text=text)

    async def _json(self, path: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(await self._connection.get(path), type=shape)
        except HttpError as error:
            raise error.as_refusal(path) from None
        except msgspec.DecodeError as error:
            raise HighcardError(f"the server's answer cannot be read: {error}") from None


class _ServerLedger(Ledger):
    def __init__(self, client: Client, remote: RemoteLedger, key: str) -> None:
        super().__init__(remote.head, "server", key)
        self.remote = self._latest = remote
        self._client = client
        self._key = key

    async def read(self) -> None:
        async for page, _ in self._latest.pages(self.size_read):
            self.take(page)

    def windows(self, kind: type[Sealing] | UnionType) -> Iterator[dict[int, Sealing]]:
        """Yield the listed entries of a kind, in order, a download at a time."""
        for start in range(0, size := self.remote.head.size, WINDOW):
            listed = self.index.listed(start, min(start + WINDOW, size))
            if window := {at: one for at, one in listed.items() if isinstance(one, kind)}:
                yield window

    async def download(self, window: Mapping[int, Sealing]) -> Download:
        shown = {at: one for at, one in window.items() if not self.index.withdrawal(one.ref)}
        return Download(shown, await self.remote.logs(shown))

    async def records(
        self, window: Mapping[int, Sealing]
    ) -> AsyncIterator[tuple[int, Record | Withdrawal | None]]:
        """Yield each log, unchecked, or None if it is neither given nor withdrawn."""
        download = await self.download(window)
        if len(download.logs) < len(download.entries):
            await self.catch_up()
        for position, entry in window.items():
            if position in download.logs:
                yield position, download.record(position)
            elif reason := self.index.withdrawal(entry.ref):
                yield position, Withdrawal(listed_id(entry) or "", reason)
            else:
                yield position, None

    async def extends(self, earlier: TreeHead) -> bool:
        return await self.remote.extends(earlier)

    async def catch_up(self, ids: Collection[str] = ()) -> Latest:
        """It takes a server a moment to enter things. Once it has failed, it gets no such grace."""
        if self.report.ok:
            await asyncio.sleep(LONGEST_LAG_SECONDS)
        newest = await RemoteLedger.newest(self._client.connection)
        is_signed = newest.checkpoint.signer_among([self._key])
        if not (is_signed and await newest.extends(self._latest.head)):
            raise LedgerBroken(f"{self._client.address} changed its ledger while it was read")
        self._latest = newest
        await self.read()
        return Latest()

    async def is_running(self, game_id: str) -> bool:
        try:
            return (await self._client.get(game_id)).ended_at is None
        except Refusal as refusal:
            if refusal.code not in ("unknown_game", "corrupt_game"):
                raise
            return False

    async def unscanned(self) -> AsyncIterator[str]:
        cursor = None
        while True:
            page = await self._client.games(status="ended", cursor=cursor, ruleset=ANY)
            for summary in page.games:
                yield summary.id
            if not (cursor := page.cursor):
                return


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")
