"""Tables whose seats are kept for given holders."""

import sqlalchemy as sa
from alembic import op

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "reservations",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("scope", _KEY, nullable=False),
        sa.Column("holders", sa.Text, nullable=False),
        sa.Column("tournament", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("reservations_by_scope", "reservations", ["scope"])
