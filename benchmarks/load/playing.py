"""The two ways to play a crowd's games. Each returns once every delivery has been made."""

import random
import time
from typing import Final

from benchmarks.load.crowd import TURNS, Crowd, Host, Visitor

_MOST_SECONDS: Final = 180
_NAP_SECONDS: Final = 0.003


def flat_out(crowd: Crowd) -> None:
    """Each player plays as soon as it has seen the last turn's result."""
    deadline = time.monotonic() + _MOST_SECONDS
    waiting = {visitor for visitor in crowd.visitors.values() if not visitor.is_done}
    ready = list(crowd.visitors.values())
    while True:
        for visitor in ready:
            if visitor.may_play:
                visitor.play()
            elif visitor.is_done:
                waiting.discard(visitor)
        if not waiting:
            return
        ready = crowd.read_before(deadline)


def paced(crowd: Crowd, seconds_a_turn: float) -> None:
    """Tables end their turns evenly staggered. Seat 0 plays some time earlier, at random."""
    start = time.monotonic()
    for turns, player in _schedule(crowd):
        due = start + turns * seconds_a_turn
        # Napping, and not waiting on the sockets, spares the server a wake-up for each write.
        while (wait := due - time.monotonic()) > _NAP_SECONDS:
            time.sleep(min(wait / 2, _NAP_SECONDS))
            crowd.read(0)
        time.sleep(max(wait, 0))
        while not player.may_play:
            crowd.read_before(due + _MOST_SECONDS)
        player.play()
    flat_out(crowd)


def warm_up(host: Host, tables: int, spectators_each: int = 0) -> None:
    with Crowd(host, tables, spectators_each) as crowd:
        flat_out(crowd)


def _schedule(crowd: Crowd) -> list[tuple[float, Visitor]]:
    luck, plays = random.Random(1), []
    for number, table in enumerate(crowd.tables):
        first, last = table.players
        for turn in range(1, TURNS + 1):
            end = turn + number / len(crowd.tables)
            plays += [(end - luck.uniform(0.2, 0.8), first), (end, last)]
    return sorted(plays, key=lambda play: play[0])
