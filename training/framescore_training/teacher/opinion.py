"""A ridge regression from pretrained features to people's ratings."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..imaging.pixels import Floats
from ..sampling.view import GRID
from .features import Features

COMPONENTS = 63
LESSON = 1 + COMPONENTS
PENALTIES = np.geomspace(0.01, 30, 15)  # times the number of features


class Ridge:
    """Standardises its features, and takes the penalty with the least leave-one-out error."""

    def __init__(self, features: ArrayLike, targets: ArrayLike) -> None:
        table, wanted = np.asarray(features, np.float64), np.asarray(targets, np.float64)
        spread, self.centre, self.mean = table.std(axis=0), table.mean(axis=0), wanted.mean()
        spread += 0.05 * np.median(spread)
        left, scales, axes = np.linalg.svd((table - self.centre) / spread, full_matrices=False)
        along = left.T @ (wanted - self.mean)

        def left_out(penalty: float) -> NDArray[np.float64]:
            kept = scales**2 / (scales**2 + penalty)
            leverage = left**2 @ kept + 1 / len(wanted)
            return wanted - (wanted - self.mean - left @ (kept * along)) / (1 - leverage)

        best = min(PENALTIES * table.shape[1], key=lambda p: np.square(left_out(p) - wanted).sum())
        self.left_out = left_out(best)
        self.weights = axes.T @ (scales / (scales**2 + best) * along) / spread

    def predict(self, features: ArrayLike) -> NDArray[np.float64]:
        """The target for each row."""
        return (np.asarray(features) - self.centre) @ self.weights + self.mean


class Teacher:
    """Rates a picture, and rates and describes each of its tiles.

    `tiles` are those of some pictures. Their mean shows what the features say of a tile's place
    alone, which a convolutional student cannot know.
    """

    def __init__(self, wholes: Floats, opinions: ArrayLike, tiles: Floats) -> None:
        self.ridge, usual = Ridge(wholes, opinions), tiles.mean(axis=0)
        self.places = usual - usual.mean(axis=0)
        self.centre, spread = usual.mean(axis=0), tiles.std(axis=(0, 1))
        # The axes are those along which whole pictures differ, as their ratings do.
        standard = (wholes[:, : len(spread)] - self.centre) / spread
        axes = np.linalg.svd(standard, full_matrices=False)[2][:COMPONENTS].T / spread[:, None]
        # Halfway to equal weights, so that the first few do not drown the rest.
        deviations = ((tiles - usual) @ axes).std(axis=(0, 1))
        self.axes = axes / np.sqrt(deviations * deviations.mean())

    def opinions(self, wholes: Floats) -> NDArray[np.float64]:
        """What people would say, from 0 to 1."""
        return np.clip(self.ridge.predict(wholes), 0.05, 0.88)

    def lesson(self, seen: Features) -> Floats:
        """[7, 7, LESSON]: each tile's part in the rating, whose mean that is, and its description.

        A picture so tells a student three thousand numbers for the price of one.
        """
        tiles = seen.tiles - self.places - self.centre
        parts = tiles @ self.ridge.weights[: tiles.shape[1]]
        parts += self.opinions(seen.whole) - parts.mean()
        lesson = np.column_stack([parts, tiles @ self.axes])
        return lesson.astype(np.float32).reshape(GRID, GRID, LESSON)
