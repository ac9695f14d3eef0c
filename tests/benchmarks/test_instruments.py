"""The benchmarks still fit the server, and refuse to count work that was not done."""

import sys

import pytest

from benchmarks.errors import Invalid
from benchmarks.load.to_highcard import HighcardVisitor
from benchmarks.report import is_missed, markdown
from benchmarks.run import Row, Target


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
def test_the_load_plays_whole_games_and_times_every_turn(serve):
    from benchmarks.load.crowd import Crowd
    from benchmarks.load.playing import paced
    from benchmarks.load.to_highcard import open_table

    server = serve()
    with Crowd(lambda spectators: open_table([server.port] * 2, spectators), 2, 3) as crowd:
        paced(crowd, 0.01)
    assert [len(visitor.turn_times) for visitor in crowd.visitors.values()] == [26] * 10
    assert sum(len(visitor.play_times) for visitor in crowd.visitors.values()) == 2 * 52
    assert all(min(visitor.turn_times) > 0 for visitor in crowd.visitors.values())


@pytest.mark.parametrize(
    "message",
    [
        b'{"events":[{"seq":2,"type":"player_joined"}]}',
        b'{"events":[{"seq":1,"type":"card_played","by":"clock"}]}',
        b'{"id":1,"ok":false,"error":{"code":"busy"}}',
    ],
)
def test_a_gap_a_play_by_the_clock_or_a_refusal_voids_the_round(message):
    with pytest.raises(Invalid):
        HighcardVisitor(link=None, seat=0).hear(message)


def test_a_ratio_of_medians_is_held_to_its_bounds_in_either_direction():
    faster = Row("Plays", [10, 4000, 5000], "peer", [2000], Target(1.5, 3))
    slower = Row("Delay", [9], "peer", [3], Target(2, 1.2, at_most=True))
    assert markdown([faster, slower]).splitlines()[2:] == [
        "| Plays | 4,000 (10 to 5,000) | peer | 2,000 | 2.00x | ≥ 1.5x: met | ≥ 3x: **missed** |",
        "| Delay | 9 | peer | 3 | 3.00x | ≤ 2x: **missed** | ≤ 1.2x: **missed** |",
    ]
    assert not is_missed(faster)
    assert is_missed(slower)
