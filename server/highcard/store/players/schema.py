"""The tables of names, and those that the ratings' projection fills."""

from typing import Final

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from highcard.store.schema import KEY, metadata

# The ledger holds only a hash of each name, so these three do not follow from it.
claims: Final = Table(
    "claims",
    metadata,
    Column("name", KEY, primary_key=True),
    Column("key", KEY, nullable=False),
    Column("signature", Text, nullable=False),
    Column("folded_name", KEY, nullable=False),
    Index("claims_by_key", "key", unique=True),
    Index("claims_by_name", "folded_name"),
)

# Its key settles the race between two servers that get look-alike claims at once.
claimed_skeletons: Final = Table(
    "claimed_skeletons",
    metadata,
    Column("skeleton", KEY, primary_key=True),
    Column("name", KEY, nullable=False),
)

blocked_skeletons: Final = Table(
    "blocked_skeletons",
    metadata,
    Column("skeleton", KEY, primary_key=True),
    Column("name", KEY, primary_key=True),
)

# Which key held a name, between two positions of the ledger.
holdings: Final = Table(
    "holdings",
    metadata,
    Column("name_hash", KEY, primary_key=True),
    Column("since", BigInteger, primary_key=True, autoincrement=False),
    Column("until", BigInteger),
    Column("key", KEY, nullable=False),
)

# A row for each seat that its name's holder took, at the game's position in the ledger.
results: Final = Table(
    "results",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("name", KEY, nullable=False),
    Column("key", KEY, nullable=False),
    Column("ruleset", KEY, nullable=False),
    Column("result", Text, nullable=False),
    Column("rated", Boolean, nullable=False),
    # The player's standing after a rated game. Null until the ratings have got that far.
    Column("standing", Text),
    Index("results_by_player", "name", "key", "ruleset", "position"),
)
AWAITS_RATING: Final = results.c.rated & results.c.standing.is_(None)
Index(
    "results_to_rate",
    results.c.position,
    sqlite_where=AWAITS_RATING,
    postgresql_where=AWAITS_RATING,
)

# Each player's latest standing in each ruleset.
ratings: Final = Table(
    "ratings",
    metadata,
    Column("name", KEY, primary_key=True),
    Column("key", KEY, primary_key=True),
    Column("ruleset", KEY, primary_key=True),
    Column("name_hash", KEY, nullable=False),
    Column("folded_name", KEY, nullable=False),
    Column("provisional", Boolean, nullable=False),
    # What the leaderboard sorts by, which for a provisional rating is the low end of its range.
    Column("rating", Double, nullable=False),
    Column("standing", Text, nullable=False),
    Index("ratings_by_name", "folded_name"),
)
