"""Thumbnails of varied frames, and what DINOv2 sees in each.

A linear fit on its late blocks follows people's ratings far better than one on any ImageNet
network that was tried, but it is far too slow to ship.
"""

import logging
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from numpy.lib.format import open_memmap
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional
from transformers import Dinov2Model

from ..data import sources
from ..data.scenes import turned
from ..data.sources import Part
from ..export import graph, runtime
from ..imaging import optics
from ..imaging.optics import Random, log_uniform
from ..imaging.pixels import Pixels
from ..sampling.thumbnail import THUMBNAIL, thumbnail
from .variations import Faults, faulted, shuffled

BACKBONE = "facebook/dinov2-small"
BLOCKS = (8, 10)
WIDTH = 384 * len(BLOCKS)
GRID = THUMBNAIL // 16
ROUNDS = 8
FAULTS = Faults(
    (0.07, 0.14, 0.19, 0.22, 0.29), blur=(0.6, 4), motion=(3, 18), noise=(3, 25), gain=(1.4, 4)
)
# `rated_index` is -1 for a picture without a rating; a `plain` view still deserves that rating.
VIEW = np.dtype([("rated_index", np.int16), ("plain", np.bool_)])

log = logging.getLogger(__name__)


class _Tokens(nn.Module):
    """Maps a [1, 3, 224, 224] uint8 thumbnail to [GRID, GRID, WIDTH] features."""

    def __init__(self) -> None:
        super().__init__()
        self.net = Dinov2Model.from_pretrained(BACKBONE, attn_implementation="eager")
        self.mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
        self.deviation = torch.tensor([0.229, 0.224, 0.225])[:, None, None]

    def forward(self, levels: Tensor) -> Tensor:
        tokens, kept = self.net.embeddings((levels / 255 - self.mean) / self.deviation), []
        for number, block in enumerate(self.net.encoder.layer[: BLOCKS[-1]], start=1):
            tokens = block(tokens)
            if number in BLOCKS:
                kept.append(self.net.layernorm(tokens)[0, 1:])
        maps = torch.cat(kept, dim=1).T.reshape(1, WIDTH, THUMBNAIL // 14, THUMBNAIL // 14)
        return functional.interpolate(maps, (GRID, GRID), mode="bilinear")[0].permute(1, 2, 0)


def _quantised(work: Path) -> bytes:
    """The network with int8 products, to save time on a CPU."""
    path = work / "mentor.onnx"
    example = {"view": np.zeros((1, 3, THUMBNAIL, THUMBNAIL), np.uint8)}
    onnx.save(graph.trace(_Tokens(), example, "tokens"), path)
    settings = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
    quantize_dynamic(path, path, ["MatMul"], **settings)
    return path.read_bytes()


def _varied(frame: Pixels, random: Random) -> Pixels:
    """Another picture of the same kind: a part of this one, in other colours or with a fault."""
    height, width = frame.shape[:2]
    share, stretch = random.uniform(0.45, 1.0), log_uniform(random, 0.75, 1.33)
    frame = optics.crop(frame, int(width * share * stretch), int(height * share / stretch), random)
    if min(frame.shape[:2]) < THUMBNAIL:
        frame = optics.scale(frame, THUMBNAIL / min(frame.shape[:2]), cv2.INTER_CUBIC)
    frame = shuffled(turned(frame, random, sideways=0.12), 0.15, random)
    if random.random() < 0.5:
        frame = optics.tone(frame, random.uniform(0.9, 1.3), 0, log_uniform(random, 0.7, 1.5))
    return faulted(frame, FAULTS, random)


def _views(data: Path) -> Iterator[tuple[Path, int, bool]]:
    unrated = 2 * sources.photos(data, Part.TRAIN)
    for number in range(ROUNDS):
        for index, photo in enumerate(sources.rated(data, Part.TRAIN)):
            yield photo.path, index, number == 0
        for path in unrated + sources.screens(data, Part.TRAIN)[number % 4 :: 4]:
            yield path, -1, False


def label(data: Path, work: Path) -> None:
    """Writes the thumbnails, where each came from, and the mentor's features into `work`."""
    random = np.random.default_rng(15)
    session, views = runtime.session(_quantised(work)), list(_views(data))
    np.save(work / "mentor_views.npy", np.array([view[1:] for view in views], VIEW))
    count = len(views)
    inputs = open_memmap(work / "mentor_inputs.npy", "w+", np.uint8, (count, 3, 224, 224))
    tokens = open_memmap(work / "mentor_tokens.npy", "w+", np.float16, (count, GRID, GRID, WIDTH))
    for row, (path, _, plain) in enumerate(views):
        frame = sources.load(path)
        inputs[row] = thumbnail(frame if plain else _varied(frame, random))
        tokens[row] = session.run(None, {"view": np.array(inputs[row : row + 1])})[0]
        if row % 200 == 0:
            log.info("view %d of %d", row, count)
