"""A tournament's log: chained and sealed as a game's is, and held in the same `RawLog`."""

from collections.abc import Iterator, Sequence
from typing import Final

import msgspec

from highcard.errors import Refusal
from highcard.streams.chain import GENESIS, Row, canonical, link
from highcard.streams.log import RawLog
from highcard.streams.signing import Signer
from highcard.tournaments.commands import Command
from highcard.tournaments.decide import create, decide
from highcard.tournaments.events import VERSION, Event, Settings, TournamentCreated
from highcard.tournaments.evolve import begin, evolve
from highcard.tournaments.state import Tournament

decode_event: Final = msgspec.json.Decoder[Event](Event).decode


class UnknownTournament(Refusal):
    def __init__(self, tournament_id: str) -> None:
        super().__init__("unknown_game", f"there is no tournament {tournament_id!r}")


class CorruptTournament(Refusal):
    def __init__(self, tournament_id: str, cause: str) -> None:
        super().__init__(
            "corrupt_game", f"the log of tournament {tournament_id} is damaged: {cause}"
        )


class TournamentRecorder:
    """Advances a tournament, and holds the rows that it has written for storing."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.rows: list[Row] = []

    @classmethod
    def create(cls, tournament_id: str, settings: Settings, at: str) -> "TournamentRecorder":
        created = create(tournament_id, settings, at)
        recorder = cls(begin(created))
        recorder.tournament.head = GENESIS
        recorder._write(created)
        return recorder

    def run(self, command: Command, at: str) -> None:
        tournament = self.tournament
        # A log's times never go back, even when a wall clock does.
        for event in decide(tournament, command, max(at, tournament.at)):
            self._write(event)
            evolve(tournament, event)

    def written(self, signer: Signer) -> RawLog:
        """Return the rows, with a seal if they end the tournament."""
        tournament = self.tournament
        if not tournament.ending:
            return RawLog(tournament.id, self.rows)
        seal = signer.seal(tournament.id, tournament.seq, tournament.head)
        return RawLog(tournament.id, self.rows, seal)

    def _write(self, event: Event) -> None:
        body = canonical(event)
        head = self.tournament.head = link(self.tournament.head, body)
        self.rows.append((event.seq, body, head))


def read_tournament(raw: RawLog) -> Tournament:
    """Return the state after a log, whose rows must chain. Only an audit checks the rules."""
    if raw.rows and (reason := too_new(raw.rows[0][1])):
        raise CorruptTournament(raw.id, reason)
    created = _checked(raw.id, 1, GENESIS, raw.rows[0]) if raw.rows else None
    if not isinstance(created, TournamentCreated) or created.tournament != raw.id:
        raise CorruptTournament(raw.id, "it does not start with its own tournament_created")
    tournament = begin(created)
    tournament.head, tournament.imported = raw.rows[0][2], raw.imported
    advance(tournament, raw.rows[1:])
    if raw.seal and not tournament.ending:
        raise CorruptTournament(raw.id, "it is cut short")
    return tournament


def advance(tournament: Tournament, rows: Sequence[Row]) -> None:
    """Apply the rows that follow. After CorruptTournament the state is of no use."""
    for row in rows:
        event = _checked(tournament.id, tournament.seq + 1, tournament.head, row)
        try:
            evolve(tournament, event)
        except (LookupError, ValueError):
            raise CorruptTournament(tournament.id, f"event {event.seq} makes no sense") from None
        tournament.head = row[2]


def archive_lines(raw: RawLog) -> Iterator[bytes]:
    """Yield each event with its hash, and the last with the seal, as a game's archive has them."""
    for seq, body, digest in raw.rows:
        seal = b',"seal":%b' % canonical(raw.seal) if raw.seal and seq == raw.rows[-1][0] else b""
        yield b'%b,"hash":"%b"%b}\n' % (body[:-1], digest.hex().encode(), seal)


class _Versioned(msgspec.Struct):
    version: int


def too_new(first_body: bytes) -> str | None:
    try:
        version = msgspec.json.decode(first_body, type=_Versioned).version
    except (ValueError, RecursionError):
        return None
    if version <= VERSION:
        return None
    return f"it has version {version}, and this release reads up to {VERSION}; upgrade Highcard"


def _checked(tournament_id: str, seq: int, head: bytes, row: Row) -> Event:
    if row[0] != seq or link(head, row[1]) != row[2]:
        raise CorruptTournament(tournament_id, f"event {seq} is missing, or not as it was hashed")
    try:
        event = decode_event(row[1])
    except (ValueError, RecursionError):
        raise CorruptTournament(tournament_id, f"event {seq} cannot be read") from None
    if event.seq != seq:
        raise CorruptTournament(tournament_id, f"event {seq} has another's number")
    return event
