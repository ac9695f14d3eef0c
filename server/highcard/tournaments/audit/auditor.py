"""Running every check over a tournament, and over its games as they come."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Final

from highcard.audit import Report
from highcard.audit.unproven import NO_KEY
from highcard.game.state import GameLog
from highcard.streams.checks import examine
from highcard.streams.log import RawLog
from highcard.streams.report import Broken, Check, CheckName, Unproven, passed, skipped
from highcard.streams.stream import is_game_id
from highcard.text.wording import counted
from highcard.tournaments.audit.decisions import decide_again
from highcard.tournaments.audit.games import check_game, check_replaced
from highcard.tournaments.events import PairingMade, PairingReplayed
from highcard.tournaments.log import TOURNAMENTS
from highcard.tournaments.state import Tournament

_RULES: Final[tuple[CheckName, ...]] = ("pairings", "games", "results", "standings")
_NOT_ENDED: Final = Unproven(
    "not_ended", "that the log is whole: the tournament has not ended, so nothing is sealed yet"
)


class TournamentReport(Report, frozen=True, kw_only=True):
    # How many of its games were seen.
    games: int
    # The state, if the log's events hold up.
    tournament: Tournament | None

    def as_json(self) -> dict[str, Any]:
        return {"tournament": self.game, **super().as_json(), "games": self.games}


class TournamentAudit:
    """Give it the report on each of `games`. Whatever they hold, it reports and does not raise."""

    def __init__(self, raw: RawLog, keys: Collection[str] = (), *, must_end: bool = True) -> None:
        found = examine(TOURNAMENTS, raw, keys, must_end=must_end)
        events, self._checks, self._signer = found.events, found.checks, found.signer
        self._ended = found.ending is not None
        self._raw = raw
        self._unproven = {NO_KEY: None} if self._signer and not keys else {}
        self._faults: dict[CheckName, Check] = {}
        self._seen = self._withdrawn = 0
        self._rules_checked = True
        self._tournament: Tournament | None = None
        if all(check.status == "passed" for check in found.checks[:2]):
            try:
                self._tournament = decide_again(events)
                self._tournament.head, self._tournament.imported = raw.rows[-1][2], raw.imported
            except Broken as broken:
                self._note(broken.check)
        # By game, until it is seen: the event that rests on it, and what it is to be held to.
        self._awaited = _due_from(self._tournament) if self._tournament else {}
        named = (
            event.game
            for event in events
            if isinstance(event, PairingMade | PairingReplayed) and event.game
        )
        self.games = list(self._awaited if self._tournament else dict.fromkeys(named))

    def add_game(self, report: Report) -> None:
        self._seen += 1
        self._rules_checked &= report.rules_checked
        if not self._tournament:
            return
        if report.game not in self._awaited:
            message = f"game {report.game} is here twice, or is not one of the tournament's"
            self._note(Check("games", "failed", message))
            return
        seq, check = self._awaited.pop(report.game)
        if not (report.ok and report.log):
            message = f"game {report.game} fails its own audit: {report.failure}"
            self._note(Check("games", "failed", message, seq))
        elif fault := check(report.log):
            self._note(fault)
        self._unproven |= dict.fromkeys(report.unproven)

    def add_withdrawn(self, game_id: str) -> None:
        """Take note that the operator has openly withdrawn a game, which so cannot be seen."""
        self._withdrawn += self._awaited.pop(game_id, None) is not None

    def report(self) -> TournamentReport:
        for game_id, (seq, _) in list(self._awaited.items())[:1]:
            more = len(self._awaited) - 1
            message = f"game {game_id} is missing" + (f", and {more:,} more" if more else "")
            self._note(Check("games", "failed", message, seq))
        raw = self._raw
        return TournamentReport(
            game=raw.id if is_game_id(raw.id) else None,
            events=len(raw.rows),
            ended=self._ended,
            signer=self._signer,
            imported=raw.imported,
            checks=[
                *self._checks,
                *(self._faults.get(name) or self._held(name) for name in _RULES),
            ],
            unproven=[*self._unproven, *([] if self._ended else [_NOT_ENDED])],
            log=None,
            games=self._seen,
            tournament=self._tournament,
            rules_checked=self._tournament is not None and self._rules_checked,
        )

    def _note(self, fault: Check) -> None:
        """Keep each check's earliest fault."""
        earlier = self._faults.get(fault.name)
        if not earlier or (fault.seq and fault.seq < (earlier.seq or fault.seq + 1)):
            self._faults[fault.name] = fault

    def _held(self, name: CheckName) -> Check:
        tournament = self._tournament
        if not tournament:
            return skipped(name, "not checked, since the log does not hold up")
        if name == "pairings":
            rounds = counted(len(tournament.rounds), "round")
            return passed(name, f"{rounds}, paired as the {tournament.settings.format} rules say")
        if name == "games":
            unseen = f"; {self._withdrawn:,} withdrawn, and not seen" if self._withdrawn else ""
            return passed(
                name, f"{counted(self._seen, 'game')}, each passing its own audit{unseen}"
            )
        if name == "results":
            return passed(name, "each game that was seen had its players, head and result")
        if tournament.status != "finished":
            return skipped(name, "only a finished tournament has final standings")
        return passed(name, "the points, tie-breaks and order follow from the results")


def _due_from(tournament: Tournament) -> dict[str, tuple[int, Callable[[GameLog], Check | None]]]:
    decided = {
        pairing.game: (pairing.decided.seq, partial(check_game, tournament, number, pairing))
        for number, played in enumerate(tournament.rounds, 1)
        for pairing in played.pairings
        if pairing.game and pairing.decided
    }
    replaced = tournament.replaced.items()
    return {**decided, **{game: (by.seq, partial(check_replaced, by)) for game, by in replaced}}
