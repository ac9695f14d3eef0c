"""A tournament in this server's memory: what is stored of it, and what is being waited for."""

import asyncio
from collections.abc import Mapping
from time import monotonic

from msgspec.structs import replace

from highcard.streams.stream import Status
from highcard.tournaments.decide import has_round_to_play, may_have_round_to_play
from highcard.tournaments.state import Tournament
from highcard.tournaments.view import TournamentView, view_of


class RunningTournament:
    """`state` is replaced and never changed, so it may be kept across an `await`.

    The waits are counted from when this server learned of them. So a restart or a takeover gives
    everyone the whole wait again, and no outage costs anyone a game.
    """

    def __init__(self, state: Tournament, tokens: Mapping[int, str]) -> None:
        self.id = state.id
        self.lock = asyncio.Lock()
        # Goes up whenever the view would differ.
        self.version = 0
        # The hashes of tokens, by seq.
        self.tokens: dict[int, str] = {}
        # The status of each undecided game that exists.
        self.tables: dict[str, Status] = {}
        self.next_round_at: float | None = None
        self.forfeits_at: dict[str, float] = {}
        self._is_short = False
        self.become(state, tokens)

    def become(self, state: Tournament, tokens: Mapping[int, str]) -> None:
        self.state = state
        self.tokens.update(tokens)
        self.version += 1
        present = state.rounds[-1] if state.rounds else None
        was_short, self._is_short = self._is_short, not has_round_to_play(state)
        if (
            state.paused_at
            or state.ending
            or not present
            or present.undecided
            or not may_have_round_to_play(state)
        ):
            self.next_round_at = None
        elif self._is_short:
            # Too few are here to pair. The absent get one more wait before it ends without them.
            self.next_round_at = (was_short and self.next_round_at) or self._whole_wait()
        elif any(pairing.game for pairing in present.pairings):
            paused = monotonic() + state.settings.pause_ms / 1000
            self.next_round_at = min(self.next_round_at or paused, paused)

    def see_tables(self, statuses: Mapping[str, Status]) -> None:
        games = [pairing.game or "" for pairing in self.state.undecided().values()]
        tables = {game: statuses[game] for game in games if game in statuses}
        if tables != self.tables:
            self.tables = tables
            self.version += 1
            fresh = self._whole_wait()
            self.forfeits_at = {
                game: self.forfeits_at.get(game, fresh)
                for game, status in tables.items()
                if status == "waiting"
            }

    def restart_waits(self) -> None:
        if self.forfeits_at:
            self.forfeits_at = dict.fromkeys(self.forfeits_at, self._whole_wait())
            self.version += 1

    def entrant_with(self, hashed: str) -> int | None:
        """Return the latest entry of a token, which may have been withdrawn."""
        for one in reversed(self.state.entrants):
            readmitted = self.state.readmissions.get(one.entrant, one.seq)
            if hashed in (self.tokens.get(one.seq), self.tokens.get(readmitted)):
                return one.entrant
        return None

    def is_organisers(self, hashed: str) -> bool:
        return any(self.tokens.get(seq) == hashed for seq in self.state.organisers)

    def name_with(self, hashed: str) -> str | None:
        """Return the name under which a token is in the standings."""
        entrant = self.entrant_with(hashed)
        if entrant is None or entrant not in self.state.field:
            return None
        return self.state.entrants[entrant].name

    def view(self, rounds: range) -> TournamentView:
        forfeit_at = None if self.state.ending else min(self.forfeits_at.values(), default=None)
        return replace(
            view_of(self.state, self.tables, rounds),
            forfeit_in=_seconds_until(forfeit_at),
            next_round_in=_seconds_until(self.next_round_at),
        )

    def _whole_wait(self) -> float:
        return monotonic() + self.state.settings.wait_ms / 1000


def _seconds_until(moment: float | None) -> float | None:
    return None if moment is None else round(max(0, moment - monotonic()), 3)
