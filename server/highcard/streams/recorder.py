"""The one way through: command, decide, chain, evolve. Offline games and live tables share it."""

import base64
import re
from collections.abc import Sequence
from typing import Final

from highcard.game.commands import Command, Settings
from highcard.game.dealer import Dealer
from highcard.rulesets.highcard.decide import create, decide
from highcard.rulesets.highcard.events import Event
from highcard.rulesets.highcard.evolve import begin, evolve
from highcard.rulesets.highcard.state import Game
from highcard.streams.chain import GENESIS, Entry, canonical, link

GAME_ID_BYTES: Final = 10
_GAME_ID: Final = re.compile("[a-z2-7]{16}")


def is_game_id(text: object) -> bool:
    return isinstance(text, str) and bool(_GAME_ID.fullmatch(text))


def game_id_from(random_bytes: bytes) -> str:
    return base64.b32encode(random_bytes[:GAME_ID_BYTES]).decode().lower()


class Recorder:
    """Advances a game, and holds the entries that it has written for storing."""

    __slots__ = ("dealer", "entries", "head", "state")

    def __init__(self, game: Game, head: bytes, dealer: Dealer) -> None:
        self.state = game
        self.head = head
        self.dealer = dealer
        self.entries: list[Entry] = []

    @classmethod
    def create(cls, game_id: str, settings: Settings, at: str, dealer: Dealer) -> "Recorder":
        created = create(game_id, settings, at, dealer)
        recorder = cls(begin(created), GENESIS, dealer)
        recorder._write([created])
        return recorder

    def run(self, command: Command, at: str) -> Sequence[Event]:
        game = self.state
        # A log's times never go back, even when a wall clock does.
        events = decide(game, command, at if at > game.at else game.at, self.dealer)
        self._write(events)
        evolve(game, *events)
        return events

    def _write(self, events: Sequence[Event]) -> None:
        head, entries = self.head, self.entries
        for event in events:
            body = canonical(event)
            head = link(head, body)
            entries.append(Entry(event, body, head))
        self.head = head
