"""From both branches' features to the six scores."""

import torch
from torch import Tensor, nn

from .features import PATCH_FEATURES, SCENE_FEATURES
from .pooling import PatchPooling


class Standardise(nn.Module):
    """Scales features as the training corpus asks."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, features: Tensor) -> None:
        """Takes the centre and scale from [..., width] features."""
        rows = features.flatten(0, -2)
        self.centre.copy_(rows.mean(0))
        self.scale.copy_(1 / (rows.std(0) + 0.02))

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.centre) * self.scale


class Head(nn.Module):
    """Maps [N, SCENE_FEATURES] and [N, 16, PATCH_FEATURES] to [N, 6]."""

    def __init__(self) -> None:
        super().__init__()
        self.scene_scale, self.patch_scale = (
            Standardise(SCENE_FEATURES),
            Standardise(PATCH_FEATURES),
        )
        self.scene = nn.Sequential(nn.Dropout(0.3), nn.Linear(SCENE_FEATURES, 64), nn.ReLU())
        self.pooling = PatchPooling(PATCH_FEATURES, 64)
        self.scores = nn.Sequential(nn.Linear(128, 96), nn.ReLU(), nn.Linear(96, 6), nn.Sigmoid())

    def forward(self, scene: Tensor, patches: Tensor) -> Tensor:
        both = [self.scene(self.scene_scale(scene)), self.pooling(self.patch_scale(patches))]
        return self.scores(torch.cat(both, dim=1))
