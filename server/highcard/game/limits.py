"""How large a table may be, and how long its clocks."""

from typing import Final

from highcard.cards.deck import Deck

MIN_SEATS: Final = 2
MAX_SEATS: Final = 10
MAX_PACKS: Final = Deck.MAX_PACKS
MAX_CLOCK_SECONDS: Final = 86_400
MAX_PACE_SECONDS: Final = 60
MAX_ENTROPY_LENGTH: Final = 256
MAX_STRATEGY_LENGTH: Final = 64
MAX_REASON_LENGTH: Final = 200
