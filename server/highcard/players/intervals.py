"""How far a mean or a rate from a few games can be trusted."""

from math import log, sqrt
from statistics import NormalDist
from typing import Final, NamedTuple

from msgspec import Struct

_Z: Final = NormalDist().inv_cdf(0.975)
# For 1 to 4 degrees of freedom, where the series below falls short.
_FIRST_QUANTILES: Final = (12.7062, 4.3027, 3.1824, 2.7764)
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
    """One value for each deal, since deals are independent and the games of one deal are not."""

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


def mean_interval(count: int, total: float, squares: float) -> tuple[float, float] | None:
    """Return Student's 95% interval for a mean, from a sample's size, sum and sum of squares."""
    if count < 2:
        return None
    mean = total / count
    variance = max(0, squares - total * mean) / (count - 1)
    reach = _quantile(count - 1) * sqrt(variance / count)
    return mean - reach, mean + reach


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return a rate's 95% confidence interval. Wilson's stays sound near 0 and near 1."""
    centre = successes + _Z**2 / 2
    radius = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    scale = trials + _Z**2
    return max(0.0, (centre - radius) / scale), min(1.0, (centre + radius) / scale)


def _quantile(freedom: int) -> float:
    if freedom <= len(_FIRST_QUANTILES):
        return _FIRST_QUANTILES[freedom - 1]
    # Fisher's expansion of the t quantile around the normal one.
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))
