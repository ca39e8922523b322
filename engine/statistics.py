"""Estimates with their 95% intervals."""

from dataclasses import dataclass, field
from functools import cache
from math import atan, cos, exp, isfinite, lgamma, pi, sqrt, tan

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_NORMAL_QUANTILE = 1.959963984540054


@dataclass(frozen=True)
class Measure:
    """A number and its interval. What does not exist, or does not exist yet, is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    # One value for each game or dyad, NaN where it has none. `difference` pairs them up.
    observations: Floats | None = field(default=None, compare=False, repr=False)


@cache
def student_quantile(degrees: int) -> float:
    """The t that holds 95%. scipy has it too, but takes longer to import than a quick run takes.

    With t = √degrees · tan(angle), the density is a power of cos(angle). Newton's method finds
    the angle up to which it integrates to 0.95.
    """
    nodes, weights = np.polynomial.legendre.leggauss(16)
    scale = 2 * exp(lgamma((degrees + 1) / 2) - lgamma(degrees / 2)) / sqrt(pi)
    angle = atan(_NORMAL_QUANTILE / sqrt(degrees))
    for _ in range(8):
        held = angle / 2 * float(weights @ np.cos((nodes + 1) * angle / 2) ** (degrees - 1))
        angle += (0.95 / scale - held) / cos(angle) ** (degrees - 1)
    return sqrt(degrees) * tan(angle)


def exact(value: float | None) -> Measure:
    """A number with no sampling error to report: a formula's value, a t or a p."""
    return Measure(float(value)) if value is not None and isfinite(value) else Measure()


def mean_of(values: ArrayLike, within: tuple[float, float] = (-np.inf, np.inf)) -> Measure:
    """The mean of the values that are not NaN, with Student's interval cut to `within`."""
    observations = np.asarray(values, dtype=np.float64)
    present = observations[~np.isnan(observations)]
    if present.size == 0:
        return Measure()
    mean = float(present.mean())
    if present.size == 1:
        return Measure(mean, observations=observations)
    margin = student_quantile(present.size - 1) * float(present.std(ddof=1)) / sqrt(present.size)
    low, high = max(mean - margin, within[0]), min(mean + margin, within[1])
    return Measure(mean, min(low, mean), max(high, mean), observations)


def share_of(flags: ArrayLike) -> Measure:
    """The share of ones among the flags that are not NaN, with Wilson's interval."""
    observations = np.asarray(flags, dtype=np.float64)
    count = int(np.count_nonzero(~np.isnan(observations)))
    if count == 0:
        return Measure()
    share = float(np.nansum(observations)) / count
    pull = _NORMAL_QUANTILE**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    low = 0.0 if share == 0 else centre - margin
    high = 1.0 if share == 1 else centre + margin
    return Measure(share, low, high, observations)


def difference(first: Measure, second: Measure) -> Measure:
    """`first` minus `second`, allowing for luck that they share.

    The two intervals are combined through the correlation of the estimates (the method of
    variance estimates recovery). For two means of the same runs this is the paired t interval.
    """
    if first.value is None or second.value is None:
        return Measure()
    value = first.value - second.value
    reaches = _reach(first), _reach(second)
    if reaches[0] is None or reaches[1] is None:
        return Measure(value, observations=np.array([value]))
    if first.low is second.low is None:
        return Measure(value)
    (first_down, first_up), (second_down, second_up) = reaches[0], reaches[1]
    shared = _correlation(first.observations, second.observations)

    def combined(one: float, other: float) -> float:
        return sqrt(max(one**2 + other**2 - 2 * shared * one * other, 0.0))

    low, high = value - combined(first_down, second_up), value + combined(first_up, second_down)
    return Measure(value, low, high)


def _reach(measure: Measure) -> tuple[float, float] | None:
    """How far the interval extends down and up; None where one observation leaves it unknown."""
    if measure.value is None or measure.low is None or measure.high is None:
        return (0.0, 0.0) if measure.observations is None else None
    return measure.value - measure.low, measure.high - measure.value


def _correlation(first: Floats | None, second: Floats | None) -> float:
    """The correlation of two means whose observations are paired by position."""
    if first is None or second is None:
        return 0.0
    one, other = (np.nan_to_num(values - np.nanmean(values)) for values in (first, second))
    scale = float(np.linalg.norm(one) * np.linalg.norm(other))
    paired = min(one.size, other.size)
    return float(one[:paired] @ other[:paired]) / scale if scale else 0.0
