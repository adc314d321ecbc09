"""Finds the black bars of a letterboxed frame. A twin of `core/src/sample/bars.rs`."""

import numpy as np
from numpy.typing import NDArray

from ..imaging.pixels import Pixels
from .thumbnail import THUMBNAIL

BLACK = 10
THINNEST = 3  # thumbnail pixels
WIDEST = THUMBNAIL * 2 // 5


def _trim(lit: NDArray[np.bool_], length: int) -> slice | None:
    """What lies between the bars of one axis. Each row of `lit` is a line that crosses it."""
    any_lit = np.asarray(lit[:, ::4].any(axis=1))
    first, last = any_lit[:WIDEST], any_lit[THUMBNAIL * 3 // 5 :][::-1]
    before, after = int(first.argmax()), int(last.argmax())
    if before < THINNEST or not last.any() or abs(before - after) > 2:
        return None
    if max(lit[before + 1].sum(), lit[THUMBNAIL - 2 - after].sum()) <= THUMBNAIL // 2:
        return None
    start, cut = (2 * -(-(2 * lines + 1) * length // (4 * THUMBNAIL)) for lines in (before, after))
    return slice(start, length - cut) if start + cut < length else None


def inside(thumbnail: Pixels, height: int, width: int) -> tuple[slice, slice] | None:
    """The frame's rows and columns inside the bars, if its thumbnail shows any."""
    lit = thumbnail.max(axis=0) > BLACK
    rows, columns = _trim(lit, height), _trim(lit.T, width)
    if rows is None and columns is None:
        return None
    return rows or slice(0, height), columns or slice(0, width)
