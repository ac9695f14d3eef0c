"""Keys as people really press them: with Caps Lock on, or held down."""

import asyncio
import time
from typing import Final

from textual.binding import Binding

# A held key repeats for the first time within the longer span, and from then on within the shorter.
_FIRST_REPEAT_SECONDS: Final = 0.7
_REPEAT_SECONDS: Final = 0.12


def bind(
    keys: str,
    action: str,
    label: str = "",
    help: str = "",
    *,
    shown_as: str | None = None,
    priority: bool = False,
) -> Binding:
    """Bind keys in either case. A `label` goes in the footer, and `help` on the help screen."""
    capitals = [key.upper() for key in keys.split(",") if len(key) == 1 and key.isalpha()]
    return Binding(
        ",".join([keys, *capitals]),
        action,
        label,
        show=bool(label),
        key_display=shown_as,
        priority=priority,
        tooltip=help,
    )


HELP: Final = bind("question_mark", "help", "Help")
QUIT: Final = bind("q", "app.quit", "Quit", "Quit")


class RepeatFilter:
    """Tells a key that is pressed again from one that is held, which a terminal does not."""

    def __init__(self) -> None:
        self._last: tuple[object, float] = (None, 0)
        self._undecided = 0

    async def is_deliberate(self, key: object) -> bool:
        (last_key, last_at), now = self._last, time.monotonic()
        self._last = this = (key, now)
        if key != last_key or now - last_at > _FIRST_REPEAT_SECONDS:
            return True
        follows_closely = self._undecided > 0
        self._undecided += 1
        await asyncio.sleep(_REPEAT_SECONDS)
        self._undecided -= 1
        return not follows_closely and self._last is this
