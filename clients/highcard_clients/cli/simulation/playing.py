"""Playing a simulation's games, in one process and in order, so that strategies may keep state."""

import random
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path, PurePath
from typing import NamedTuple

from highcard.cards.shuffles import MAX_SEED, mix
from highcard.errors import HighcardError
from highcard.offline import Bot, GameAbandoned, play_game
from highcard.record.log import Log
from highcard.record.signing import Signer
from highcard.record.wording import inert
from highcard.rules.commands import Settings
from highcard.rules.limits import MAX_STRATEGY_LENGTH
from highcard.rules.names import MAX_NAME_LENGTH
from highcard.system.ids import new_game_ids
from highcard.system.keyfile import load_signer
from highcard_clients.cli.collector import collect_rarely
from highcard_clients.cli.output import note, result
from highcard_clients.cli.simulation.report import json_report, text_report
from highcard_clients.cli.simulation.storing import Opening, Storage
from highcard_clients.cli.strategy_loading import load_strategy


class Plan(NamedTuple):
    games: int
    # By seat, as the user named them.
    strategies: list[str]
    packs: int
    seed: int | None


def run_simulation(plan: Plan, db: str | None, key_file: Path | None, *, as_json: bool) -> None:
    # For users' strategies that call the `random` module.
    random.seed(plan.seed)
    # What a strategy prints must not get into the results.
    with redirect_stdout(sys.stderr):
        bots = [_bot(spec) for spec in plan.strategies]
    signer = load_signer(key_file)
    with Storage(Opening(db, key_file, len(bots))) as storage:
        interrupted = _play_into(storage, _games(plan, bots, signer), plan.games)
        tally = storage.finish()
    names = [bot.strategy_name for bot in bots]
    if tally.games and as_json:
        result(json_report(tally, names, plan.packs, plan.seed))
    elif tally.games:
        result(text_report(tally, names))
    if interrupted:
        note(f"interrupted: {tally.games:,} of {plan.games:,} games were played and stored")
        raise KeyboardInterrupt


def _play_into(storage: Storage, games: Iterator[Log], total: int) -> bool:
    """Return whether Ctrl-C stopped the playing."""
    # Imported here, while the keeper starts up.
    from highcard_clients.cli.progress import progress_bar

    collect_rarely()
    try:
        with progress_bar("Playing", total) as bar, redirect_stdout(sys.stderr):
            for log in games:
                storage.add(log)
                bar.advance()
    except KeyboardInterrupt:
        return True
    except GameAbandoned as abandoned:
        storage.add(abandoned.log)
        number = storage.finish().games + 1
        raise HighcardError(
            f"{abandoned}\nThat was game {number:,} of {total:,}. It is stored as aborted; "
            f"to see the hands, run: highcard replay {abandoned.log.game.id}"
        ) from abandoned
    return False


def _games(plan: Plan, bots: list[Bot], signer: Signer) -> Iterator[Log]:
    # Seeds run on from a scattered start: none repeats, and --seed 2 is not --seed 1 shifted.
    start = int.from_bytes(mix("highcard simulate v1", str(plan.seed)))
    luck = random.Random(start if plan.seed else None).random
    for number, game_id in enumerate(new_game_ids(plan.games)):
        seed = (start + number) % MAX_SEED + 1 if plan.seed else None
        settings = Settings(seats=len(bots), bots=len(bots), packs=plan.packs, seed=seed)
        yield play_game(settings, bots, signer, luck, game_id)


def _bot(spec: str) -> Bot:
    strategy = load_strategy(spec)
    # Logs are shared, so they hold a file's name and not the folders that lead to it.
    label = inert(PurePath(spec).name)[-MAX_STRATEGY_LENGTH:]
    return Bot(spec.rpartition(":")[2][:MAX_NAME_LENGTH], label, strategy)
