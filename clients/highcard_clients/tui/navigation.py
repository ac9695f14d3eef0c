"""Where a screen asks to go next. The app does the going, so no screen has to know it."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message
from textual.screen import Screen

from highcard.game.state import Game
from highcard.protocol.tournaments import LiveFormat
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Seat


@dataclass
class Watch(Message):
    game: str
    is_tv: bool = False


@dataclass
class Tv(Message):
    """Show the next game that is being played, if the user is then still on this screen."""

    screen: Screen[None]
    after: str | None = None


@dataclass
class Seek(Message):
    ruleset: str


@dataclass
class Join(Message):
    game: str
    # By default, the name that the user plays as.
    name: str | None = None


@dataclass
class Create(Message):
    table: NewTable


@dataclass
class NewTournament(Message):
    title: str
    format: LiveFormat
    bots: Sequence[str]
    late_entry: bool
    # What each of its games is like.
    table: NewTable


@dataclass
class Rematch(Message):
    seat: Seat[Game]


@dataclass
class OpenTournament(Message):
    tournament: str
    as_entrant: bool = False


@dataclass
class Sit(Message):
    """An entrant's next game is ready."""

    seat: Seat[Game]
