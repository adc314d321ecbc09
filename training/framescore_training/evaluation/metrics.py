"""Rank statistics, and 95% intervals."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ranks(values: ArrayLike) -> NDArray[np.float64]:
    """Ranks from 1; ties share their mean rank."""
    _, groups, counts = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[groups], dtype=np.float64)


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    """Spearman's rank correlation."""
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])


def bootstrap(statistic: Callable[[NDArray[np.int64]], float], count: int) -> tuple[float, float]:
    """A 95% interval for a statistic of so many rows."""
    values = list(map(statistic, np.random.default_rng(0).integers(count, size=(1000, count))))
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    z = 1.96
    centre = (hits + z * z / 2) / (trials + z * z)
    half = z * np.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return max(float(centre - half), 0.0), min(float(centre + half), 1.0)


def auc(better: ArrayLike, worse: ArrayLike) -> float:
    """The chance that any of `better` outscores any of `worse`; a tie counts half."""
    gaps = np.asarray(better)[:, None] - np.asarray(worse)[None, :]
    return float(np.mean((np.sign(gaps) + 1) / 2))
