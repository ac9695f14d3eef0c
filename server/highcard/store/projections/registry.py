"""Every projection. A writer brings them up to date as it opens, and `db rebuild` starts over."""

from typing import Final

from highcard.store.players.projection import RATINGS
from highcard.store.projections.list_rebuild import GAME_LIST
from highcard.store.tournaments.projection import TOURNAMENT_LIST

PROJECTIONS: Final = (GAME_LIST, TOURNAMENT_LIST, RATINGS)
