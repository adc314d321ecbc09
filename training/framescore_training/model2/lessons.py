"""What the thumbnail branch is coached on: views, and for each of their cells a few numbers.

The mentor's opinion is its share of a ridge regression from its features and the patch branch's to
the ratings. Being linear, it has a value for every cell of every view: a million targets.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from . import corpus
from .corpus import RATED_VIEWS
from .exposure import brightness, shrunk
from .patch_net import PatchNet

COMPONENTS = 95
RIDGE = 1.0
PATCH_WEIGHT = 0.3


class Lesson(NamedTuple):
    """Thumbnails, their brightness, and [views, 14, 14, targets] to predict."""

    inputs: Tensor
    light: Tensor
    targets: Tensor


class _Maps:
    """A large network's cached feature maps, read in chunks."""

    def __init__(self, path: Path) -> None:
        self.maps = np.load(path, mmap_mode="r")
        self.pooled = torch.cat([chunk.mean((1, 2)) for chunk in self._chunks()])

    def _chunks(self) -> Iterator[Tensor]:
        for start in range(0, len(self.maps), 64):
            yield torch.tensor(self.maps[start : start + 64]).float()

    def standardise(self, rows: Tensor | slice) -> None:
        self.centre, self.spread = self.pooled[rows].mean(0), self.pooled[rows].std(0) + 1e-6
        self.pooled = (self.pooled - self.centre) / self.spread

    def axes(self) -> Tensor:
        """The main components across views, halfway whitened, much as a ridge head weighs them."""
        variances, axes = torch.linalg.eigh(torch.cov(self.pooled.T))
        variances, axes = variances[-COMPONENTS:], axes[:, -COMPONENTS:]
        return axes * variances**-0.25 / variances.sqrt().mean().sqrt()

    def lesson(self, inputs: Path, projection: Tensor) -> Lesson:
        cells = ((chunk - self.centre) / self.spread @ projection for chunk in self._chunks())
        views = torch.from_numpy(np.load(inputs))
        light = torch.cat([brightness(shrunk(chunk.float())) for chunk in views.split(64)])
        return Lesson(views, light, torch.cat([chunk.half() for chunk in cells]))


@torch.no_grad()
def patch_summaries(work: Path) -> Tensor:
    """Each rated photo's standardised mean and largest patch features."""
    net, patches = PatchNet().eval(), corpus.load(work, "rated").patches
    net.load_state_dict(torch.load(work / "patches.pt"))
    features = torch.stack([net(torch.tensor(view).float()) for view in patches])
    views = torch.cat([features.mean(1), features.amax(1)], dim=1)
    photos = views.unflatten(0, (-1, RATED_VIEWS)).mean(1)
    return (photos - photos.mean(0)) / (photos.std(0) + 0.02)


def from_mentor(
    work: Path, plain: Tensor, patches: Tensor, ratings: Tensor
) -> tuple[Lesson, Tensor]:
    """The opinion fitted to the `plain` views, then the components; and the patches' weights.

    Opinions are in units that give the mentor's a spread of 1.
    """
    maps = _Maps(work / "mentor_tokens.npy")
    maps.standardise(plain)
    width = maps.pooled.shape[1]
    share = (PATCH_WEIGHT * width / patches.shape[1]) ** 0.5
    known = torch.cat([maps.pooled[plain], share * patches[plain]], dim=1)
    gram = known.T @ known + RIDGE * width * torch.eye(known.shape[1])
    opinion = torch.linalg.solve(gram, known.T @ (ratings - ratings[plain].mean())[plain])
    opinion /= (maps.pooled[plain] @ opinion[:width]).std()
    projection = torch.column_stack([opinion[:width], maps.axes()])
    return maps.lesson(work / "mentor_inputs.npy", projection), share * opinion[width:]


def from_teacher(work: Path) -> Lesson:
    """The components of ResNet-18's third stage."""
    maps = _Maps(work / "teacher_coarse.npy")
    maps.standardise(slice(None))
    lesson = maps.lesson(work / "teacher_inputs.npy", maps.axes())
    lesson.targets.mul_(2 / lesson.targets[:256].float().std())  # about the mentor's spread
    return lesson
