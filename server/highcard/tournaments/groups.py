"""Sharing entrants among tables of more than two, so that as few as can be meet again.

An audit seats every round again, so each step here is part of the log's format.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import Final

# A second meeting costs this much, and each later one a little more.
_REPEAT: Final = 1000
_MOST_PASSES: Final = 6
# A small field is tried from many starts, and a large one, which has room to spare, from one.
_EFFORT: Final = 20_000
_MOST_STARTS: Final = 60

_Costs = list[list[int]]


def share_out(order: Sequence[int], seats: int, past: Iterable[Sequence[int]]) -> list[list[int]]:
    """Return the fewest tables, evenly filled. Neighbours in `order` meet if that costs nothing."""
    size, rank = len(order), {entrant: place for place, entrant in enumerate(order)}
    costs = [[0] * size for _ in order]
    for table in past:
        for one, other in permutations([rank[one] for one in table if one in rank], 2):
            costs[one][other] = (costs[one][other] or _REPEAT) + 1
    count = -(-size // seats)
    sizes = [size // count + (table < size % count) for table in range(count)]
    best: tuple[int, list[list[int]]] | None = None
    for start in range(max(1, min(_MOST_STARTS, _EFFORT // size**2))):
        tables = _fill(_stirred(size, start), sizes, costs)
        _swap(tables, costs)
        cost = sum(costs[a][b] for table in tables for a, b in combinations(table, 2))
        if best is None or cost < best[0]:
            best = cost, tables
        if not cost:
            break
    assert best is not None
    return [[order[one] for one in table] for table in sorted(map(sorted, best[1]))]


def _stirred(size: int, start: int) -> list[int]:
    """The first start is the order itself."""
    return sorted(range(size), key=lambda one: pow(start * (one + 2), 5, 1013) if start else one)


def _fill(waiting: list[int], sizes: list[int], costs: _Costs) -> list[list[int]]:
    """Give each seat to the first of those who have met that table least."""
    tables: list[list[int]] = []
    for size in sizes:
        table, with_table = [], [0] * len(costs)
        for _ in range(size):
            table.append(chosen := min(waiting, key=with_table.__getitem__))
            waiting.remove(chosen)
            with_table = [a + b for a, b in zip(with_table, costs[chosen], strict=True)]
        tables.append(table)
    return tables


def _swap(tables: list[list[int]], costs: _Costs) -> None:
    """Let two change tables, wherever that lowers the cost."""

    def with_each(table: list[int]) -> list[int]:
        return [sum(column) for column in zip(*(costs[one] for one in table), strict=True)]

    at = [with_each(table) for table in tables]
    for _ in range(_MOST_PASSES):
        has_changed = False
        for here, there in combinations(range(len(tables)), 2):
            for mine in range(len(tables[here])):
                for theirs, b in enumerate(tables[there]):
                    a = tables[here][mine]
                    if at[there][a] + at[here][b] - 2 * costs[a][b] < at[here][a] + at[there][b]:
                        tables[here][mine], tables[there][theirs] = b, a
                        at[here], at[there] = with_each(tables[here]), with_each(tables[there])
                        has_changed = True
        if not has_changed:
            return
