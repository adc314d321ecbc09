"""The model's view of a frame: an exact twin of the core's sampler, in integer arithmetic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

THUMBNAIL = 224
PATCH = 64
PATCHES = 16
CELL = 8
CELLS = THUMBNAIL // CELL
LUMA = (54, 183, 19)  # BT.709, in 256ths
SPARSE_FROM = 6_000_000  # pixels


class View(NamedTuple):
    """The model's two inputs."""

    thumbnail: Pixels  # [3, 224, 224], planar RGB
    patches: Pixels  # [16, 1, 64, 64], luma at native resolution


def taps(length: int, sparse: bool = False) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The two source positions that each thumbnail position averages along one axis."""
    centres = 2 * np.arange(THUMBNAIL, dtype=np.int64) + 1
    if length >= 2 * THUMBNAIL and not sparse:
        first = 2 * ((centres * (length // 2)) // (2 * THUMBNAIL))
        return first, first + 1
    only = (centres * length) // (2 * THUMBNAIL)
    return only, only


def thumbnail(frame: Pixels) -> Pixels:
    """Stretches an [H, W, 3] frame to [3, 224, 224] with four taps a pixel, or one from 4K on."""
    sparse = frame.shape[0] * frame.shape[1] >= SPARSE_FROM
    total = np.full((THUMBNAIL, THUMBNAIL, 3), 2, np.uint16)
    for rows in taps(frame.shape[0], sparse):
        lines = frame.take(rows, axis=0)
        for columns in taps(frame.shape[1], sparse):
            total += lines.take(columns, axis=1)
    return np.ascontiguousarray((total >> 2).transpose(2, 0, 1), dtype=np.uint8)


def detail(green: Pixels) -> NDArray[np.int64]:
    """Diagonal detail per 8x8 cell. It is blind to purely horizontal or vertical edges."""
    g = np.pad(green.astype(np.int16), ((0, 1), (0, 1)), mode="edge")
    falling = (g[:-1, :-1] + g[1:, 1:] + 1) >> 1
    rising = (g[:-1, 1:] + g[1:, :-1] + 1) >> 1
    cells = np.abs(falling - rising).reshape(CELLS, CELL, CELLS, CELL)
    return np.asarray(cells.sum(axis=1).sum(axis=2), dtype=np.int64)


def choose_cells(cell_detail: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Sixteen (x, y) cells, most detailed first, spread by damping each one's neighbours."""
    left = cell_detail.copy()
    chosen = []
    for _ in range(PATCHES):
        y, x = divmod(int(left.argmax()), CELLS)
        chosen.append((x, y))
        # An arithmetic shift leaves the -1 of a spent cell as it is.
        left[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4] >>= 1
        left[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = -1
    return chosen


def patch_origin(cell: int, length: int) -> int:
    """Where a cell's patch starts along an axis of the frame."""
    centre = ((2 * cell + 1) * length) // (2 * CELLS)
    return min(max(centre - PATCH // 2, 0), max(length - PATCH, 0))


def luma(rgb: Pixels) -> Pixels:
    """BT.709 luma of [..., 3] pixels."""
    wide = rgb.astype(np.uint16)
    weighted = LUMA[0] * wide[..., 0] + LUMA[1] * wide[..., 1] + LUMA[2] * wide[..., 2]
    return ((weighted + 128) >> 8).astype(np.uint8)


def sample(frame: Pixels) -> View:
    """The view of an upright [H, W, 3] RGB frame."""
    height, width = frame.shape[:2]
    small = thumbnail(frame)
    if min(height, width) < PATCH:
        extension = ((0, max(PATCH - height, 0)), (0, max(PATCH - width, 0)), (0, 0))
        frame = np.pad(frame, extension, mode="symmetric")
    cuts = []
    for x, y in choose_cells(detail(small[1])):
        left, top = patch_origin(x, width), patch_origin(y, height)
        cuts.append(frame[top : top + PATCH, left : left + PATCH])
    return View(small, luma(np.stack(cuts))[:, None])
