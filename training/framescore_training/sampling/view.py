"""The model's view of a frame. `training/README.md` defines it step by step."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..imaging.pixels import Pixels
from . import bars
from .patches import PATCH, Axis, patch, viewing_scale
from .thumbnail import CELL, CELLS, THUMBNAIL, cell_sums, detail, is_sparse, taps, thumbnail

GRID = 7
TILE_CELLS = CELLS // GRID  # along one side
IGNORED_LEVEL = 128

Box = tuple[slice, slice]  # rows and columns, in pixels


class Region(NamedTuple):
    """A rectangle in fractions of the upright frame, bars included."""

    x: float
    y: float
    width: float
    height: float

    def box(self, height: int, width: int) -> Box:
        """Every pixel that the rectangle touches."""
        return (
            slice(math.floor(self.y * height), math.ceil((self.y + self.height) * height)),
            slice(math.floor(self.x * width), math.ceil((self.x + self.width) * width)),
        )


class View(NamedTuple):
    """The model's three inputs, and the part of the frame that the grid of tiles covers."""

    thumbnail: Pixels  # [3, 224, 224], planar RGB
    patches: Pixels  # [49, 32, 32], luma at viewing size: one for each tile, row by row
    coverage: Pixels  # [7, 7], how many of each tile's 16 cells are clear of ignored parts
    picture: Region

    def inputs(self) -> dict[str, Pixels]:
        """The inputs by name, as a batch of one."""
        arrays = {"thumbnail": self.thumbnail, "patches": self.patches, "coverage": self.coverage}
        return {name: array[None] for name, array in arrays.items()}


Spans = tuple[NDArray[np.int64], NDArray[np.int64]]  # first and last pixels along one axis


def _touching(rows: Spans, columns: Spans, inside: Box, ignored: list[Box]) -> NDArray[np.bool_]:
    """Which pairs of a span of rows and a span of columns of the picture meet an ignored box."""
    touched = np.zeros((len(rows[0]), len(columns[0])), bool)
    for box in ignored:
        down, across = (
            (first + picture.start < part.stop) & (last + picture.start >= part.start)
            for (first, last), picture, part in zip((rows, columns), inside, box, strict=True)
        )
        touched |= np.outer(down, across)
    return touched


def _thumbnail(frame: Pixels, inside: Box, ignored: list[Box], fill: int, sparse: bool) -> Pixels:
    picture = frame[inside]
    small = thumbnail(picture, sparse)
    rows, columns = (taps(length, sparse) for length in picture.shape[:2])
    small[:, _touching(rows, columns, inside, ignored)] = fill
    return small


def _cell_reach(axis: Axis) -> Spans:
    """The source pixels that a patch anywhere in each cell may read."""
    starts = range(0, THUMBNAIL, CELL)
    return (
        np.array([axis.reach(start).start for start in starts]),
        np.array([axis.reach(start + CELL - 1).stop - 1 for start in starts]),
    )


def _by_block(values: NDArray[np.generic], side: int) -> NDArray[np.generic]:
    """[rows of blocks, columns of blocks, each block's values in raster order]."""
    count = len(values) // side
    return values.reshape(count, side, count, side).swapaxes(1, 2).reshape(count, count, -1)


def sample(
    frame: Pixels,
    display: tuple[int, int] | None = None,
    ignore: Sequence[Region] = (),
    sparse: bool = False,
) -> View:
    """The view of an upright [H, W, 3] RGB frame. `display` is a width and a height."""
    (height, width), sparse = frame.shape[:2], sparse or is_sparse(frame)
    ignored = [region.box(height, width) for region in ignore]
    whole = slice(0, height), slice(0, width)
    # Ignored parts count as black here, so that a clock in a bar does not hide the bar.
    small = _thumbnail(frame, whole, ignored, 0, sparse)
    inside = bars.inside(small, height, width) or whole
    if ignored or inside != whole:
        small = _thumbnail(frame, inside, ignored, IGNORED_LEVEL, sparse)

    picture, scale = frame[inside], viewing_scale(width, height, display)
    rows, columns = (Axis.scaled(length, scale) for length in picture.shape[:2])
    clear = ~_touching(_cell_reach(rows), _cell_reach(columns), inside, ignored)
    coverage = _by_block(clear, TILE_CELLS).astype(np.uint8).sum(axis=2, dtype=np.uint8)
    details = detail(small[1])
    best_cell = _by_block(np.where(clear, cell_sums(details), -1), TILE_CELLS).argmax(axis=2)
    best_pixel = _by_block(details, CELL).argmax(axis=2)

    patches = np.zeros((GRID, GRID, PATCH, PATCH), np.uint8)
    for tile in np.argwhere(coverage):
        cell = TILE_CELLS * tile + divmod(best_cell[*tile], TILE_CELLS)
        y, x = (CELL * cell + divmod(best_pixel[*cell], CELL)).tolist()
        patches[*tile] = patch(picture, rows, columns, y, x)
    top, left = inside[0].start, inside[1].start
    place = Region(left / width, top / height, columns.source / width, rows.source / height)
    return View(small, patches.reshape(-1, PATCH, PATCH), coverage, place)
