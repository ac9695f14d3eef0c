"""Where a screen asks to go next. The app does the going, so no screen has to know it."""

from dataclasses import dataclass

from textual.message import Message

from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Seat


@dataclass
class Watch(Message):
    game: str


@dataclass
class Join(Message):
    game: str
    # By default, the name that the user plays as.
    name: str | None = None


@dataclass
class Create(Message):
    table: NewTable


@dataclass
class Rematch(Message):
    seat: Seat


@dataclass
class OpenTournament(Message):
    tournament: str
    as_entrant: bool = False


@dataclass
class Sit(Message):
    """An entrant's next game is ready."""

    seat: Seat
