"""Taking results as they come, dropping entrants, and recording whole rounds of the tournament."""

import re
from itertools import combinations
from typing import Final, NamedTuple

from highcard.game.limits import MAX_REASON_LENGTH
from highcard.players.intervals import Estimate, Sample
from highcard.services.arena.plan import Plan
from highcard.services.arena.players import Forfeit, Timing
from highcard.services.arena.referee import Outcome
from highcard.streams.recorder import Recorder
from highcard.system.clock import timestamp
from highcard.system.ids import new_game_id
from highcard.text.wording import one_line
from highcard.tournaments import commands as c
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.events import Result, Settings
from highcard.tournaments.log import new_tournament
from highcard.tournaments.results import forfeit
from highcard.tournaments.state import Pair, Tournament

# An entrant is dropped once it has forfeited this many games, if they are over a tenth of all;
_FORFEITS_IN_ALL: Final = 5
# or this many by running out of time.
_TIMEOUTS_IN_ALL: Final = 10
# Of a deal's margin with one pack.
_MARGIN_VARIANCE: Final = 400


class FirstForfeit(NamedTuple):
    fault: str
    deal: int
    # In the order of entry, whoever sat where.
    pair: Pair
    game_id: str


class Conduct:
    """How one entrant has behaved."""

    def __init__(self) -> None:
        self.games = self.forfeits = self.timeouts = self.last_deal = 0
        self.timing = Timing()
        self.first_forfeit: FirstForfeit | None = None
        self.dropped: str | None = None

    def add(self, failure: Forfeit) -> None:
        self.forfeits += 1
        self.timeouts += failure.is_timeout
        if failure.drop_for:
            self.dropped = failure.drop_for
        elif self.timeouts >= _TIMEOUTS_IN_ALL:
            self.dropped = f"it ran out of time {self.timeouts} times"
        elif self.forfeits >= _FORFEITS_IN_ALL and self.forfeits * 10 > self.games:
            self.dropped = f"it forfeited {self.forfeits} of its first {self.games} games"


class _Decided(NamedTuple):
    game_id: str | None
    result: Result
    reason: str | None


class Scoreboard:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.conduct = [Conduct() for _ in plan.entrants]
        # For two entrants: the first one's margin a game, in all and by each `packs` turns.
        self.margin = Sample()
        self.by_turn: list[Sample] = []
        self._recorder = _started(plan)
        self.tournament = self._recorder.state
        # The results of rounds that are not yet whole: by deal, and by who sat in which seat.
        self._waiting: dict[int, dict[Pair, _Decided]] = {}

    @property
    def deals(self) -> int:
        return len(self.tournament.rounds)

    @property
    def is_sure(self) -> bool:
        """Whether a match that is played until one is surely ahead can stop."""
        margin = self.margin
        return self.plan.until_sure and margin.count > 0 and self.estimate(margin).sign != 0

    def estimate(self, margins: Sample) -> Estimate:
        variance = _MARGIN_VARIANCE * self.plan.conditions.packs
        return margins.sequential(variance) if self.plan.until_sure else margins.fixed()

    def is_playing(self, pair: Pair) -> bool:
        return not any(self.conduct[entrant].dropped for entrant in pair)

    def add(self, pair: Pair, deal: int, outcomes: list[Outcome]) -> None:
        for seats, outcome in zip((pair, pair[::-1]), outcomes, strict=False):
            for entrant, forfeits in zip(seats, outcome.result.forfeits, strict=True):
                conduct = self.conduct[entrant]
                conduct.games += 1
                conduct.last_deal = max(conduct.last_deal, deal)
                if forfeits and outcome.forfeit:
                    conduct.add(outcome.forfeit)
                    first = FirstForfeit(outcome.forfeit.fault, deal, pair, outcome.game_id)
                    conduct.first_forfeit = conduct.first_forfeit or first
            reason = _reason(outcome.forfeit.fault) if outcome.forfeit else None
            decided = _Decided(outcome.game_id, outcome.result, reason)
            self._waiting.setdefault(deal, {})[seats] = decided
        if len(self.conduct) == 2 and not any(outcome.forfeit for outcome in outcomes):
            self._add_turns(*(outcome.gains for outcome in outcomes))
        while has_round_to_play(self.tournament) and self._is_whole(self.deals + 1):
            self._record_round(self._waiting.pop(self.deals + 1))
            self._withdraw(through=self.deals)

    def finish(self, reason: str | None) -> Recorder[Tournament]:
        """`reason` says why it stops early, if it does."""
        self._withdraw(through=self.plan.deals)
        has_more = has_round_to_play(self.tournament)
        self._recorder.run(c.Finish(reason if has_more else None), timestamp())
        return self._recorder

    def _add_turns(self, first: list[int], second: list[int]) -> None:
        gains = [(there - back) / 2 for there, back in zip(first, second, strict=True)]
        self.by_turn = self.by_turn or [Sample() for _ in gains]
        for sample, gain in zip(self.by_turn, gains, strict=True):
            sample.add(gain)
        self.margin.add(sum(gains))

    def _is_whole(self, deal: int) -> bool:
        results = self._waiting.get(deal)
        # Results come in the order of the pairs, so one that is missing is soonest found last.
        backwards = combinations(self.tournament.active[::-1], 2)
        return results is not None and all(
            pair in results or not self.is_playing(pair) for pair in backwards
        )

    def _record_round(self, results: dict[Pair, _Decided]) -> None:
        at, run = timestamp(), self._recorder.run
        run(c.PairRound(lambda pair: results[pair].game_id if pair in results else None), at)
        for number, pairing in self.tournament.undecided().items():
            first, second = (bool(self.conduct[one].dropped) for one in pairing.entrants)
            unplayed = _Decided(None, forfeit((first, second)), "not played: dropped")
            _, result, reason = results.get((pairing.entrants[0], pairing.entrants[1]), unplayed)
            run(c.Decide(number, result, reason), at)

    def _withdraw(self, through: int) -> None:
        """A dropped entrant stays in the log until the last deal that it has a game of."""
        for entrant in self.tournament.active:
            conduct = self.conduct[entrant]
            if conduct.dropped and conduct.last_deal <= through:
                self._recorder.run(c.Withdraw(entrant, "dropped", conduct.dropped), timestamp())


def _started(plan: Plan) -> Recorder[Tournament]:
    entrants, conditions, at = plan.entrants, plan.conditions, timestamp()
    names = " against ".join(entrant.name for entrant in entrants)
    settings = Settings(
        title=f"Arena: {names}" if len(entrants) == 2 else f"Arena of {len(entrants)} strategies",
        format="arena",
        packs=conditions.packs,
        clock_ms=round(conditions.move_seconds * 1000),
        pace_ms=0,
        wait_ms=0,
        pause_ms=0,
        unlisted=False,
        rounds=plan.deals,
        seed=conditions.seed,
    )
    recorder = new_tournament(new_game_id(), settings, at)
    for entrant in entrants:
        recorder.run(c.Enter(entrant.name, entrant.label), at)
    recorder.run(c.Start(), at)
    return recorder


def _reason(fault: str) -> str:
    """Logs are shared, so they hold a file's name and not the folders that lead to it."""
    return one_line(re.sub(r"(?:[^\s(/'\"]*/)(?:[^/(),:'\"]*/)*", "", fault))[:MAX_REASON_LENGTH]
