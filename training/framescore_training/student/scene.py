"""The thumbnail branch: a narrow ResNet-18, one block to a stage, that ends at the tiles' grid."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..sampling.thumbnail import THUMBNAIL
from ..sampling.view import GRID


@dataclass(frozen=True)
class Shape:
    """`widths` has the stem's channels, then each stage's. Three stages see half the size."""

    widths: tuple[int, ...]
    stem: int = 5  # its kernel's side
    pretrained: bool = True

    @property
    def side(self) -> int:
        """The side of the picture that the stem sees."""
        return GRID << len(self.widths)


class Block(nn.Module):
    """A residual block whose shortcut is learned, so that its channels can be any of ResNet's."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(inputs, outputs, 3, stride, 1)
        self.second = nn.Conv2d(outputs, outputs, 3, 1, 1)
        self.shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False)

    def forward(self, maps: Tensor) -> Tensor:
        return (self.second(self.first(maps).relu()) + self.shortcut(maps)).relu()


class SceneBranch(nn.Module):
    """Maps [N, 3, 224, 224] levels from 0 to 1 to [N, width, 7, 7] features."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shrink = THUMBNAIL // shape.side
        self.stem = nn.Conv2d(3, shape.widths[0], shape.stem, 2, shape.stem // 2)
        self.blocks = nn.ModuleList(
            Block(inputs, outputs, 2 if stage else 1)
            for stage, (inputs, outputs) in enumerate(pairwise(shape.widths))
        )
        self.width = sum(shape.widths[1:])

    def prepare(self, levels: Tensor) -> Tensor:
        """What the stem sees."""
        if self.shrink > 1:
            levels = functional.avg_pool2d(levels, self.shrink)
        return (levels - 0.45) * 4.4

    def forward(self, levels: Tensor) -> Tensor:
        maps = functional.max_pool2d(self.stem(self.prepare(levels)), 3, 2, 1).relu()
        features = []
        for block in self.blocks:
            maps = block(maps)
            factor = int(maps.shape[-1]) // GRID
            features.append(functional.avg_pool2d(maps, factor) if factor > 1 else maps)
        return torch.cat(features, dim=1)
