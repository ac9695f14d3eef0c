"""What lies beside the games' logs. A server of release 0.1.0 may go on writing meanwhile."""

import runpy
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _create_projections()
    _create_withdrawals()
    for pending in sorted(Path(__file__).parents[1].glob("pending/*.py")):
        runpy.run_path(str(pending))["upgrade"]()


def _create_projections() -> None:
    op.create_table(
        "projections",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("position", sa.Text, nullable=False),
        sa.Column("whole", sa.Boolean, nullable=False),
    )


def _create_withdrawals() -> None:
    op.create_table(
        "withdrawals",
        sa.Column("id", _KEY, primary_key=True),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("head", sa.LargeBinary),
        sa.Column("imported", sa.Boolean),
        sqlite_with_rowid=False,
    )
