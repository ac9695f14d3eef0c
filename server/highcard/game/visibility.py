"""Hiding fields of a running game's events.

Only what a format lists is shown, so a new field stays hidden until someone decides otherwise.
"""

from collections.abc import Container, Mapping
from typing import Final, NamedTuple

from msgspec.structs import replace

from highcard.game import events as e
from highcard.streams.stream import Event


class Shown(NamedTuple):
    """The names of an event's fields, by who may see them."""

    to_all: str
    # To the seat that the event is about, or that may see its cards.
    to_insiders: str = ""
    to_open_spectators: str = ""


CREATED: Final = "game format rules seats bots clock_ms pace_ms unlisted open commitment"
SHARED_SHOWN: Final[Mapping[type[Event], Shown]] = {
    e.PlayerJoined: Shown("seat name bot", to_insiders="entropy"),
    e.PlayerLeft: Shown("seat name"),
    e.PlayerResigned: Shown("seat name"),
}

# Seats, and None for the spectators.
Viewers = Container[int | None]
# By type of event: the fields to blank, as arguments for `replace`.
Blanks = Mapping[type[Event], Mapping[str, None]]


class Hidden:
    def __init__(self, shown: Mapping[type[Event], Shown]) -> None:
        listed = shown.items()
        self.from_others: Blanks = {kind: _rest(kind, s.to_all) for kind, s in listed}
        self.from_insiders: Blanks = {
            kind: _rest(kind, s.to_all, s.to_insiders) for kind, s in listed
        }
        self.from_open_spectators: Blanks = {
            kind: _rest(kind, s.to_all, s.to_open_spectators) for kind, s in listed
        }


def blanked(event: Event, blanks: Mapping[str, None]) -> Event:
    return replace(event, **blanks) if blanks else event


def _rest(event_type: type[Event], *shown: str) -> dict[str, None]:
    visible = {"seq", "at", *" ".join(shown).split()}
    return dict.fromkeys(name for name in event_type.__struct_fields__ if name not in visible)
