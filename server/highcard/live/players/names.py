"""Who may claim a name, and who may sit under one."""

from functools import partial

from highcard.errors import Refusal
from highcard.game.events import GameCreated
from highcard.game.names import checked_name
from highcard.game.seat_proofs import is_signed_claim, key_of_proof
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk
from highcard.live.sending.caller import Caller
from highcard.live.tables.pacer import Pacer
from highcard.protocol.base import Done
from highcard.protocol.players import Claim
from highcard.store.players import names
from highcard.store.store import Store


class Names:
    def __init__(self, store: Store, pacer: Pacer, disk: Disk, limits: Limits) -> None:
        self._store = store
        self._pacer = pacer
        self._disk = disk
        self._limits = limits

    async def claim(self, request: Claim, caller: Caller) -> Done:
        name, read = checked_name(request.name), self._store.database.read
        if name in (".", ".."):
            raise Refusal("bad_request", "no address could lead to that name's profile")
        async with self._pacer.reading():
            if not is_signed_claim(name, request.key, request.signature):
                raise Refusal("bad_request", "the signature is not that key's claim to this name")
            if await read(partial(names.is_claimed_by, name=name, key=request.key)):
                return Done(request.id, True)
            self._check_room(caller, await read(names.count_claims))
        await names.claim(self._store, name, request.key, request.signature)
        return Done(request.id, True)

    async def check_join(
        self, created: GameCreated, name: str, entropy: str | None, *, reserved: bool
    ) -> None:
        key = key_of_proof(entropy, created.game, created.commitment, name)
        # An entrant's name was checked on entry, and a claim made since must not cost them a game.
        await (self.check_bot(name) if reserved and not key else self.check_name(name, key))

    async def check_name(self, name: str, key: str | None) -> None:
        holders = await self._holders_unless_blocked(name)
        if key and holders.get(name) == key:
            return
        for held in holders:
            raise names.taken(name, held)
        # A proof in a log shows as a verified seat, so only the holder's may get there.
        if key:
            raise Refusal("name_not_claimed", f"nobody holds the name {name!r}; claim it first")

    async def check_bot(self, name: str) -> None:
        """A bot is marked as one, so a claim to `counter` need not take that bot away."""
        await self._holders_unless_blocked(name)

    async def _holders_unless_blocked(self, name: str) -> dict[str, str]:
        return await self._store.database.read(partial(names.holders_like, name=name))

    def _check_room(self, caller: Caller, claimed: int) -> None:
        limits = self._limits
        if claimed >= limits.claims:
            raise limits.reached("busy", "claims", "the server takes no more names")
        self._disk.require_room()
        hourly = limits.address_claims_per_hour
        if caller.address and (wait := caller.address.spend("claims", hourly / 3600, hourly)):
            what = "your address claims names too fast"
            raise limits.reached("rate_limited", "address_claims_per_hour", what, wait)
