"""Means with intervals, and comparisons of two samples. A seed is the unit, and missing values are left out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from quale_core.jit.records import Floats

_UPPER = 0.975
_NOISE = 1e-12  # a spread this small, beside the mean, is rounding


class Estimate(NamedTuple):
    """With its 95% interval. What cannot be told from the sample is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


class Comparison(NamedTuple):
    difference: Estimate  # of the means, with Welch's interval
    effect: Estimate  # Hedges' g
    higher: float  # Vargha and Delaney's A: the chance that a run beats one of the baseline, a tie counting half
    p: float  # Mann and Whitney's, two-sided


def present(sample: Floats) -> Floats:
    return sample[np.isfinite(sample)]


def mean_of(sample: Floats) -> Estimate:
    """By Student's t."""
    sample = present(sample)
    if len(sample) < 2:
        return Estimate(*sample.tolist())
    return _around(float(sample.mean()), _variance(sample) / len(sample), len(sample) - 1)


def compare(sample: Floats, baseline: Floats) -> Comparison:
    sample, baseline = present(sample), present(baseline)
    if not (len(sample) and len(baseline)):
        return Comparison(Estimate(), Estimate(), math.nan, math.nan)
    difference = float(sample.mean() - baseline.mean())
    if np.ptp(np.append(sample, baseline)) == 0:
        difference, higher, p = 0.0, 0.5, 1.0
    else:
        test = scipy.stats.mannwhitneyu(sample, baseline)
        higher, p = float(test.statistic) / (len(sample) * len(baseline)), float(test.pvalue)
    if min(len(sample), len(baseline)) < 2:
        return Comparison(Estimate(difference), Estimate(), higher, p)
    sizes, variances = np.array([len(sample), len(baseline)]), np.array([_variance(sample), _variance(baseline)])
    if not variances.any():
        return Comparison(Estimate(difference, difference, difference), Estimate(), higher, p)
    shares = variances / sizes
    freedom = 1 / ((shares / shares.sum()) ** 2 / (sizes - 1)).sum()
    pooled = math.sqrt(np.average(variances, weights=sizes - 1))
    return Comparison(
        _around(difference, shares.sum(), freedom), _hedges(difference / pooled, *sizes.tolist()), higher, p
    )


def holm(ps: Sequence[float]) -> list[float]:
    """Each p, raised to allow for how many comparisons were made."""
    ranked = sorted((p, index) for index, p in enumerate(ps) if not math.isnan(p))
    adjusted, floor = [math.nan] * len(ps), 0.0
    for rank, (p, index) in enumerate(ranked):
        adjusted[index] = floor = min(max(p * (len(ranked) - rank), floor), 1.0)
    return adjusted


def _variance(sample: Floats) -> float:
    variance = float(sample.var(ddof=1))
    return variance if math.sqrt(variance) > _NOISE * abs(sample.mean()) else 0.0


def _around(value: float, variance: float, freedom: float) -> Estimate:
    margin = float(scipy.special.stdtrit(freedom, _UPPER)) * math.sqrt(variance)
    return Estimate(value, value - margin, value + margin)


def _hedges(cohen: float, one: int, other: int) -> Estimate:
    """With the large-sample interval of Hedges and Olkin."""
    effect = cohen * (1 - 3 / (4 * (one + other) - 9))
    return _around(effect, 1 / one + 1 / other + effect**2 / (2 * (one + other)), math.inf)
