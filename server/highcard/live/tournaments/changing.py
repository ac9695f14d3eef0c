"""The operations that change a tournament, each made safe to repeat."""

import unicodedata
from functools import lru_cache, partial
from typing import Final, Protocol

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.game.folding import folded, folded_query
from highcard.game.lookalike import skeletons
from highcard.game.names import checked_name
from highcard.game.seat_proofs import key_of_proof
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk
from highcard.live.sending.caller import Caller
from highcard.live.tables.names import NameCheck
from highcard.live.tournaments.registry import Change, TournamentRegistry
from highcard.live.tournaments.rounds import resume
from highcard.live.tournaments.running import RunningTournament
from highcard.live.websocket.creating import milliseconds
from highcard.protocol import tournaments as p
from highcard.protocol.base import Done, token_hash
from highcard.protocol.masks import stand_in
from highcard.rulesets.catalog import Catalog
from highcard.streams.chain import canonical
from highcard.streams.signing import Signer
from highcard.streams.stream import game_id_from
from highcard.tournaments import commands as c
from highcard.tournaments.decide import game_fields
from highcard.tournaments.events import Settings, WithdrawalCause
from highcard.tournaments.log import UnknownTournament
from highcard.tournaments.state import Tournament

_HOUR: Final = 3600
_DAY: Final = 24 * _HOUR
_skeletons: Final = lru_cache(4096)(skeletons)


class _OrganisersRequest(Protocol):
    @property
    def tournament(self) -> str: ...

    @property
    def token(self) -> str: ...


class Changing:
    def __init__(
        self,
        registry: TournamentRegistry,
        names: NameCheck,
        signer: Signer,
        disk: Disk,
        limits: Limits,
        rulesets: Catalog,
    ) -> None:
        self._rulesets = rulesets
        self._registry = registry
        self._names = names
        self._signer = signer
        self._disk = disk
        self._limits = limits
        self._being_created = 0

    async def create(self, request: p.CreateTournament, caller: Caller) -> p.CreatedTournament:
        settings = _settings(request, self._rulesets)
        same_for_a_retry = canonical(["tournament", request.token, settings])
        tournament_id = game_id_from(self._signer.derive(same_for_a_retry))
        try:
            await self._registry.current(tournament_id)
        except UnknownTournament:
            self._check_room(caller)
            self._being_created += 1
            try:
                organiser = token_hash(tournament_id, request.token)
                await self._registry.create(tournament_id, settings, organiser)
            finally:
                self._being_created -= 1
        return p.CreatedTournament(request.id, True, tournament_id)

    async def enter(self, request: p.Enter, caller: Caller) -> p.Entered:
        running = await self._registry.current(request.tournament)
        _check_playable(running.state.settings, request.ruleset)
        hashed = token_hash(running.id, request.token)
        if entered := running.name_with(hashed):
            await self._registry.change(running, partial(_come_back, running.entrant_with(hashed)))
            return p.Entered(request.id, True, entered)
        name, proof = checked_name(request.name), request.proof
        key = key_of_proof(proof, running.id, hashed, name)
        await self._names.check_name(name, key)

        def enter(change: Change) -> str:
            if entered := running.name_with(hashed):
                return entered
            self._admit(change, c.Enter(name, None, proof, hashed if key else None), caller)
            change.tokens[change.state.seq] = hashed
            return name

        return p.Entered(request.id, True, await self._registry.change(running, enter))

    async def withdraw(self, request: p.Withdraw, caller: Caller) -> Done:
        running = await self._registry.current(request.tournament)
        entrant = _entrant_with(running, request.token)
        await self._registry.change(running, partial(_withdraw, entrant, "withdrew"))
        return Done(request.id, True)

    async def sit_out(self, request: p.SitOut, caller: Caller) -> Done:
        if request.name is None:
            running = await self._registry.current(request.tournament)
            command = c.SitOut(_entrant_with(running, request.token), "asked")
        else:
            running = await self._organised(request)
            command = c.SitOut(_entrant_named(running.state, request.name), "excused")

        def sit_out(change: Change) -> None:
            if command.entrant not in change.state.away:
                change.run(command)

        await self._registry.change(running, sit_out)
        return Done(request.id, True)

    async def readmit(self, request: p.Readmit, caller: Caller) -> p.Entered:
        running = await self._organised(request)
        entrant = _entrant_named(running.state, request.name)
        hashed = token_hash(running.id, request.new_token)

        def readmit(change: Change) -> None:
            if running.entrant_with(hashed) != entrant:
                change.run(c.Readmit(entrant))
                _file_new_token(change, running, hashed)

        await self._registry.change(running, readmit)
        return p.Entered(request.id, True, running.state.entrants[entrant].name)

    async def add_organiser(self, request: p.AddOrganiser, caller: Caller) -> Done:
        running = await self._organised(request)
        hashed = token_hash(running.id, request.new_token)

        def add(change: Change) -> None:
            if not running.is_organisers(hashed):
                change.run(c.AddOrganiser())
                _file_new_token(change, running, hashed)

        await self._registry.change(running, add)
        return Done(request.id, True)

    async def pause(self, request: p.PauseTournament, caller: Caller) -> Done:
        def pause(change: Change) -> None:
            if change.state.ending or not change.state.paused_at:
                change.run(c.Pause())

        await self._registry.change(await self._organised(request), pause)
        return Done(request.id, True)

    async def resume(self, request: p.ResumeTournament, caller: Caller) -> Done:
        await self._registry.change(await self._organised(request), resume)
        return Done(request.id, True)

    async def add_bot(self, request: p.AddBot, caller: Caller) -> p.Entered:
        running = await self._organised(request)
        name, strategy = checked_name(request.name), request.strategy
        self._rulesets.named(running.state.settings.ruleset).strategy_named(strategy)
        await self._names.check_bot(name)

        def add(change: Change) -> None:
            entrants = (change.state.entrants[number] for number in change.state.field)
            bots = [(one.name, one.bot) for one in entrants if one.bot]
            if (name, strategy) in bots:
                return
            if caller.address and len(bots) >= self._limits.address_tournament_bots:
                what = "the tournament has too many of the server's bots"
                raise self._limits.reached("rate_limited", "address_tournament_bots", what)
            self._admit(change, c.Enter(name, strategy), caller)

        await self._registry.change(running, add)
        return p.Entered(request.id, True, name)

    async def remove(self, request: p.RemoveEntrant, caller: Caller) -> Done:
        running = await self._organised(request)
        entrant = _entrant_named(running.state, request.name)
        await self._registry.change(running, partial(_withdraw, entrant, "removed"))
        return Done(request.id, True)

    async def start(self, request: p.StartTournament, caller: Caller) -> Done:
        def start(change: Change) -> None:
            if change.state.status in ("waiting", "aborted"):
                change.run(c.Start())

        await self._registry.change(await self._organised(request), start)
        return Done(request.id, True)

    async def cancel(self, request: p.CancelTournament, caller: Caller) -> Done:
        def cancel(change: Change) -> None:
            if change.state.status != "aborted":
                change.run(c.Cancel("the organiser cancelled it"))

        await self._registry.change(await self._organised(request), cancel)
        return Done(request.id, True)

    async def _organised(self, request: _OrganisersRequest) -> RunningTournament:
        running = await self._registry.current(request.tournament)
        if not running.is_organisers(token_hash(running.id, request.token)):
            raise Refusal("not_organiser", "only the tournament's organiser may do that")
        return running

    def _admit(self, change: Change, entry: c.Enter, caller: Caller) -> None:
        state, per_hour = change.state, self._limits.address_entries_per_hour
        others = [state.entrants[number].name for number in state.field] + state.kept_names
        self._disk.require_room()
        change.run(entry)
        for other in others:
            if not _skeletons(entry.name).isdisjoint(_skeletons(other)):
                raise Refusal("name_taken", f"the name {entry.name!r} looks like {other!r}")
        if caller.address and (wait := caller.address.spend("entries", per_hour / _HOUR, per_hour)):
            what = "your address enters tournaments too often"
            raise self._limits.reached("rate_limited", "address_entries_per_hour", what, wait)

    def _check_room(self, caller: Caller) -> None:
        limits, address = self._limits, caller.address
        if len(self._registry.by_id) + self._being_created >= limits.tournaments:
            what = "the server has too many unfinished tournaments"
            raise limits.reached("busy", "tournaments", what)
        self._disk.require_room()
        per_day = limits.address_tournaments_per_day
        if address and (wait := address.spend("tournaments", per_day / _DAY, per_day)):
            what = "your address creates tournaments too often"
            raise limits.reached("rate_limited", "address_tournaments_per_day", what, wait)


def _check_playable(settings: Settings, ruleset: str | None) -> None:
    if settings.ruleset != (ruleset or CLASSIC):
        message = f"this tournament plays {settings.ruleset}, not {ruleset or CLASSIC}"
        raise Refusal("wrong_ruleset", message)
    if ruleset is None and settings.seats > 2:
        message = f"this tournament seats {settings.seats} at a table; upgrade, or name its ruleset"
        raise Refusal("wrong_ruleset", message)


def _entrant_with(running: RunningTournament, token: str) -> int:
    entrant = running.entrant_with(token_hash(running.id, token))
    if entrant is None:
        raise Refusal("not_entered", "nobody has entered the tournament with this token")
    return entrant


def _entrant_named(state: Tournament, name: str) -> int:
    wanted = folded_query(name)
    for one in reversed(state.entrants):
        if folded(one.name) == wanted or stand_in(one.name) == name:
            return one.entrant
    raise Refusal("not_entered", f"nobody has entered the tournament as {name!r}")


def _file_new_token(change: Change, running: RunningTournament, hashed: str) -> None:
    if hashed in running.tokens.values():
        raise Refusal("bad_request", "the new token has been used in this tournament")
    change.tokens[change.state.seq] = hashed


def _come_back(entrant: int | None, change: Change) -> None:
    if entrant is not None and entrant in change.state.away and not change.state.ending:
        change.run(c.Return(entrant))


def _withdraw(entrant: int, cause: WithdrawalCause, change: Change) -> None:
    if entrant not in change.state.withdrawals:
        change.run(c.Withdraw(entrant, cause))


def _settings(request: p.CreateTournament, rulesets: Catalog) -> Settings:
    packs = {} if request.packs == 1 else {"packs": request.packs}
    return Settings(
        **game_fields(rulesets.named(request.ruleset), request.seats, packs | request.options),
        late_entry=request.late_entry,
        title=unicodedata.normalize("NFC", request.title).strip(),
        format=request.format,
        rounds=request.rounds,
        clock_ms=milliseconds(request.clock),
        pace_ms=milliseconds(request.pace),
        wait_ms=milliseconds(request.wait),
        pause_ms=milliseconds(request.pause),
        unlisted=request.unlisted,
    )
