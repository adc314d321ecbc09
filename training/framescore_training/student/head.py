"""From each tile's features to the tiles' verdicts, and from those to the frame's."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..corpus.labels import TILE_LABELS, WORST_QUALITY
from ..faults.local import AREA_COSTS, AREAS
from ..faults.simple import DEFECTS
from ..sampling.view import TILE_CELLS
from ..teacher.opinion import EMBEDDING

WIDTH = 96
LEAST_WEIGHT = 0.02


class Prediction(NamedTuple):
    """`tiles` and `defects` are logits."""

    quality: Tensor  # [N]
    defects: Tensor  # [N, DEFECTS]
    tiles: Tensor  # [N, TILE_LABELS, 7, 7]
    shares: Tensor  # [N, AREAS, 7, 7]
    areas: Tensor  # [N, AREAS]
    embedding: Tensor  # [N, EMBEDDING]


def _mean(maps: Tensor, weights: Tensor) -> Tensor:
    return (maps * weights).flatten(2).sum(dim=2) / (weights.flatten(2).sum(dim=2) + 1e-6)


class Head(nn.Module):
    """Pools tiles by weights that it learns, but that stop at 1.

    A flat wall can so count for nothing and a soft background for little, while the two tiles
    under a stamp never outvote the blurred ones around them.
    """

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features, 1, 1))
        self.register_buffer("spread", torch.ones(features, 1, 1))
        self.own = nn.Conv2d(features, WIDTH, 1)
        self.near = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.whole = nn.Linear(WIDTH, WIDTH)
        self.mix = nn.Conv2d(WIDTH, WIDTH, 1)
        self.tiles = nn.Conv2d(WIDTH, len(TILE_LABELS) + 1, 1)
        self.pooled = nn.Linear(2 * WIDTH, WIDTH)
        self.scores = nn.Linear(WIDTH, 1 + len(DEFECTS))
        self.embedding = nn.Linear(features, EMBEDDING)
        nn.init.constant_(self.tiles.bias[:-1], -3.0)
        self.most, self.half = torch.tensor([AREA_COSTS.get(name, (0, 1)) for name in AREAS]).T

    def standardise(self, features: Tensor) -> None:
        """Fixes the centre and the spread of each feature, from a sample of them."""
        self.centre.copy_(features.mean(dim=(0, 2, 3))[:, None, None])
        self.spread.copy_(features.std(dim=(0, 2, 3))[:, None, None] + 0.1)

    def forward(self, features: Tensor, coverage: Tensor) -> Prediction:
        clear = coverage[:, None].float() / TILE_CELLS**2
        features = (features - self.centre) / self.spread
        own = self.own(functional.dropout2d(features, 0.1, self.training)).relu() * clear
        context = self.near(own) + self.whole(_mean(own, clear))[:, :, None, None]
        mixed = (self.mix(context.relu()) + own).relu()
        tiles, weights = self.tiles(mixed).split([len(TILE_LABELS), 1], dim=1)
        weights = clear * (weights.sigmoid() + LEAST_WEIGHT)
        pooled = torch.cat([_mean(mixed, weights), _mean(mixed, clear)], dim=1)
        scores = self.scores(self.pooled(pooled).relu())

        # Nothing labels the focus of a lost part, and its flatness would pass for softness.
        soft, glare, broken = tiles[:, : len(AREAS)].sigmoid().split(1, dim=1)
        shares = torch.cat([soft * (1 - broken), glare, broken], dim=1)

        # Glare and lost parts cost quality by a fixed rule, so what is reported is also paid for.
        areas = _mean(shares, clear)
        kept = 1 - self.most * areas.detach() / (areas.detach() + self.half)
        quality = scores[:, 0].sigmoid() * kept[:, 1] * kept[:, 2]
        quality = WORST_QUALITY + (1 - WORST_QUALITY) * quality
        embedding = self.embedding(_mean(features, clear))
        return Prediction(quality, scores[:, 1:], tiles, shares, areas, embedding)
