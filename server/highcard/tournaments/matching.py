"""Pairing as many as can be paired, by Edmonds' blossom algorithm.

An audit pairs every round again, so the choice among equally large matchings is part of the log's
format. That is why this is not left to a library.
"""

from collections import deque
from collections.abc import Callable, Iterable

Partners = list[int | None]
# Gives a vertex's neighbours, the most wanted first.
Wishes = Callable[[int], Iterable[int]]


def match(size: int, wishes: Wishes) -> Partners:
    """Return each vertex's partner.

    From the first vertex on, each takes the first wish that is free. Then pairs are undone only
    where that lets two more be paired.
    """
    partners: Partners = [None] * size
    for vertex in range(size):
        if partners[vertex] is None:
            other = next((other for other in wishes(vertex) if partners[other] is None), None)
            if other is not None:
                partners[vertex], partners[other] = other, vertex
    for vertex in reversed(range(size)):
        if partners[vertex] is None:
            _Search(wishes, partners, vertex).augment()
    return partners


class _Search:
    """A search for another free vertex, along edges that are unpaired and paired in turn."""

    def __init__(self, wishes: Wishes, partners: Partners, root: int) -> None:
        self._wishes = wishes
        self._partners = partners
        self._came_from: dict[int, int] = {}
        # An odd cycle is shrunk into the vertex where the search entered it.
        self._base = list(range(len(partners)))
        self._outer = {root}
        self._queue = deque([root])

    def augment(self) -> None:
        partners, base = self._partners, self._base
        while self._queue:
            vertex = self._queue.popleft()
            for other in self._wishes(vertex):
                if base[vertex] == base[other] or partners[vertex] == other:
                    continue
                if other in self._outer:
                    self._shrink(vertex, other)
                elif other not in self._came_from:
                    self._came_from[other] = vertex
                    if (partner := partners[other]) is None:
                        self._flip(other)
                        return
                    self._reach(partner)

    def _reach(self, vertex: int) -> None:
        if vertex not in self._outer:
            self._outer.add(vertex)
            self._queue.append(vertex)

    def _flip(self, end: int | None) -> None:
        partners = self._partners
        while end is not None:
            before = self._came_from[end]
            partners[end], partners[before], end = before, end, partners[before]

    def _shrink(self, one: int, other: int) -> None:
        above = set(self._bases_above(one))
        stem = next(base for base in self._bases_above(other) if base in above)
        cycle = self._turn_round(one, other, stem) | self._turn_round(other, one, stem)
        for vertex, base in enumerate(self._base):
            if base in cycle:
                self._base[vertex] = stem
                self._reach(vertex)

    def _bases_above(self, vertex: int) -> list[int]:
        bases = [self._base[vertex]]
        while (partner := self._partners[bases[-1]]) is not None:
            bases.append(self._base[self._came_from[partner]])
        return bases

    def _turn_round(self, vertex: int, across: int, stem: int) -> set[int]:
        """Let one side of a cycle be reached by way of the other, and return its bases."""
        bases = set()
        while self._base[vertex] != stem:
            partner = self._partners[vertex]
            assert partner is not None
            bases |= {self._base[vertex], self._base[partner]}
            self._came_from[vertex] = across
            vertex, across = self._came_from[partner], partner
        return bases
