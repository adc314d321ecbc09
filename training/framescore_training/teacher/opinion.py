"""A ridge regression from SigLIP's features to people's ratings."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..imaging.pixels import Floats

LAYERS = [2, 5, 8, 11, 12]
EMBEDDING = 32
PENALTIES = np.geomspace(0.01, 30, 15)  # times the number of features


class Ridge:
    """Standardises its features, and takes the penalty with the least leave-one-out error."""

    def __init__(self, features: ArrayLike, targets: ArrayLike) -> None:
        table, wanted = np.asarray(features, np.float64), np.asarray(targets, np.float64)
        self.centre, self.spread = table.mean(axis=0), table.std(axis=0) + 1e-6
        self.mean = wanted.mean()
        left, self.scales, self.axes = np.linalg.svd(self._standard(table), full_matrices=False)
        along = left.T @ (wanted - self.mean)

        def left_out(penalty: float) -> NDArray[np.float64]:
            kept = self.scales**2 / (self.scales**2 + penalty)
            leverage = left**2 @ kept + 1 / len(wanted)
            return wanted - (wanted - self.mean - left @ (kept * along)) / (1 - leverage)

        best = min(PENALTIES * table.shape[1], key=lambda p: np.square(left_out(p) - wanted).sum())
        self.left_out = left_out(best)
        self.weights = self.axes.T @ (self.scales / (self.scales**2 + best) * along)

    def _standard(self, features: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(features) - self.centre) / self.spread

    def predict(self, features: ArrayLike) -> NDArray[np.float64]:
        """The target for each row."""
        return self._standard(features) @ self.weights + self.mean

    def components(self, features: ArrayLike, count: int) -> NDArray[np.float64]:
        """Each row's first principal components, scaled to a mean variance of 1."""
        variance = np.mean(self.scales[:count] ** 2) / len(self.left_out)
        return self._standard(features) @ self.axes[:count].T / np.sqrt(variance)


class Teacher:
    """Rates and describes pictures from their `siglip.features`."""

    def __init__(self, features: Floats, opinions: ArrayLike) -> None:
        self.ridge = Ridge(_chosen(features), opinions)

    def opinions(self, features: Floats) -> NDArray[np.float64]:
        """What people would say, from 0 to 1."""
        return np.clip(self.ridge.predict(_chosen(features)), 0.05, 0.9)

    def embeddings(self, features: Floats) -> NDArray[np.float64]:
        """A summary of the features, which tells a student more than one number does."""
        return self.ridge.components(_chosen(features), EMBEDDING)


def _chosen(features: Floats) -> Floats:
    return features[:, LAYERS].reshape(len(features), -1)
