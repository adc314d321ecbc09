"""Changes a batch as it is drawn, so that a view seen again is not the same view."""

import torch
from torch import Tensor

from ..corpus.groups import GROUP
from ..sampling.patches import PATCH
from ..sampling.view import GRID

Batch = dict[str, Tensor]

GRIDS = ("thumbnail", "coverage", "tiles", "lesson")  # each ends in rows and columns


def _turned(group: Batch) -> Batch:
    """Mirrored half of the time, and now and then upside down or on its side."""
    mirror, invert, swap = (torch.rand(3) < torch.tensor([0.5, 0.1, 0.2])).tolist()
    axes = [axis for axis, flip in ((-1, mirror), (-2, invert)) if flip]
    patches = group["patches"].reshape(GROUP, GRID, GRID, PATCH, PATCH)
    patches = patches.flip([*axes, *(axis - 2 for axis in axes)])
    turned = {name: group[name].flip(axes) for name in GRIDS}
    if swap:
        patches = patches.permute(0, 2, 1, 4, 3)
        turned = {name: values.transpose(-1, -2) for name, values in turned.items()}
    return {**group, **turned, "patches": patches.flatten(1, 2)}


def _tinted(thumbnails: Tensor) -> Tensor:
    """Slightly other colours. Greys stay as they are, so that what was burnt out still is."""
    mixing = 0.04 * torch.randn(3, 3)
    mixing += torch.eye(3) - mixing.mean(dim=1, keepdim=True)
    return (mixing @ thumbnails.flatten(2).float()).clamp(0, 255).reshape(thumbnails.shape)


def _in_limited_range(patches: Tensor) -> Tensor:
    """Half of the views as video holds them, in 220 levels, so that rounding is not grain."""
    steps = torch.where(torch.rand(len(patches), 1, 1, 1) < 0.5, 255 / 219, 1)
    rounded = ((patches + torch.rand(patches.shape[-2:]) - 0.5) / steps).round()
    return (rounded * steps).round().clamp(0, 255)


def varied(batch: Batch) -> Batch:
    """Each group changes as one, so that its views still compare."""
    groups = [
        _turned({name: values[start : start + GROUP] for name, values in batch.items()})
        for start in range(0, len(batch["quality"]), GROUP)
    ]
    for group in groups:
        group["thumbnail"] = _tinted(group["thumbnail"])
        group["patches"] = _in_limited_range(group["patches"])
    return {name: torch.cat([group[name] for group in groups]) for name in batch}
