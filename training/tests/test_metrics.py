"""Rank statistics against values worked out on paper."""

import pytest

from framescore_training.metrics import auc, ranks, spearman


def test_ties_share_their_mean_rank() -> None:
    assert ranks([5, 1, 5, 9]).tolist() == [2.5, 1, 2.5, 4]


def test_spearman_follows_the_formula_for_rank_differences() -> None:
    assert spearman([1, 2, 3, 4, 5], [10, 30, 20, 900, 40]) == pytest.approx(1 - 6 * 4 / (5 * 24))


def test_auc_counts_every_pair_and_a_tie_as_half() -> None:
    assert auc([3, 2], [2, 1]) == 3.5 / 4
