"""Claimed and blocked names, and the tables of the ratings."""

import sqlalchemy as sa
from alembic import op

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _create_names()
    _create_ratings()


def _create_names() -> None:
    op.create_table(
        "claims",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("key", _KEY, nullable=False),
        sa.Column("signature", sa.Text, nullable=False),
        sa.Column("folded_name", _KEY, nullable=False),
    )
    op.create_index("claims_by_key", "claims", ["key"], unique=True)
    op.create_index("claims_by_name", "claims", ["folded_name"])
    op.create_table(
        "claimed_skeletons",
        sa.Column("skeleton", _KEY, primary_key=True),
        sa.Column("name", _KEY, nullable=False),
    )
    op.create_table(
        "blocked_skeletons",
        sa.Column("skeleton", _KEY, primary_key=True),
        sa.Column("name", _KEY, primary_key=True),
    )


def _create_ratings() -> None:
    op.create_table(
        "holdings",
        sa.Column("name_hash", _KEY, primary_key=True),
        sa.Column("since", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("until", sa.BigInteger),
        sa.Column("key", _KEY, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", _KEY, nullable=False),
        sa.Column("key", _KEY, nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("rated", sa.Boolean, nullable=False),
        sa.Column("standing", sa.Text),
    )
    op.create_index("results_by_player", "results", ["name", "key", "position"])
    due = sa.column("rated", sa.Boolean) & sa.column("standing").is_(None)
    op.create_index(
        "results_to_rate", "results", ["position"], sqlite_where=due, postgresql_where=due
    )
    op.create_table(
        "ratings",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("name_hash", _KEY, nullable=False),
        sa.Column("folded_name", _KEY, nullable=False),
        sa.Column("provisional", sa.Boolean, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
    )
    op.create_index("ratings_by_name", "ratings", ["folded_name"])
