"""Means over deals, and how far they can be trusted. Deals are independent; games are not."""

from math import log, sqrt
from typing import Final, NamedTuple

from msgspec import Struct

from highcard.players.intervals import mean_interval

_RISK: Final = 0.05
# The sequential test is at its sharpest after about fifty deals, if their spread is the usual one.
_DEALS_OF_DOUBT: Final = 5


class Estimate(NamedTuple):
    mean: float
    # 95%. None for fewer than two deals.
    interval: tuple[float, float] | None

    @property
    def sign(self) -> int:
        """1 if the mean is surely above 0, -1 if below, and 0 if that is too close to call."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)


class Sample(Struct):
    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def fixed(self, doubt: float = 0) -> Estimate:
        """For a number of deals that was chosen beforehand.

        `doubt` is added to the squares, so that a few equal values do not pass for certainty.
        """
        interval = mean_interval(self.count, self.total, self.squares + doubt)
        return Estimate(self.total / self.count, interval)

    def sequential(self, usual_variance: float) -> Estimate:
        """An interval that may be looked at after every deal: Robbins's normal mixture.

        With the sum of squares in place of the variance, as de la Peña has it, the chance that it
        ever leaves out 0 is under 5% for any values that are as likely to be negative as positive.
        """
        doubt = _DEALS_OF_DOUBT * usual_variance
        spread = self.squares + doubt
        reach = sqrt(spread * log(spread / (doubt * _RISK**2))) / self.count
        mean = self.total / self.count
        return Estimate(mean, (mean - reach, mean + reach))
