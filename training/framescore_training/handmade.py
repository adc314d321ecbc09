"""Hand-made statistics: cheap, and precise where learned features are only approximate."""

import torch
from torch import Tensor, nn
from torch.nn import functional

LUMA = (54 / 256, 183 / 256, 19 / 256)
# Each step counts the pixels brighter than a level, softly, so that rounding cannot flip it.
STEPS = (4, 12, 22, 36, 54, 76, 100, 128, 156, 182, 204, 222, 236, 244, 250, 253)
SCENE_STATISTICS = 2 * len(STEPS) + 16 + 3 * 24
PATCH_STATISTICS = 2 + 3 * 8


def _mean(maps: Tensor) -> Tensor:
    return functional.adaptive_avg_pool2d(maps, 1).flatten(1)


def _derivatives() -> Tensor:
    """First and second differences in four directions, [8, 1, 3, 3]."""
    kernels = torch.zeros(8, 1, 3, 3)
    for index, (y, x) in enumerate(((1, 0), (0, 1), (0, 0), (0, 2))):
        kernels[index, 0, y, x], kernels[index, 0, 1, 1] = 1, -1
        kernels[4 + index, 0, y, x] = kernels[4 + index, 0, 2 - y, 2 - x] = 0.5
        kernels[4 + index, 0, 1, 1] = -1
    return kernels


def _by_direction(values: Tensor) -> Tensor:
    """Makes [N, 4 k] values in four directions the same for a mirrored frame."""
    across, down, falling, rising = values.reshape(len(values), -1, 4).unbind(2)
    return torch.cat([across, down, falling.maximum(rising), falling.minimum(rising)], dim=1)


class SceneStatistics(nn.Module):
    """Exposure, colour and gradients of [N, 3, 224, 224] levels."""

    def __init__(self) -> None:
        super().__init__()
        luma = torch.tensor(LUMA)
        self.luma = luma.reshape(1, 3, 1, 1)
        self.derivatives = _derivatives()
        widths = torch.gradient(torch.tensor(STEPS).float())[0]
        self.step_slopes = (1 / widths).reshape(-1, 1, 1, 1)
        self.step_offsets = 0.5 - torch.tensor(STEPS) / widths
        opponents = torch.tensor([[1, -1, 0], [0.5, 0.5, -1], [0, 1, -1], [1, 0, -1]])
        self.colours = torch.cat([opponents, -opponents] * 2).reshape(16, 3, 1, 1)
        self.colour_offsets = torch.tensor([-2.0] * 8 + [-40.0] * 8)

    def forward(self, levels: Tensor) -> Tensor:
        grey = functional.conv2d(levels, self.luma)
        some = levels[:, :, 1::3, 1::3]
        brightest = some[:, :1].maximum(some[:, 1:2]).maximum(some[:, 2:])
        parts = [
            _mean(functional.conv2d(plane, self.step_slopes, self.step_offsets).clamp(0, 1))
            for plane in (grey[:, :, 1::3, 1::3], brightest)
        ]
        parts = [(share + 0.003).sqrt() for share in parts]
        colours = functional.conv2d(some, self.colours, self.colour_offsets).relu()
        parts.append((_mean(colours) + 1).log())
        for stride in (2, 1, 1):
            size = functional.conv2d(grey, self.derivatives, stride=stride).abs()
            # Small, typical and large differences: flat areas, texture and edges.
            moments = [_mean(size.clamp(1, 4)), _mean(size) + 0.5, _mean(size * size) + 1]
            parts.append(_by_direction(torch.cat(moments, dim=1).log()))
            grey = functional.avg_pool2d(grey, 2)
        return torch.cat(parts, dim=1)


class PatchStatistics(nn.Module):
    """Level, contrast and gradient energy at three scales of [N, 1, 64, 64] levels."""

    def __init__(self) -> None:
        super().__init__()
        self.derivatives = _derivatives()

    def forward(self, levels: Tensor) -> Tensor:
        level = levels.mean((2, 3), keepdim=True)
        grey = levels - level
        contrast = (_mean(grey * grey) + 4).log()
        parts = [level.flatten(1) / 255, contrast]
        # The differences of all sixteen patches at once would be the model's peak of memory.
        for groups in (4, 1, 1):
            differences = (functional.conv2d(part, self.derivatives) for part in grey.chunk(groups))
            energy = (torch.cat([_mean(part * part) for part in differences]) + 0.5).log()
            parts.append(_by_direction(energy - contrast))
            grey = functional.avg_pool2d(grey, 2)
        return torch.cat(parts, dim=1)
