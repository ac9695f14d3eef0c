"""What a server allows. `highcard serve --limit NAME=VALUE` changes any of these."""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct

from highcard.errors import BadInput, Refusal

_MIB: Final = 2**20
_MOST: Final = 2**53


class Limits(Struct, frozen=True, kw_only=True):
    message_bytes: int = 16 * 1024
    seat_changes: int = 200
    requests_per_second: int = 200
    request_burst: int = 500
    games_followed: int = 100
    ended_game_events: int = 400_000
    unsent_bytes: int = _MIB
    unsent_seconds: int = 30
    total_unsent_bytes: int = 256 * _MIB
    waiting_commands: int = 10_000
    waiting_reads: int = 2_000
    address_requests_per_second: int = 1_000
    address_tables_per_minute: int = 60
    free_disk_bytes: int = 256 * _MIB
    connections: int = 20_000
    address_connections: int = 500
    tables: int = 20_000
    address_tables: int = 50
    unstarted_seconds: int = 15 * 60
    idle_seconds: int = 24 * 60 * 60
    silent_seconds: int = 40
    claims: int = 100_000
    address_claims_per_hour: int = 60
    tournaments: int = 1_000
    tournaments_followed: int = 10
    address_tournaments_per_day: int = 20
    address_entries_per_hour: int = 300
    address_tournament_bots: int = 32
    unstarted_tournament_seconds: int = 7 * 24 * 60 * 60
    feed_readers: int = 1_000
    address_feed_readers: int = 100
    batch_entries: int = 128
    batch_bytes: int = 4 * _MIB

    @classmethod
    def parse(cls, settings: Iterable[str]) -> "Limits":
        chosen = {}
        for setting in settings:
            name, _, value = setting.partition("=")
            name = name.replace("-", "_")
            if name not in cls.__struct_fields__:
                known = ", ".join(cls.__struct_fields__)
                raise BadInput(f"there is no limit {name!r}; the limits are {known}")
            if not (value.isascii() and value.isdigit() and 0 < int(value[:20]) <= _MOST):
                raise BadInput(f"write {name}=N with a whole number from 1 to 2^53, not {value!r}")
            chosen[name] = int(value)
        return cls(**chosen)

    def reached(self, code: str, name: str, what: str, wait: float | None = None) -> Refusal:
        """Return the refusal for a limit, which names it."""
        message = f"{what} (the limit {name} is {getattr(self, name)})"
        return Refusal(code, message, retry_after=wait)
