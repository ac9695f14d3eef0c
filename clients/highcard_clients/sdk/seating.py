"""Taking a seat: under which name, and what to try next when that is refused."""

from dataclasses import replace

from highcard.errors import Refusal
from highcard.game.names import checked_name
from highcard.protocol.messages import Got
from highcard.rulesets.catalog import Catalog
from highcard_clients.sdk import names, saved_seats
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.name_choices import NAMES_TRIED, NEVER_ADMITTED
from highcard_clients.sdk.seat_follower import SeatFollower


async def take_seat(
    connection: Connection,
    got: Got,
    name: str | None,
    token: str | None,
    rulesets: Catalog,
    *,
    numbered: bool,
) -> SeatFollower:
    address, table = connection.address, got.table
    name = None if name is None else checked_name(name)
    refused: list[str] = []
    while True:
        if name and not numbered:
            lock = saved_seats.lock_named(address, table.id, table.commitment, name, token)
        else:
            lock = saved_seats.lock_any(address, table, name, refused)
        follower = SeatFollower(connection, lock, got, rulesets, reserved=bool(token))
        try:
            await follower.start()
        except Refusal as refusal:
            if refusal.code in NEVER_ADMITTED:
                lock.forget()
            await names.warn_if_lost(connection, follower.name, refusal)
            may_vary = (numbered or not name) and len(refused) < NAMES_TRIED
            if refusal.code == "name_not_claimed" and names.key_for(address, follower.name):
                # The operator has released it, or this is a new database.
                names.forget_claim(address)
                address = replace(address, stands_in_for=None)
            elif refusal.code == "name_taken" and may_vary:
                refused.append(follower.name)
            else:
                raise
        else:
            return follower
