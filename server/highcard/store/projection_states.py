"""How far each projection has got, which decides whether it may be read."""

from typing import Final, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, select

from highcard.errors import StorageFailed
from highcard.store import schema

_columns: Final = schema.projections.c
STATE: Final = select(_columns.version, _columns.position, _columns.status).where(
    _columns.name == bindparam("name")
)


class State(NamedTuple):
    version: int
    position: str
    # While `building`, rows are missing. While `refreshing`, new rows replace older ones.
    status: Literal["building", "refreshing", "ready"]


def state_of(connection: Connection, name: str) -> State | None:
    row = connection.execute(STATE, {"name": name}).first()
    return State(*row) if row else None


def require_whole(connection: Connection, name: str) -> None:
    """Refuse to read a projection that lacks rows. Call it in the snapshot that reads them."""
    state = state_of(connection, name)
    if state is None or state.status == "building":
        raise StorageFailed(
            f"its {name} would be incomplete, since a rebuild has not finished; "
            "if none is running, run: highcard db rebuild"
        )
