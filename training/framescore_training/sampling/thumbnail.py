"""The whole frame in 224x224 pixels, and where it shows detail. Both models share it."""

import numpy as np
from numpy.typing import NDArray

from ..imaging.pixels import Pixels

THUMBNAIL = 224
CELL = 8
CELLS = THUMBNAIL // CELL
SPARSE_FROM = 6_000_000  # pixels


def is_sparse(frame: Pixels) -> bool:
    """Whether the frame, bars included, is so large that its thumbnail takes single pixels."""
    return bool(frame.shape[0] * frame.shape[1] >= SPARSE_FROM)


def taps(length: int, sparse: bool = False) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The two source positions that each thumbnail position averages along one axis."""
    centres = 2 * np.arange(THUMBNAIL, dtype=np.int64) + 1
    if length >= 2 * THUMBNAIL and not sparse:
        first = 2 * ((centres * (length // 2)) // (2 * THUMBNAIL))
        return first, first + 1
    only = (centres * length) // (2 * THUMBNAIL)
    return only, only


def thumbnail(frame: Pixels, sparse: bool = False) -> Pixels:
    """Stretches an [H, W, 3] frame to [3, 224, 224] with four taps a pixel, or one if `sparse`."""
    total = np.full((THUMBNAIL, THUMBNAIL, 3), 2, np.uint16)
    for rows in taps(frame.shape[0], sparse):
        lines = frame.take(rows, axis=0)
        for columns in taps(frame.shape[1], sparse):
            total += lines.take(columns, axis=1)
    return np.ascontiguousarray((total >> 2).transpose(2, 0, 1), dtype=np.uint8)


def detail(green: Pixels) -> NDArray[np.int16]:
    """Diagonal detail per pixel. It is blind to purely horizontal or vertical edges."""
    g = np.pad(green.astype(np.int16), ((0, 1), (0, 1)), mode="edge")
    falling = (g[:-1, :-1] + g[1:, 1:] + 1) >> 1
    rising = (g[:-1, 1:] + g[1:, :-1] + 1) >> 1
    return np.asarray(np.abs(falling - rising), dtype=np.int16)


def cell_sums(values: NDArray[np.int16]) -> NDArray[np.int64]:
    """Sums a [224, 224] map over each 8x8 cell."""
    cells = values.reshape(CELLS, CELL, CELLS, CELL)
    return np.asarray(cells.sum(axis=1).sum(axis=2), dtype=np.int64)
