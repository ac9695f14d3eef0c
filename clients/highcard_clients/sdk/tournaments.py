"""Organising, finding, following and entering a server's tournaments."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Final

import msgspec

from highcard.errors import BadInput, HighcardError, Refusal
from highcard.game.commands import ANY, CLASSIC, OptionValue
from highcard.game.names import checked_name
from highcard.protocol import tournaments as p
from highcard.protocol.base import Done, token_hash
from highcard.protocol.summary import StatusFilter
from highcard.streams.finding import find_record
from highcard.streams.many_archives import MAX_TOURNAMENT_BYTES
from highcard.streams.stream import is_game_id
from highcard.tournaments import limits
from highcard.tournaments.view import TournamentSummary, TournamentView
from highcard_clients.sdk import names, tournament_tokens
from highcard_clients.sdk.address import Address, locate
from highcard_clients.sdk.channel import ReplyT, Request
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HttpError
from highcard_clients.sdk.name_choices import NAMES_TRIED, NEVER_ADMITTED, default_name, namesakes
from highcard_clients.sdk.tournament import Entry, Join, Tournament, TournamentFollower
from highcard_clients.sdk.tournament_tokens import EntryLock, SavedToken

_OWN_LOOKED_UP: Final = 10
# One more than can be taken.
_MOST_NAMESAKES: Final = limits.MAX_ENTRANTS + 1


class Tournaments:
    """Tokens are kept in the data folder, so another program of this user's can go on with them."""

    def __init__(self, connection: Connection, join: Join) -> None:
        self._connection = connection
        self._address = connection.address
        self._join = join

    async def create(
        self,
        title: str,
        format: p.LiveFormat = "swiss",
        *,
        rounds: int | None = None,
        packs: int = 1,
        clock: float = limits.DEFAULT_CLOCK,
        pace: float = limits.DEFAULT_PACE,
        wait: float = limits.DEFAULT_WAIT,
        pause: float = limits.DEFAULT_PAUSE,
        unlisted: bool = False,
        bots: Sequence[str | tuple[str, str]] = (),
        late_entry: bool = False,
        ruleset: str = CLASSIC,
        seats: int | None = None,
        options: Mapping[str, OptionValue] | None = None,
    ) -> str:
        """Create a tournament and return its id. Each bot is a strategy, or (strategy, name)."""
        token = secrets.token_urlsafe(24)
        request = p.CreateTournament(
            0, token, title, format, rounds, packs, clock, pace, wait, pause, unlisted
        )
        request.late_entry, request.ruleset, request.seats = late_entry, ruleset, seats
        request.options = dict(options or {})
        tournament = (await self._request(request, p.CreatedTournament)).tournament
        tournament_tokens.keep(self._address, tournament, None, token)
        for bot in bots:
            await self.add_bot(tournament, *([bot] if isinstance(bot, str) else bot))
        return tournament

    def organises(self, tournament: str) -> bool:
        return tournament_tokens.organiser_token(self._address, tournament) is not None

    def has_entered(self, tournament: str) -> bool:
        return bool(tournament_tokens.entries(self._address, tournament))

    async def add_bot(self, tournament: str, strategy: str, name: str | None = None) -> str:
        """Enter one of the server's bots, by default under its strategy's name, and return that."""
        token = await self._organiser_token(tournament)
        if name is None:
            taken = await self._taken_names(tournament)
            choices = namesakes(strategy, _MOST_NAMESAKES)
            name = next(one for one in choices if one.casefold() not in taken)
        return (await self._request(p.AddBot(0, tournament, token, strategy, name), p.Entered)).name

    async def start(self, tournament: str) -> None:
        token = await self._organiser_token(tournament)
        await self._request(p.StartTournament(0, tournament, token), Done)

    async def cancel(self, tournament: str) -> None:
        token = await self._organiser_token(tournament)
        await self._request(p.CancelTournament(0, tournament, token), Done)

    async def pause(self, tournament: str) -> None:
        """Pair no new round until `resume`. Games under way go on."""
        token = await self._organiser_token(tournament)
        await self._request(p.PauseTournament(0, tournament, token), Done)

    async def resume(self, tournament: str) -> None:
        token = await self._organiser_token(tournament)
        await self._request(p.ResumeTournament(0, tournament, token), Done)

    async def key(self, tournament: str, name: str | None = None) -> str:
        """Return a secret link that makes another device the organiser, or else this entrant."""
        token, new = await self._organiser_token(tournament), secrets.token_urlsafe(16)
        if name is None:
            await self._request(p.AddOrganiser(0, tournament, token, new), Done)
        else:
            await self._request(p.Readmit(0, tournament, token, name, new), Done)
        return f"{self._address.tournament_link(tournament)}#key={new}"

    async def take_key(self, link: str) -> str | None:
        """Keep what a link from `key` gives. Return the entrant's name, or None for organising."""
        address = Address.parse(link)
        tournament, key = address.game, address.key
        if not (tournament and key and address.token_host == self._address.token_host):
            raise BadInput(f"that is not a link with a key to a tournament at {self._address}")
        got = await self._request(p.GetTournament(0, tournament, key), p.GotTournament)
        if not (got.name or got.organiser):
            raise Refusal("not_entered", "this link no longer works; ask the organiser for another")
        tournament_tokens.keep(self._address, tournament, got.name, key)
        return got.name

    async def sit_out(self, tournament: str, name: str | None = None) -> str:
        """Rest an entry of this user's, or as the organiser anyone's. Return its name."""
        is_ours = name is None or name in tournament_tokens.entries(self._address, tournament)
        if (
            name
            and not is_ours
            and (token := tournament_tokens.organiser_token(self._address, tournament))
        ):
            await self._request(p.SitOut(0, tournament, token, name), Done)
            return name
        name, saved = self._own_entry(tournament, name)
        await self._request(p.SitOut(0, tournament, saved.token), Done)
        return name

    async def come_back(self, tournament: str, name: str | None = None) -> str:
        """End the rest of an entry of this user's, and return its name."""
        name, saved = self._own_entry(tournament, name)
        ruleset = (await self.get(tournament)).ruleset
        request = p.Enter(0, tournament, saved.token, name, ruleset=ruleset)
        return (await self._request(request, p.Entered)).name

    async def remove(self, tournament: str, name: str) -> None:
        token = await self._organiser_token(tournament)
        await self._request(p.RemoveEntrant(0, tournament, token, name), Done)

    async def find(self, tournament: str) -> str:
        """Resolve an id, a unique prefix, a link or `last`. This user's own come first.

        If this client was opened with a link from `key`, it takes that key.
        """
        if (address := self._address).key and address.game:
            await self.take_key(f"{address.tournament_link(address.game)}#key={address.key}")

        async def search(prefix: str | None, limit: int) -> Sequence[str]:
            if ours := await self._own(prefix or "", limit):
                return ours
            page = await self.list(prefix=prefix, limit=limit, ruleset=ANY)
            return [one.id for one in page.tournaments]

        where = str(self._address)
        return await find_record(locate(tournament, where)[1], search, where, "tournament")

    async def get(self, tournament: str) -> TournamentSummary:
        summary = (await self._request(p.GetTournament(0, tournament), p.GotTournament)).summary
        # The id goes on to name a path.
        if summary.id != tournament or not is_game_id(tournament):
            raise HighcardError(f"asked for {tournament!r}, {self._address} sent {summary.id!r}")
        return summary

    async def view(self, tournament: str) -> TournamentView:
        try:
            body = await self._download(tournament, f"/api/tournaments/{tournament}")
            return msgspec.json.decode(body, type=TournamentView)
        except msgspec.DecodeError as error:
            raise HighcardError(f"the server's reply cannot be read: {error}") from None

    async def list(
        self,
        *,
        status: StatusFilter | None = None,
        prefix: str | None = None,
        limit: int = 50,
        cursor: str | None = None,
        ruleset: str = CLASSIC,
    ) -> p.TournamentPage:
        """Return a page of `tournaments`, newest first, and the `cursor` of the next."""
        request = p.ListTournaments(0, status, prefix, limit, cursor, ruleset)
        return await self._request(request, p.TournamentPage)

    async def log(self, tournament: str) -> bytes:
        """Return an ended tournament's own events, as its archive starts with them."""
        return await self._download(tournament, f"/tournaments/{tournament}/log.jsonl")

    async def archive(self, tournament: str) -> bytes:
        """Return an ended tournament's log, followed by its games."""
        return await self._download(tournament, f"/tournaments/{tournament}/archive.jsonl")

    async def watch(self, tournament: str) -> Tournament:
        return Tournament(await self._follow(tournament))

    async def enter(
        self,
        tournament: str,
        name: str | None = None,
        *,
        numbered: bool = False,
        ruleset: str = CLASSIC,
    ) -> Entry:
        """Enter, or resume the entry that this user holds under this name.

        With no name, resume any entry that no running program plays, or enter as the claimed name
        or the login name. With `numbered`, a name that is in use becomes name-2, name-3 and so on.
        The tournament must play `ruleset`, unless that is `any`.
        """
        await self._connection.route_to(tournament)
        summary = await self.get(tournament)
        if ruleset not in (summary.ruleset, ANY):
            raise Refusal(
                "wrong_ruleset", f"this tournament plays {summary.ruleset}, not {ruleset}"
            )
        is_open = summary.status == "waiting" or (numbered and summary.takes_entries)
        first = default_name(self._address) if name is None else checked_name(name)
        may_vary = numbered or name is None
        refused: list[str] = []
        while True:
            choices = await self._choices(tournament, first, refused) if may_vary else [first]
            lock = tournament_tokens.lock_entry(
                self._address, tournament, choices, any_name=name is None, is_open=is_open
            )
            tried = lock.saved.name or ""
            try:
                entered = await self._send_entry(lock, tried, summary.ruleset)
                return Entry(await self._follow(tournament), entered, lock, self._join)
            except Refusal as refusal:
                lock.release()
                await names.warn_if_lost(self._connection, tried, refusal)
                if refusal.code in NEVER_ADMITTED:
                    tournament_tokens.forget(lock.saved)
                if refusal.code == "name_not_claimed" and names.key_for(self._address, tried):
                    # The operator has released it, or this is a new database.
                    names.forget_claim(self._address)
                    if names.key_for(self._address, tried):
                        raise
                elif refusal.code == "name_taken" and may_vary and len(refused) < NAMES_TRIED:
                    refused.append(tried)
                else:
                    raise

    async def withdraw(self, tournament: str, name: str | None = None) -> str:
        """Withdraw an entry of this user's without following it, and return its name."""
        is_open = (await self.get(tournament)).status == "waiting"
        name, saved = self._own_entry(tournament, name)
        await self._request(p.Withdraw(0, tournament, saved.token), Done)
        if is_open:
            tournament_tokens.forget(saved)
        return name

    def _own_entry(self, tournament: str, name: str | None) -> tuple[str, SavedToken]:
        ours = tournament_tokens.entries(self._address, tournament)
        ours = {one: ours[one] for one in ours if name is None or one == checked_name(name)}
        if not ours:
            who = f" as {name!r}" if name else ""
            raise Refusal("not_entered", f"you have not entered the tournament{who} from here")
        if len(ours) > 1:
            raise BadInput(f"you have entered as {', '.join(ours)}; name one")
        return ours.popitem()

    async def _own(self, prefix: str, limit: int) -> Sequence[str]:
        """This machine's servers share one list of tokens, so each is asked for."""
        ours = dict.fromkeys(one.tournament for one in tournament_tokens.remembered(self._address))
        found = []
        for tournament in [one for one in ours if one.startswith(prefix)][:_OWN_LOOKED_UP]:
            with suppress(Refusal):
                found.append((await self.get(tournament)).id)
            if len(found) == limit:
                break
        return found

    async def _choices(self, tournament: str, first: str, refused: Sequence[str]) -> Sequence[str]:
        """Return the names to try: the first as it is, since its key may have entered it."""
        ours = tournament_tokens.entries(self._address, tournament)
        taken = await self._taken_names(tournament) if refused else set()
        return [
            one
            for one in namesakes(first, _MOST_NAMESAKES)
            if one not in refused and (one in ours or one.casefold() not in taken)
        ]

    async def _send_entry(self, lock: EntryLock, name: str, ruleset: str) -> str:
        tournament, token = lock.saved.tournament, lock.saved.token
        proof = names.proof_for(self._address, tournament, token_hash(tournament, token), name)
        request = p.Enter(0, tournament, token, name, proof, ruleset)
        return (await self._request(request, p.Entered)).name

    async def _taken_names(self, tournament: str) -> set[str]:
        return {standing.name.casefold() for standing in (await self.view(tournament)).standings}

    async def _follow(self, tournament: str) -> TournamentFollower:
        follower = TournamentFollower(self._connection, tournament)
        await follower.start()
        return follower

    async def _organiser_token(self, tournament: str) -> str:
        if token := tournament_tokens.organiser_token(self._address, tournament):
            return token
        await self.get(tournament)
        raise Refusal(
            "not_organiser",
            "only the tournament's organiser may do that, from the data folder or the browser "
            "in which it was created; `highcard tournament key` there prints a link for others",
        )

    async def _download(self, tournament: str, path: str) -> bytes:
        # This refuses whatever is not an id, before it goes into a path.
        await self.get(tournament)
        try:
            return await self._connection.get(path, limit=MAX_TOURNAMENT_BYTES)
        except HttpError as error:
            raise error.as_refusal(f"tournament {tournament}") from None

    async def _request(self, request: Request, reply_type: type[ReplyT]) -> ReplyT:
        return await self._connection.request(request, reply_type)
