"""Thumbnails of many varied frames, and what ImageNet's ResNet-18 sees in each."""

from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from numpy.lib.format import open_memmap
from torch import Tensor

from ..data import sources
from ..data.scenes import turned
from ..data.sources import Part
from ..imaging import optics
from ..imaging.optics import Random, log_uniform
from ..imaging.pixels import Pixels
from ..sampling.thumbnail import THUMBNAIL, thumbnail
from .variations import Faults, faulted, shuffled

BACKBONE = "resnet18.a1_in1k"
VIEWS = 11_200
BATCH = 8
MIDDLE_COMPONENTS = 32
FAULTS = Faults(
    (0.06, 0.1, 0.15, 0.19, 0.24), blur=(1, 5), motion=(4, 20), noise=(4, 30), gain=(0.12, 4)
)


class Teacher:
    """ResNet-18's second and third stages."""

    def __init__(self) -> None:
        net = timm.create_model(BACKBONE, pretrained=True, features_only=True, out_indices=(2, 3))
        self.net = net.eval().to(memory_format=torch.channels_last)

    @torch.no_grad()
    def __call__(self, thumbnails: Pixels) -> list[Tensor]:
        mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
        deviation = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
        inputs = (torch.tensor(thumbnails) / 255 - mean) / deviation
        return list(self.net(inputs.contiguous(memory_format=torch.channels_last)))


def _varied(frame: Pixels, random: Random) -> Pixels:
    height, width = frame.shape[:2]
    share = random.uniform(0.5, 1.0)
    stretch = log_uniform(random, 0.8, 1.25)
    frame = optics.crop(frame, int(width * share * stretch), int(height * share / stretch), random)
    if max(frame.shape) < 2 * THUMBNAIL:
        frame = optics.resize(frame, 2 * THUMBNAIL, 2 * THUMBNAIL, cv2.INTER_CUBIC)
    frame = shuffled(turned(frame, random, sideways=0.1), 0.2, random)
    if random.random() < 0.5:
        frame = optics.tone(frame, log_uniform(random, 0.6, 1.4), 0, log_uniform(random, 0.7, 1.4))
    return faulted(frame, FAULTS, random)


def label(data: Path, work: Path) -> None:
    """Writes the thumbnails and the teacher's feature maps into `work`."""
    random = np.random.default_rng(1)
    pictures = [photo.path for photo in sources.rated(data, Part.TRAIN)]
    pictures += 2 * sources.photos(data, Part.TRAIN) + sources.screens(data, Part.TRAIN)[::2]
    teacher = Teacher()

    def batch(count: int) -> Pixels:
        picks = random.integers(len(pictures), size=count)
        return np.stack([thumbnail(_varied(sources.load(pictures[i]), random)) for i in picks])

    # The second stage is only a hint for the student's early layers: its main components do.
    cells = teacher(batch(96))[0].permute(0, 2, 3, 1).flatten(0, 2)
    variances, axes = torch.linalg.eigh(torch.cov(cells.T))
    projection = axes[:, -MIDDLE_COMPONENTS:] / variances[-MIDDLE_COMPONENTS:].mean().sqrt()
    centre = cells.mean(0)

    inputs = open_memmap(work / "teacher_inputs.npy", "w+", np.uint8, (VIEWS, 3, 224, 224))
    middle = open_memmap(
        work / "teacher_middle.npy", "w+", np.float16, (VIEWS, 28, 28, MIDDLE_COMPONENTS)
    )
    coarse = open_memmap(work / "teacher_coarse.npy", "w+", np.float16, (VIEWS, 14, 14, 256))
    for start in range(0, VIEWS, BATCH):
        rows = slice(start, start + BATCH)
        inputs[rows] = batch(BATCH)
        second, third = (maps.permute(0, 2, 3, 1) for maps in teacher(inputs[rows]))
        middle[rows] = ((second - centre) @ projection).half().numpy()
        coarse[rows] = third.half().numpy()
