"""Deciding a game by running its rules.

The rules are a generator, which cannot be copied or stored. So a referee keeps one running beside
the game, and whenever that is not where the game is (after a restart, a failed commit or another
server's move) it runs the rules over the stored moves, and checks that they give the same events.
"""

import re
from collections.abc import Callable, Generator, Mapping, Sequence, Set
from functools import partial
from traceback import walk_tb
from typing import Any, Final, NamedTuple

from highcard.engine import events as e
from highcard.engine.cards import CARDS, Mistake
from highcard.engine.limits import MAX_EVENTS, OverLimit, StepCounter
from highcard.engine.state import PileGame
from highcard.engine.table import Ask, Table
from highcard.engine.view import fault_in_choice
from highcard.errors import Refusal
from highcard.game.commands import Choice, Command, Move, OptionValue
from highcard.game.dealer import Dealer
from highcard.game.events import Commanded, PlayerJoined
from highcard.game.referee import Referee, RulesFailed, check_mover
from highcard.game.seat_proofs import is_signed_move, proven_key
from highcard.game.state import places_of, winners_of
from highcard.game.strategies import AnyStrategy, choose
from highcard.streams.stream import Event

Play = Callable[[Table], Generator[Any, Any, object]]

# What may end an author's code. Ctrl-C is left to end the program.
_FAILURES: Final = (Exception, SystemExit, OverLimit)
_LISTS: Final = (list, tuple)
_CHANGED: Final = "the rules have changed since this game began, and no longer give its events"


class Rules(NamedTuple):
    play: Play
    # The values of options that an older game does not state.
    defaults: Mapping[str, OptionValue]
    version: int
    # None for code that is Highcard's own, whose steps need no counting.
    sha256: str | None


class PileReferee(Referee[PileGame]):
    def __init__(self, rules: Rules, dealer: Dealer) -> None:
        super().__init__(dealer)
        self._rules = rules
        self._run: _Run | None = None

    def choose(
        self, game: PileGame, seat: int, name: str, strategy: AnyStrategy, luck: float
    ) -> Choice:
        if self._rules.sha256:
            strategy = partial(_within_steps, strategy)
        return choose(name, strategy, game.seat_view(seat, luck), game.id)

    def take_up(self, game: PileGame) -> Command | None:
        sha256 = self._rules.sha256
        if sha256 and sha256 != game.ruleset_sha256 and not game.ending:
            return e.ReplaceRuleset(self._rules.version, sha256)
        return None

    def _start(self, game: PileGame, entrants: Sequence[PlayerJoined], at: str) -> list[Event]:
        run = _Run(self._rules, self.dealer, game.created, entrants)
        return self._go_on(run, game, run.last_join)

    def _move(self, game: PileGame, move: Move, at: str) -> list[Event]:
        seat, choice = move.seat, move.choice
        if isinstance(choice, int):
            raise Refusal("wrong_ruleset", f"this is {game.created.title}, whose moves are `move`")
        if game.ending:
            raise Refusal("game_over", "the game has ended")
        asked = game.prompts.get(seat)
        entrant = asked and game.entrants[seat]
        if not (asked and entrant and asked.seq == move.prompt):
            raise Refusal("illegal_move", f"this seat has no prompt {move.prompt} to answer")
        check_mover(game, entrant, move.by)
        if fault := fault_in_choice(choice, asked.choices or (), asked.count or 1):
            raise Refusal("illegal_move", fault)
        _check_signature(game, entrant, move, choice)
        made = e.MoveMade(
            game.seq + 1, at, seat, move.by, asked.seq, asked.kind, choice, move.signature
        )
        return [made, *self._go_on(self._caught_up(game), game, made)]

    def _finished(
        self, game: PileGame, seq: int, at: str, resigned: Set[int]
    ) -> e.PileGameFinished:
        return self._ending(game, seq, at, game.scores, resigned)

    def _other(self, game: PileGame, command: Command, at: str) -> list[Event]:
        assert isinstance(command, e.ReplaceRuleset)
        if game.ending or not (
            game.ruleset_sha256 and re.fullmatch("[0-9a-f]{64}", command.sha256)
        ):
            raise Refusal("bad_request", "only a running game's file can be replaced, by another")
        if game.seq >= MAX_EVENTS:
            raise RulesFailed(f"the game has not ended after {game.seq:,} events")
        if game.status == "playing":
            self._run = self._caught_up(game)
        return [e.RulesetReplaced(game.seq + 1, at, command.version, command.sha256)]

    def _go_on(self, run: "_Run", game: PileGame, cause: Event) -> list[Event]:
        self._run = None
        events = run.after(cause)
        if run.is_over:
            seq = cause.seq + len(events) + 1
            return [*events, self._ending(game, seq, cause.at, run.scores, game.resigned)]
        self._run = run
        return events

    def _caught_up(self, game: PileGame) -> "_Run":
        run, self._run, stored = self._run, None, game.stored
        if not (run and run.last.seq <= game.seq and stored[run.last.seq - 1] is run.last):
            run = _Run(self._rules, self.dealer, game.created, [*filter(None, game.entrants)])
            run.last = stored[run.last_join.seq - 2]
        while run.last.seq < game.seq:
            cause = stored[run.last.seq]
            due = run.after(cause)
            if run.is_over or due != stored[cause.seq : min(cause.seq + len(due), game.seq)]:
                raise RulesFailed(_CHANGED)
            run.last = stored[run.last.seq - 1]
        return run

    def _ending(
        self, game: PileGame, seq: int, at: str, scores: tuple[int, ...], resigned: Set[int]
    ) -> e.PileGameFinished:
        places = places_of(scores, resigned, lowest_wins=game.created.lowest_wins)
        return e.PileGameFinished(seq, at, scores, winners_of(places), self.dealer.secret, places)


class _Run:
    """The rules of one game, stopped at a `yield`."""

    # The last event that they have made or been told of.
    last: Event

    def __init__(
        self,
        rules: Rules,
        dealer: Dealer,
        created: e.PileGameCreated,
        entrants: Sequence[PlayerJoined],
    ) -> None:
        entropy = [entrant.entropy or "" for entrant in entrants]
        self.last_join = max(entrants, key=lambda entrant: entrant.seq)
        self.is_over = False
        self._table = Table(
            [entrant.name for entrant in entrants],
            {**rules.defaults, **created.options},
            lambda cards, number: dealer.shuffled(created, cards, number, entropy),
        )
        self._file = rules.play.__code__.co_filename
        self._generator = rules.play(self._table)
        self._steps = StepCounter() if rules.sha256 else None
        self._yielded: Ask | list[Ask] = []
        self._asks: list[Ask] = []
        self._choices: dict[int, tuple[str, ...]] = {}

    @property
    def scores(self) -> tuple[int, ...]:
        return self._table.scores

    def after(self, cause: Event) -> list[Event]:
        """Take the game's next event, and return those that the rules add to it."""
        self.last = cause
        if isinstance(cause, e.MoveMade):
            self._choices[cause.seat] = cause.choice or ()
            if len(self._choices) < len(self._asks):
                return []
        elif cause.seq != self.last_join.seq:
            if isinstance(cause, Commanded):
                return []
            raise RulesFailed(_CHANGED)
        table = self._table
        table._events, table._at, table._seq = [], cause.at, cause.seq
        try:
            answer = self._answer() if self._asks else None
            self._steps.run(self._resume, answer) if self._steps else self._resume(answer)
        except StopIteration:
            self.is_over = True
        except _FAILURES as error:
            seq = cause.seq + len(table._events) + 1
            raise RulesFailed(_described(error, self._file), seq, table._events) from error
        self.last = table._events[-1] if table._events else cause
        return table._events

    def _answer(self) -> object:
        answers = []
        for ask in self._asks:
            meanings, words = ask.meanings or CARDS, self._choices.pop(ask.seat)
            answers.append([meanings[one] for one in words] if ask.count else meanings[words[0]])
        return answers[0] if isinstance(self._yielded, Ask) else answers

    def _resume(self, answer: object) -> None:
        yielded = self._yielded = self._generator.send(answer)
        try:
            self._asks = list(yielded) if isinstance(yielded, _LISTS) else [yielded]
            if set(map(type, self._asks)) != {Ask}:
                raise Mistake("yield an Ask or a list of them, and call a helper with `yield from`")
            self._table._ask(self._asks)
        except (Mistake, OverLimit) as mistake:
            # Thrown at the `yield`, so that the traceback has the author's line.
            self._generator.throw(mistake)
            raise


def _within_steps(strategy: AnyStrategy, view: object) -> object:
    try:
        return StepCounter().run(strategy, view)
    except OverLimit as limit:
        raise TimeoutError(str(limit)).with_traceback(limit.__traceback__) from None


def _check_signature(
    game: PileGame, entrant: PlayerJoined, move: Move, choice: tuple[str, ...]
) -> None:
    key = proven_key(game.created, entrant) if move.by == "player" else None
    if key is None:
        if move.signature is not None:
            raise Refusal("bad_signature", "only a seat that has a seat proof signs its moves")
    elif not is_signed_move(game.created, move.prompt, choice, key, move.signature or ""):
        raise Refusal("bad_signature", "this seat's moves must be signed by the key of its name")


def _described(error: BaseException, file: str) -> str:
    """Name the author's line, but not the folder, since the words become public."""
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    name = re.split(r"[/\\]", file)[-1]
    place = f" at {name}, line {lines[-1]}" if lines else ""
    is_ours = isinstance(error, Mistake | OverLimit)
    return f"the rules failed{place}: {error if is_ours else repr(error)}"
