"""Rank statistics."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ranks(values: ArrayLike) -> NDArray[np.float64]:
    """Ranks from 1; ties share their mean rank."""
    _, groups, counts = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[groups], dtype=np.float64)


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    """Spearman's rank correlation."""
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])


def spearman_interval(first: ArrayLike, second: ArrayLike) -> tuple[float, float]:
    """A 95% bootstrap interval for `spearman`."""
    a, b = np.asarray(first), np.asarray(second)
    draws = np.random.default_rng(0).integers(len(a), size=(1000, len(a)))
    low, high = np.percentile([spearman(a[rows], b[rows]) for rows in draws], [2.5, 97.5])
    return float(low), float(high)


def auc(better: ArrayLike, worse: ArrayLike) -> float:
    """The chance that any of `better` outscores any of `worse`; a tie counts half."""
    gaps = np.asarray(better)[:, None] - np.asarray(worse)[None, :]
    return float(np.mean((np.sign(gaps) + 1) / 2))
