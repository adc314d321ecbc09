"""The whole student: a trunk that describes each tile, and a head that judges."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .detail import DetailBranch
from .head import Head
from .reflections import Reflections
from .scene import SceneBranch, by_tile, rectified

SPOTS = 32


class _Levels(nn.Module):
    """Light, clipping and steps between pixels, which ImageNet teaches a network to ignore."""

    width = 8

    def __init__(self) -> None:
        super().__init__()
        down = torch.tensor([[-0.5, -0.5], [0.5, 0.5]]) / 4
        self.weight = torch.zeros(self.width, 3, 2, 2)
        self.weight[0, 0], self.weight[1, 1], self.weight[2, 1] = 1 / 60, 1 / 60, -1 / 60
        self.weight[3, 1] = 1 / 256
        self.weight[4:, 1] = torch.stack([down, -down, down.T, -down.T])
        self.bias = torch.tensor([-16.0, -16, 1, 0, 0, 0, 0, 0])

    def forward(self, levels: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            maps = functional.conv2d(levels, self.weight, self.bias, 2).relu()
        return (functional.avg_pool2d(maps, 8) + 0.02).sqrt()


class Trunk(nn.Module):
    """Maps a batch of thumbnails and patches, as bytes, to [N, width, 7, 7] features.

    It also gives the [N, near, 14, 14] features in which small things show.
    """

    width = SceneBranch.width + DetailBranch.width + _Levels.width + SPOTS
    near = 64 + 96 + _Levels.width

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.scene, self.detail, self.levels = SceneBranch(pretrained), DetailBranch(), _Levels()
        # A reflection can be far smaller than a tile, and would drown in its mean.
        self.spots = nn.Sequential(
            rectified(self.near, SPOTS, size=1),
            rectified(SPOTS, SPOTS),
            nn.MaxPool2d(2),
        )

    def forward(self, thumbnail: Tensor, patches: Tensor) -> tuple[Tensor, Tensor]:
        pixels = thumbnail.float()
        if self.training:
            pixels = pixels.contiguous(memory_format=torch.channels_last)
        (fine, middle, scene), levels = self.scene(pixels), self.levels(pixels)
        near = torch.cat([functional.max_pool2d(fine, 2), middle, 4 * levels], dim=1)
        parts = self.detail(patches.float()), scene, by_tile(levels), self.spots(near)
        return torch.cat(parts, dim=1), near


class Student(nn.Module):
    """Its `forward` is what ships: scores, areas and tiles, each from 0 to 1."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.trunk, self.head = Trunk(pretrained), Head(Trunk.width)
        self.reflections = Reflections(Trunk.near, Trunk.width)

    def forward(self, thumbnail: Tensor, patches: Tensor, coverage: Tensor) -> tuple[Tensor, ...]:
        features, near = self.trunk(thumbnail, patches)
        said = self.head(features, coverage, self.reflections(near, features))
        scores = torch.cat([said.quality[:, None], said.traits.sigmoid()], dim=1)
        tiles = said.shares * coverage[:, None].float().clamp(max=1)
        # A runtime's sigmoid is an approximation that can leave 0 to 1 by a rounding error.
        return tuple(output.clamp(0, 1) for output in (scores, said.areas, tiles))
