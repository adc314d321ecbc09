"""Luma patches of the picture as it looks at its viewing size, without scaling all of it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ..imaging.pixels import Pixels, luma
from .thumbnail import THUMBNAIL

PATCH = 32
VIEWING_SIDE = 1080
# Up to this short side a frame is left alone, which spares most phone screens any scaling.
NATIVE_UP_TO = 1350
UNIT = 256


def viewing_scale(width: int, height: int, display: tuple[int, int] | None) -> Fraction:
    """The factor by which a frame, bars included, is scaled before it is judged."""
    if display:
        return min(Fraction(display[0], width), Fraction(display[1], height))
    short = min(width, height)
    return Fraction(VIEWING_SIDE, short) if short > NATIVE_UP_TO else Fraction(1)


@dataclass(frozen=True)
class Axis:
    """One axis of the picture: `source` pixels that are seen as `viewed` pixels."""

    source: int
    viewed: int

    @classmethod
    def scaled(cls, source: int, scale: Fraction) -> "Axis":
        """The viewed length is rounded, halves up."""
        return cls(source, max(int(source * scale + Fraction(1, 2)), 1))

    def start(self, position: int) -> int:
        """The first viewed pixel of the patch around a thumbnail position."""
        centre = (2 * position + 1) * self.viewed // (2 * THUMBNAIL)
        return max(min(centre - PATCH // 2, self.viewed - PATCH), 0)

    def reach(self, position: int) -> slice:
        """The source pixels that this patch may read."""
        start, margin = self.start(position), int(self.viewed != self.source)
        first = start * self.source // self.viewed - margin
        end = (start + PATCH) * self.source // self.viewed + 2 * margin
        return slice(max(first, 0), min(end, self.source))

    def weights(self, position: int) -> NDArray[np.int64]:
        """[PATCH, reach] weights in 256ths: by area when shrinking, bilinear when enlarging."""
        source, viewed, reach = self.source, self.viewed, self.reach(position)
        folded = (self.start(position) + np.arange(PATCH)) % (2 * viewed)
        pixel = np.minimum(folded, 2 * viewed - 1 - folded)[:, None]
        edge = np.arange(reach.start, reach.stop + 1)
        # The weight that lies before each edge, out of `whole`. Rounding it keeps the sum exact.
        if viewed <= source:
            before, whole = edge * viewed - pixel * source, source
        else:
            before, whole = (2 * edge + 1) * viewed - (2 * pixel + 1) * source, 2 * viewed
        units = (UNIT * np.clip(before, 0, whole) + whole // 2) // whole
        units[:, 0], units[:, -1] = 0, UNIT
        return np.asarray(np.diff(units), dtype=np.int64)


def patch(picture: Pixels, rows: Axis, columns: Axis, y: int, x: int) -> Pixels:
    """The [PATCH, PATCH] luma around thumbnail pixel (x, y)."""
    levels = luma(picture[rows.reach(y), columns.reach(x)])
    unscaled = rows.viewed == rows.source and columns.viewed == columns.source
    if unscaled and levels.shape == (PATCH, PATCH):
        return levels
    # Floats hold these integers exactly, and multiply far faster.
    total = rows.weights(y) @ levels.astype(np.float64) @ columns.weights(x).T
    return np.asarray((total + UNIT**2 // 2) // UNIT**2, dtype=np.uint8)
