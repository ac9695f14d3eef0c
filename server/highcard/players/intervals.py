"""How far a mean or a rate from a few games can be trusted."""

from math import sqrt
from statistics import NormalDist
from typing import Final

_Z: Final = NormalDist().inv_cdf(0.975)
# For 1 to 4 degrees of freedom, where the series below falls short.
_FIRST_QUANTILES: Final = (12.7062, 4.3027, 3.1824, 2.7764)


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
