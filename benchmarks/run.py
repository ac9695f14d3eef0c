"""One run's settings and samples, and the rows that are made from them."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

T = TypeVar("T")

OURS: Final = "Highcard"
RELEASE: Final = "release 0.2.0"


class Target(NamedTuple):
    """Bounds on the ratio of our median to the other side's."""

    must: float
    aim: float | None = None
    at_most: bool = False

    def reaches(self, ratio: float, bound: float) -> bool:
        return ratio <= bound if self.at_most else ratio >= bound


class Row(NamedTuple):
    work: str
    ours: list[float]
    beside: str = ""
    theirs: Sequence[float] = ()
    target: Target | None = None


@dataclass
class Run:
    folder: Path
    quick: bool
    only_ours: bool
    rounds: int | None
    samples: defaultdict[tuple[str, str], list[float]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def sides(self, *peers: str) -> list[str]:
        return [OURS] if self.only_ours else [OURS, *peers]

    def interleaved(self, sides: Sequence[T], rounds: int) -> Iterator[T]:
        """Yield each side once a round, in alternating order, so that drift favours none."""
        for number in range(self.rounds or self.size(rounds, 1)):
            yield from reversed(sides) if number % 2 else sides

    def record(self, side: str, **figures: float) -> None:
        for name, value in figures.items():
            self.samples[side, name].append(value)
        note(f"  {side}: " + ", ".join(f"{name} {figure(v)}" for name, v in figures.items()))

    def row(
        self,
        work: str,
        name: str,
        beside: str = "",
        target: Target | None = None,
        *,
        ours: str = OURS,
    ) -> Row:
        return Row(work, self.samples[ours, name], beside, self.samples[beside, name], target)


def figure(value: float) -> str:
    """Round to three significant digits, since no measurement here holds more."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
