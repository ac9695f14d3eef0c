"""Reading a game of any format. It takes the events alone, and runs no ruleset's code."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

import msgspec

from highcard.engine.format import FORMAT_2
from highcard.errors import CorruptGame
from highcard.game.events import GameCreated, Versions
from highcard.game.ruleset import Format, Told
from highcard.game.state import Game, GameLog
from highcard.rulesets.highcard.ruleset import FORMAT_1
from highcard.streams.archive import read_archive
from highcard.streams.log import RawLog, read_log
from highcard.streams.stream import Event, Kind, TooNew

_FORMATS: Final = {1: FORMAT_1, 2: FORMAT_2}
EVENT_TYPES: Final = tuple(dict.fromkeys(name for one in _FORMATS.values() for name in one.types))
_LATEST: Final = Versions(format=max(_FORMATS), rules=1)
_decode_versions: Final = msgspec.json.Decoder(Versions).decode


def format_of(first: Event) -> Format:
    """A log that starts with anything else is damaged, and any format will do to say so."""
    return _FORMATS.get(first.format, FORMAT_1) if isinstance(first, GameCreated) else FORMAT_1


def format_in(first_body: bytes) -> Format:
    """The same, for an event that is still JSON. Raise TooNew if a later release wrote it."""
    try:
        versions = _decode_versions(first_body)
    except (ValueError, TypeError, RecursionError):
        return FORMAT_1
    if versions.format > _LATEST.format or versions.rules > _LATEST.rules:
        raise TooNew(
            f"it has format {versions.format} and rules {versions.rules}, and this release reads "
            f"up to format {_LATEST.format} and rules {_LATEST.rules}; upgrade Highcard"
        )
    return _FORMATS.get(versions.format, FORMAT_1)


GAMES: Final = Kind[Game](
    noun="game",
    decoder_for=lambda first_body: format_in(first_body).decode,
    decoder_of=lambda game: format_of(game.created).decode,
    begin=lambda created: format_of(created).begin(created),
    corrupt=CorruptGame,
    max_events=20_000,
)


def read_game(raw: RawLog) -> GameLog:
    return read_log(GAMES, raw)


def parse_archive(data: bytes, first_line: int = 1) -> RawLog:
    return read_archive(GAMES, data, first_line)


def rebuild(events: Iterable[Event]) -> Game:
    return GAMES.rebuild(events)


def transcript(events: Sequence[Event]) -> str:
    return format_of(events[0]).transcriber().feed(events) if events else ""


def account(events: Sequence[Event]) -> Iterator[Told]:
    return format_of(events[0]).account(events) if events else iter(())


def play_points(game: Game) -> Sequence[float]:
    return format_of(game.created).play_points(game)
