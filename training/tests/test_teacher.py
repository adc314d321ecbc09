"""The teacher's regression and its lessons."""

import numpy as np
import pytest

from framescore_training.teacher.features import Features
from framescore_training.teacher.opinion import LESSON, Ridge, Teacher


def test_the_ridge_finds_a_linear_rule_and_is_not_fooled_by_noise():
    random = np.random.default_rng(0)
    features, rule = random.normal(3, 2, (300, 40)), random.normal(size=40)
    ridge = Ridge(features[:200], features[:200] @ rule)
    assert ridge.predict(features[200:]) == pytest.approx(features[200:] @ rule, abs=0.3)
    noise = random.normal(size=60)
    assert np.corrcoef(Ridge(features[:60], noise).left_out, noise)[0, 1] < 0.3


def test_a_lesson_gives_the_rating_to_the_tile_that_earns_it():
    tiles = np.random.default_rng(0).normal(size=(400, 49, 80))
    wholes = tiles.mean(axis=1)
    teacher = Teacher(wholes, 0.5 + 0.3 * wholes[:, 0], tiles)
    picture = np.zeros((49, 80))
    picture[9, 0] = 9.8
    lesson = teacher.lesson(Features(picture.mean(axis=0), picture))
    assert lesson.shape == (7, 7, LESSON)
    assert lesson[..., 0].argmax() == 9
    assert lesson[..., 0].mean() == pytest.approx(0.56, abs=0.005)
