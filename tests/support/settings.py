"""The settings of a classic game, a `deal` or a `deck`, in the words of its first event."""

from highcard.game.commands import Settings
from highcard.rulesets.highcard.events import Dealing


def classic_settings(packs=1, **settings):
    is_dealing = settings.get("kind", "game") != "game" or "repeat_packs" in settings
    if is_dealing:
        return Dealing(options={"packs": packs}, **{"kind": "game", **settings})
    settings.pop("kind", None)
    return Settings(options={"packs": packs}, **settings)
