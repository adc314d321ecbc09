"""Rank statistics against values worked out on paper."""

import numpy as np
import pytest

from framescore_training.evaluation.metrics import auc, bootstrap, ranks, spearman, wilson


def test_ties_share_their_mean_rank() -> None:
    assert ranks([5, 1, 5, 9]).tolist() == [2.5, 1, 2.5, 4]


def test_spearman_follows_the_formula_for_rank_differences() -> None:
    assert spearman([1, 2, 3, 4, 5], [10, 30, 20, 900, 40]) == pytest.approx(1 - 6 * 4 / (5 * 24))


def test_auc_counts_every_pair_and_a_tie_as_half() -> None:
    assert auc([3, 2], [2, 1]) == 3.5 / 4


def test_wilsons_interval_matches_a_published_one() -> None:
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263.
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_bootstrap_of_a_mean_is_two_standard_errors_wide() -> None:
    values = np.random.default_rng(0).normal(size=400)
    error = 1.96 * values.std() / 20
    interval = bootstrap(lambda rows: values[rows].mean(), 400)
    assert interval == pytest.approx((values.mean() - error, values.mean() + error), abs=0.015)
