"""The whole student: a trunk that describes each tile, and a head that judges."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..sampling.thumbnail import THUMBNAIL
from ..sampling.view import GRID
from .detail import DetailBranch
from .head import Head
from .scene import SceneBranch, Shape

STATISTICS = 9


def _statistics(levels: Tensor) -> Tensor:
    """Per tile, what ImageNet teaches a network to ignore: light, clipping and repeated rows."""

    def tiles(maps: Tensor) -> Tensor:
        return functional.avg_pool2d(maps, THUMBNAIL // GRID, ceil_mode=True)

    green = levels[:, 1:2]
    steps = [green[:, :, 1:] - green[:, :, :-1], green[..., 1:] - green[..., :-1]]
    logarithms = [(tiles(maps) + 0.001).log() for maps in (green, *map(torch.abs, steps))]
    ends = [tiles((maps * 16).relu()) for maps in (green - 15 / 16, 1 / 16 - green)]
    return torch.cat([4 * tiles(levels), 4 * tiles(green * green), *ends, *logarithms], dim=1)


class Trunk(nn.Module):
    """Maps a batch of thumbnails and patches, as bytes, to [N, width, 7, 7] features."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.scene, self.detail = SceneBranch(shape), DetailBranch()
        self.width = self.scene.width + self.detail.width + STATISTICS

    def forward(self, thumbnail: Tensor, patches: Tensor) -> Tensor:
        levels = thumbnail.float() / 255
        parts = [self.scene(levels), self.detail(patches.float()), _statistics(levels)]
        return torch.cat(parts, dim=1)


class Student(nn.Module):
    """Its `forward` is what ships: scores, areas and tiles, each from 0 to 1."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.trunk = Trunk(shape)
        self.head = Head(self.trunk.width)

    def forward(self, thumbnail: Tensor, patches: Tensor, coverage: Tensor) -> tuple[Tensor, ...]:
        said = self.head(self.trunk(thumbnail, patches), coverage)
        scores = torch.cat([said.quality[:, None], said.defects.sigmoid()], dim=1)
        tiles = said.shares * coverage[:, None].float().clamp(max=1)
        # A runtime's sigmoid is an approximation that can leave 0 to 1 by a rounding error.
        return tuple(output.clamp(0, 1) for output in (scores, said.areas, tiles))
