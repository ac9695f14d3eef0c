"""How large a tournament may be, and how long it may wait."""

from typing import Final

MIN_ENTRANTS: Final = 2
MAX_ENTRANTS: Final = 256
# Counting those who withdrew before the start.
MAX_ENTRIES: Final = 1024
MAX_SWISS_ROUNDS: Final = 32
# An entrant's rests and readmissions together; and the organiser's pauses and devices.
MAX_FAVOURS: Final = 100
MAX_TITLE_LENGTH: Final = 80
MAX_CLOCK_SECONDS: Final = 600
MAX_WAIT_SECONDS: Final = 3600
MAX_PAUSE_SECONDS: Final = 3600

# In seconds.
DEFAULT_CLOCK: Final = 30
DEFAULT_PACE: Final = 1
DEFAULT_WAIT: Final = 60
DEFAULT_PAUSE: Final = 5
