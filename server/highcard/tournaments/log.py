"""Tournaments as a kind of stream."""

from typing import Final

import msgspec

from highcard.errors import Refusal
from highcard.streams.archive import read_archive
from highcard.streams.log import RawLog, read_log
from highcard.streams.recorder import Recorder
from highcard.streams.stream import Decoder, Kind, TooNew
from highcard.tournaments.decide import create, decide
from highcard.tournaments.events import VERSION, Settings, TournamentEvent
from highcard.tournaments.state import Tournament, begin

_decode: Final = msgspec.json.Decoder(TournamentEvent).decode


class UnknownTournament(Refusal):
    def __init__(self, tournament_id: str) -> None:
        super().__init__("unknown_game", f"there is no tournament {tournament_id!r}")


class CorruptTournament(Refusal):
    def __init__(self, tournament_id: str, cause: str) -> None:
        super().__init__(
            "corrupt_game", f"the log of tournament {tournament_id} is damaged: {cause}"
        )


class _Versioned(msgspec.Struct):
    version: int


def _decoder_for(first_body: bytes) -> Decoder:
    try:
        version = msgspec.json.decode(first_body, type=_Versioned).version
    except (ValueError, RecursionError):
        return _decode
    if version > VERSION:
        raise TooNew(
            f"it has version {version}, and this release reads up to {VERSION}; upgrade Highcard"
        )
    return _decode


TOURNAMENTS: Final = Kind[Tournament](
    noun="tournament",
    decoder_for=_decoder_for,
    decoder_of=lambda _: _decode,
    begin=begin,
    corrupt=CorruptTournament,
    # The limit on an archive's bytes comes first.
    max_events=2**31,
)


def new_tournament(tournament_id: str, settings: Settings, at: str) -> Recorder[Tournament]:
    return Recorder.starting(begin(create(tournament_id, settings, at)), decide)


def read_tournament(raw: RawLog) -> Tournament:
    tournament = read_log(TOURNAMENTS, raw).state
    tournament.imported = raw.imported
    return tournament


def parse_tournament(data: bytes, first_line: int = 1) -> RawLog:
    return read_archive(TOURNAMENTS, data, first_line)
