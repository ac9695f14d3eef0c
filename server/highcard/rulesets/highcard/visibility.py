"""What each viewer may see of a game that has not ended. Every way out passes through here.

Only what is listed is shown, so a new field stays hidden until someone decides otherwise.
"""

from typing import Final, NamedTuple

from msgspec.structs import replace

from highcard.rulesets.highcard import events as e


class _Shown(NamedTuple):
    to_all: str
    to_own_seat: str = ""
    to_open_spectators: str = ""


_SHOWN: Final[dict[type[e.Event], _Shown]] = {
    e.GameCreated: _Shown(
        "game kind format rules seats packs bots shuffle clock_ms pace_ms unlisted open"
        " commitment repeat_packs",
        to_open_spectators="seed",
    ),
    e.PlayerJoined: _Shown("seat name bot", to_own_seat="entropy"),
    e.PlayerLeft: _Shown("seat name"),
    e.PlayerResigned: _Shown("seat name"),
    e.DeckRestocked: _Shown("packs suits"),
    e.DeckShuffled: _Shown("", to_open_spectators="cards"),
    e.CardDealt: _Shown("seat slot", "card", "card"),
    e.CardPlayed: _Shown("seat turn by", "slot card", "slot card"),
    e.TurnResolved: _Shown("turn plays winner"),
    e.ScoreChanged: _Shown("seat points total"),
}


def _hidden(event_type: type[e.Event], *shown: str) -> dict[str, None]:
    visible = {"seq", "at", *" ".join(shown).split()}
    return dict.fromkeys(name for name in event_type.__struct_fields__ if name not in visible)


_FROM_OTHERS: Final = {t: _hidden(t, s.to_all) for t, s in _SHOWN.items()}
_FROM_OWN_SEAT: Final = {t: _hidden(t, s.to_all, s.to_own_seat) for t, s in _SHOWN.items()}
_FROM_OPEN: Final = {t: _hidden(t, s.to_all, s.to_open_spectators) for t, s in _SHOWN.items()}


def visible(event: e.Event, holder: e.PlayerJoined | None, *, is_open: bool) -> e.Event:
    """Return the event as a seat's holder, or a spectator (None), may see it.

    The very same object comes back when nothing in it is hidden.
    """
    if holder is None:
        hidden = (_FROM_OPEN if is_open else _FROM_OTHERS)[type(event)]
    # What an earlier holder of the seat sent is not the present holder's to see.
    elif event.seq >= holder.seq and getattr(event, "seat", None) == holder.seat:
        hidden = _FROM_OWN_SEAT[type(event)]
    else:
        hidden = _FROM_OTHERS[type(event)]
    return replace(event, **hidden) if hidden else event
