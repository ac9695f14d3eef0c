"""Which schema a database has, and whether this release can use it."""

from typing import NamedTuple

from sqlalchemy import Connection, inspect, text

from highcard.errors import BadInput
from highcard.store import schema


class Contents(NamedTuple):
    revision: str | None
    tables: frozenset[str]

    @property
    def is_older(self) -> bool:
        return self.revision not in (None, schema.REVISION)


def contents_of(connection: Connection, name: str) -> Contents:
    """Refuse a database that is another program's, or a newer release's."""
    tables = frozenset(inspect(connection).get_table_names())
    if not tables:
        return Contents(None, tables)
    if not tables >= {"alembic_version", schema.events.name, schema.seals.name}:
        raise BadInput(f"{name} is not a Highcard database: it holds other tables")
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in schema.REVISIONS:
        raise BadInput(
            f"{name} is from a newer release: it has schema {revision!r}, "
            f"and this release knows up to {schema.REVISION!r}; upgrade Highcard"
        )
    return Contents(revision, tables)
