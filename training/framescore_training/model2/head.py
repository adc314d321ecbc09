"""From both branches' features to the six scores."""

import torch
from torch import Tensor, nn

from .features import LIGHT_FEATURES, PATCH_FEATURES, SCENE_FEATURES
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
    """Maps a thumbnail's features and [N, 16, PATCH_FEATURES] to [N, 6].

    A few hundred ratings can fit a linear `opinion` but not a network. The network learns the
    defects, the quality of screens and of synthetic faults, and how far to trust that opinion.
    Brightness reaches quality only through a rising curve, so that darkening cannot help.
    """

    def __init__(self) -> None:
        super().__init__()
        self.scene_scale = Standardise(SCENE_FEATURES + LIGHT_FEATURES)
        self.patch_scale = Standardise(PATCH_FEATURES)
        self.opinion = nn.Linear(SCENE_FEATURES + 2 * PATCH_FEATURES, 1).requires_grad_(False)
        self.scene = nn.Sequential(nn.Linear(SCENE_FEATURES, 64), nn.ReLU())
        self.pooling = PatchPooling(PATCH_FEATURES, 96, bound=1.5)
        self.mix = nn.Sequential(nn.Linear(64 + 96, 128), nn.SiLU(), nn.Linear(128, 64), nn.SiLU())
        self.verdicts = nn.Linear(64, 3)
        self.defects = nn.Sequential(
            nn.Linear(64 + LIGHT_FEATURES, 64), nn.SiLU(), nn.Linear(64, 5), nn.Sigmoid()
        )

    def summary(self, scene: Tensor, patches: Tensor) -> Tensor:
        """What `opinion` reads: the scene, and the patches' mean and soft maximum."""
        patches = self.patch_scale(patches)
        bounded = 3 * torch.tanh(patches / 3)
        peak = (bounded * torch.softmax(bounded, dim=1)).sum(1)
        content = self.scene_scale(scene)[:, :SCENE_FEATURES]
        return torch.cat([content, patches.mean(1), peak], dim=1)

    def scores(self, scene: Tensor, patches: Tensor, opinion: Tensor) -> Tensor:
        """The six scores, given the [N, 1] opinion."""
        content, light = self.scene_scale(scene).split([SCENE_FEATURES, LIGHT_FEATURES], dim=1)
        both = [self.scene(content), self.pooling(self.patch_scale(patches))]
        hidden = self.mix(torch.cat(both, dim=1))
        trust, own, knee = self.verdicts(hidden).sigmoid().split(1, dim=1)
        quality = own + trust * (opinion.clamp(0.02, 0.9) - own)
        # The content decides how little light is too little: a dark theme needs less than a photo.
        lit = torch.sigmoid(3.5 * (scene[:, -1:] - 1.5 - 3 * knee))
        quality = quality * (0.2 + 0.8 * lit)
        return torch.cat([quality, self.defects(torch.cat([hidden, light], dim=1))], dim=1)

    def forward(self, scene: Tensor, patches: Tensor) -> Tensor:
        return self.scores(scene, patches, self.opinion(self.summary(scene, patches)))
