"""Playing a simulation's games, in one process and in order, so that strategies may keep state."""

import random
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from highcard.cards.shuffles import MAX_SEED, mix
from highcard.errors import HighcardError
from highcard.game.commands import Settings
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.streams.log import Log
from highcard.streams.signing import Signer
from highcard.system.collector import collect_rarely
from highcard.system.ids import new_game_ids
from highcard.system.progress import progress_bar
from highcard_clients.cli.output import command_on, note, result
from highcard_clients.cli.simulation.interrupts import on_interrupt
from highcard_clients.cli.simulation.names import labels, short_names
from highcard_clients.cli.simulation.printing import prints_to_stderr
from highcard_clients.cli.simulation.report import json_report, text_report
from highcard_clients.cli.simulation.storing import Storage, open_storage, packed, signer_for
from highcard_clients.cli.simulation.tally import Tally
from highcard_clients.cli.strategy_loading import load_strategy


class Plan(NamedTuple):
    games: int
    # By seat, as the user named them.
    strategies: list[str]
    packs: int
    seed: int | None
    store: bool


def run_simulation(plan: Plan, db: str | None, key_file: Path | None, *, as_json: bool) -> None:
    # For users' strategies that call the `random` module.
    random.seed(plan.seed)
    specs = plan.strategies
    with prints_to_stderr():
        strategies = list(map(load_strategy, specs))
        bots = list(map(Bot, short_names(specs), labels(specs), strategies))
        signer = signer_for(key_file, storing=plan.store)
        with open_storage(db, key_file) if plan.store else nullcontext() as storage:
            run = _Run(plan, storage, db)
            run.play(_games(plan, bots, signer))
    tally, names = run.tally, [bot.strategy_name for bot in bots]
    if tally.games and as_json:
        result(json_report(tally, names, plan.packs, plan.seed))
    elif tally.games:
        result(text_report(tally, names))
    if run.is_interrupted:
        kept = " and stored" if plan.store else ""
        note(f"interrupted: {tally.games:,} of {plan.games:,} games were played{kept}")
        raise KeyboardInterrupt


class _Run:
    def __init__(self, plan: Plan, storage: Storage | None, db: str | None) -> None:
        self.tally = Tally.empty(len(plan.strategies))
        self.is_interrupted = False
        self._is_playing = False
        self._total = plan.games
        self._storage, self._db = storage, db

    def play(self, games: Iterator[Log]) -> None:
        """Return once all that is in the tally is stored."""
        collect_rarely()
        with on_interrupt(self._interrupt), progress_bar("Playing", self._total) as bar:
            while log := self._next(games):
                self.tally.add(log.state.scores, log.state.seq)
                if self._storage:
                    self._storage.add(packed(log))
                bar.advance()
            if self._storage:
                self._storage.finish()

    def _interrupt(self) -> None:
        """A strategy may be stuck, but a game that is over is both counted and stored."""
        self.is_interrupted = True
        if self._is_playing:
            raise KeyboardInterrupt

    def _next(self, games: Iterator[Log]) -> Log | None:
        try:
            self._is_playing = True
            log = None if self.is_interrupted else next(games, None)
            self._is_playing = False
        except KeyboardInterrupt:
            self.is_interrupted = True
            return None
        except GameAbandoned as abandoned:
            self._is_playing = False
            raise HighcardError(self._keep_abandoned(abandoned)) from abandoned
        return log

    def _keep_abandoned(self, abandoned: GameAbandoned) -> str:
        message = f"{abandoned}\nThat was game {self.tally.games + 1:,} of {self._total:,}."
        if not self._storage:
            return message
        self._storage.add(packed(abandoned.log))
        self._storage.finish()
        replay = command_on(self._db, "replay", abandoned.log.state.id)
        return f"{message} It is stored as aborted; to see the hands, run: {replay}"


def _games(plan: Plan, bots: list[Bot], signer: Signer) -> Iterator[Log]:
    # Seeds run on from a scattered start: none repeats, and --seed 2 is not --seed 1 shifted.
    start = int.from_bytes(mix("highcard simulate v1", str(plan.seed)))
    luck = random.Random(start if plan.seed else None).random
    for number, game_id in enumerate(new_game_ids(plan.games)):
        seed = (start + number) % MAX_SEED + 1 if plan.seed else None
        settings = Settings(seats=len(bots), bots=len(bots), packs=plan.packs, seed=seed)
        yield play_game(settings, bots, signer, luck, game_id)
