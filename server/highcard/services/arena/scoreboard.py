"""Taking results as they come, dropping entrants, and recording whole rounds of the tournament."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from highcard.errors import BadInput, Refusal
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
from highcard.tournaments.decide import game_fields, has_round_to_play
from highcard.tournaments.events import Result, Settings
from highcard.tournaments.log import new_tournament
from highcard.tournaments.results import forfeit
from highcard.tournaments.schedules import arena_groups, next_round, rotations
from highcard.tournaments.state import Group, Tournament

# An entrant is dropped once it has forfeited this many games, if they are over a tenth of all;
_FORFEITS_IN_ALL: Final = 5
# or this many by running out of time.
_TIMEOUTS_IN_ALL: Final = 10
# Of a deal's margin with one pack. In another game the test is as sound, if not as quick.
_MARGIN_VARIANCE: Final = 400


class FirstForfeit(NamedTuple):
    fault: str
    deal: int
    # Those at its table, in the order of entry that seats them so again.
    entrants: Group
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
    def __init__(self, plan: Plan, earlier: Sequence[Conduct] = ()) -> None:
        """Those whose `earlier` conduct had them dropped play no game."""
        self.plan = plan
        self.conduct = [Conduct() for _ in plan.entrants]
        # For two entrants: the first one's margin a game, in all and by each `packs` turns.
        self.margin = Sample()
        self.by_turn: list[Sample] = []
        self._recorder = _started(plan)
        self.tournament = self._recorder.state
        # The results of rounds that are not yet whole: by deal, and by who sat in which seat.
        self._waiting: dict[int, dict[Group, _Decided]] = {}
        # The games of the next round that are not yet known to be among them.
        self._due: list[Group] = []
        for entrant, conduct in enumerate(earlier):
            if conduct.dropped:
                self.conduct[entrant] = conduct
        self._withdraw(through=plan.deals)

    @property
    def deals(self) -> int:
        return len(self.tournament.rounds)

    @property
    def is_sure(self) -> bool:
        """Whether a match that is played until one is surely ahead can stop."""
        margin = self.margin
        return self.plan.until_sure and margin.count > 0 and self.estimate(margin).sign != 0

    @property
    def is_void(self) -> bool:
        """Whether the rest must start again, since not all lose the same games with one dropped."""
        return self.plan.conditions.seats > 2 and not self.is_playing(self.tournament.active)

    def estimate(self, margins: Sample) -> Estimate:
        variance = _MARGIN_VARIANCE * self.plan.conditions.packs
        return margins.sequential(variance) if self.plan.until_sure else margins.fixed()

    def is_playing(self, group: Sequence[int]) -> bool:
        return not any(one >= 0 and self.conduct[one].dropped for one in group)

    def add(self, group: Group, deal: int, outcomes: list[Outcome]) -> None:
        for seats, outcome in zip(rotations(group), outcomes, strict=False):
            for entrant, forfeits in zip(seats, outcome.result.forfeits, strict=True):
                if entrant < 0:
                    continue
                conduct = self.conduct[entrant]
                conduct.games += 1
                conduct.last_deal = max(conduct.last_deal, deal)
                if forfeits and outcome.forfeit:
                    conduct.add(outcome.forfeit)
                    rivals = _order_that_seats(group, deal)
                    first = FirstForfeit(outcome.forfeit.fault, deal, rivals, outcome.game_id)
                    conduct.first_forfeit = conduct.first_forfeit or first
            reason = _reason(outcome.forfeit.fault) if outcome.forfeit else None
            decided = _Decided(outcome.game_id, outcome.result, reason)
            self._waiting.setdefault(deal, {})[seats] = decided
        if len(self.conduct) == 2 and not any(outcome.forfeit for outcome in outcomes):
            self._add_margin(group, outcomes)
        while not self.is_void and has_round_to_play(self.tournament) and self._is_round_whole():
            self._record_round(self._waiting.pop(self.deals + 1))
            self._withdraw(through=self.deals)

    def finish(self, reason: str | None) -> Recorder[Tournament]:
        """`reason` says why it stops early, if it does."""
        self._withdraw(through=self.plan.deals)
        has_more = has_round_to_play(self.tournament)
        self._recorder.run(c.Finish(reason if has_more else None), timestamp())
        return self._recorder

    def lead(self, score: float, other: float) -> float:
        return other - score if self.plan.ruleset.lowest_wins else score - other

    def _add_margin(self, group: Group, outcomes: list[Outcome]) -> None:
        scores = mean_scores(group, [outcome.result for outcome in outcomes])
        self.margin.add(self.lead(scores[0], scores[1]))
        turns = list(zip(*(outcome.gains for outcome in outcomes), strict=True))
        self.by_turn = self.by_turn or [Sample() for _ in turns]
        for sample, (there, back) in zip(self.by_turn, turns, strict=True):
            sample.add((there - back) / 2)

    def _is_round_whole(self) -> bool:
        results = self._waiting.get(self.deals + 1)
        if results is None:
            return False
        due = self._due = self._due or list(next_round(self.tournament).pairs)
        while due and (due[-1] in results or not self.is_playing(due[-1])):
            due.pop()
        return not due

    def _record_round(self, results: dict[Group, _Decided]) -> None:
        at, run = timestamp(), self._recorder.run
        run(c.PairRound(lambda seats: results[seats].game_id if seats in results else None), at)
        for number, pairing in self.tournament.undecided().items():
            dropped = tuple(not self.is_playing([one]) for one in pairing.entrants)
            unplayed = _Decided(None, forfeit(dropped), "not played: dropped")
            _, result, reason = results.get(pairing.entrants, unplayed)
            run(c.Decide(number, result, reason), at)

    def _withdraw(self, through: int) -> None:
        """A dropped entrant stays in the log until the last deal that it has a game of."""
        for entrant in self.tournament.active:
            conduct = self.conduct[entrant]
            if conduct.dropped and conduct.last_deal <= through:
                self._recorder.run(c.Withdraw(entrant, "dropped", conduct.dropped), timestamp())


def mean_scores(group: Group, results: Sequence[Result]) -> dict[int, float]:
    """Return each entrant's score a game, if a group played its deal out from every seat."""
    totals = dict.fromkeys(sorted(group), 0)
    for seats, result in zip(rotations(group), results, strict=True):
        if not result.scores:
            return {}
        for entrant, score in zip(seats, result.scores, strict=True):
            totals[entrant] += score
    return {entrant: total / len(group) for entrant, total in totals.items() if entrant >= 0}


def _order_that_seats(group: Group, deal: int) -> Group:
    (numbers,) = arena_groups(range(sum(one >= 0 for one in group)), len(group), deal)
    return tuple(one for number, one in sorted(zip(numbers, group, strict=True)) if number >= 0)


def _started(plan: Plan) -> Recorder[Tournament]:
    entrants, conditions, at = plan.entrants, plan.conditions, timestamp()
    names = " against ".join(entrant.name for entrant in entrants)
    settings = Settings(
        title=f"Arena: {names}" if len(entrants) == 2 else f"Arena of {len(entrants)} strategies",
        format="arena",
        clock_ms=round(conditions.move_seconds * 1000),
        pace_ms=0,
        wait_ms=0,
        pause_ms=0,
        unlisted=False,
        rounds=plan.deals,
        seed=conditions.seed,
        **game_fields(plan.ruleset, conditions.seats, conditions.options),
    )
    recorder = new_tournament(new_game_id(), settings, at)
    try:
        for entrant in entrants:
            recorder.run(c.Enter(entrant.name, entrant.label), at)
    except Refusal as refusal:
        raise BadInput(f"{refusal}; name that entrant with NAME=") from None
    recorder.run(c.Start(), at)
    return recorder


def _reason(fault: str) -> str:
    """Logs are shared, so they hold a file's name and not the folders that lead to it."""
    return one_line(re.sub(r"(?:[^\s(/'\"]*/)(?:[^/(),:'\"]*/)*", "", fault))[:MAX_REASON_LENGTH]
