"""Hand-made statistics of light and colour, which are precise where learned features are not."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..imaging.pixels import LUMA

POOLING = 4
# Each step counts the pixels brighter than a level, softly, so that rounding cannot flip it.
STEPS = (8, 20, 36, 56, 80, 110, 145, 180, 208, 228, 240, 248)
TONES = 5 * 8
LEVELS = 2 * len(STEPS)


def _mean(maps: Tensor) -> Tensor:
    return functional.adaptive_avg_pool2d(maps, 1)


def shrunk(levels: Tensor) -> Tensor:
    """[N, 8, 56, 56]: red, green, blue, luma, and four opposing colours. None is negative."""
    opponents = [[1, -1, 0], [-1, 1, 0], [0.5, 0.5, -1], [-0.5, -0.5, 1]]
    mixes = torch.cat([torch.eye(3), torch.tensor([LUMA]) / 256, torch.tensor(opponents)])
    kernels = mixes[..., None, None].expand(-1, -1, POOLING, POOLING) / POOLING**2
    return functional.conv2d(levels, kernels, stride=POOLING).relu()


def brightness(small: Tensor) -> Tensor:
    """The root mean square of a `shrunk` picture's colours, as [N, 1, 1, 1]. It is at least 4."""
    return (_mean(small * small)[:, :3].mean(1, keepdim=True) + 16).sqrt()


def evenly_lit(levels: Tensor, light: Tensor) -> Tensor:
    """The picture at one standard brightness, so that a change of gain changes no feature."""
    return levels * (125 / light)


def tones(small: Tensor, light: Tensor) -> Tensor:
    """[N, TONES, 1, 1] power means, blind to gain. The high powers tell highlights from a clip."""
    once = small / light
    twice = once * once
    fourth = twice * twice
    powers = (once.sqrt(), once, twice, fourth, fourth * fourth)
    return (torch.cat([_mean(power) for power in powers], dim=1) + 0.02).log()


class Levels(nn.Module):
    """Maps a `shrunk` picture to [N, LEVELS, 1, 1]: soft histograms of luma and of red."""

    def __init__(self) -> None:
        super().__init__()
        widths = torch.gradient(torch.tensor(STEPS).float())[0]
        self.slopes = torch.zeros(LEVELS, 8, 1, 1)
        self.slopes[: len(STEPS), 3, 0, 0] = self.slopes[len(STEPS) :, 0, 0, 0] = 1 / widths
        self.offsets = (0.5 - torch.tensor(STEPS) / widths).repeat(2)

    def forward(self, small: Tensor) -> Tensor:
        above = functional.conv2d(small, self.slopes, self.offsets).clamp(0, 1)
        return (_mean(above) + 0.003).sqrt()
