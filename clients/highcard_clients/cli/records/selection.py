"""Which games a command is about."""

from typing import NamedTuple

from highcard.game.folding import folded, folded_query
from highcard.rulesets.highcard.state import Game
from highcard.text.moments import moment


class Selection(NamedTuple):
    player: str | None = None
    # As events spell a time. A game is in if it ended at `since` or later, and before `until`.
    since: str | None = None
    until: str | None = None

    @classmethod
    def of(cls, player: str | None, since: str | None, until: str | None) -> "Selection":
        return cls(player, *(None if text is None else moment(text) for text in (since, until)))

    def admits(self, game: Game) -> bool:
        names = (folded(joined.name) for joined in game.entrants if joined)
        return (
            (self.player is None or folded_query(self.player) in names)
            and (self.since is None or game.at >= self.since)
            and (self.until is None or game.at < self.until)
        )
