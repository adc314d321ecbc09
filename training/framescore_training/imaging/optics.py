"""What lenses, sensors and scalers do to a frame."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from .pixels import Pixels

Random = np.random.Generator
_GRAIN_TILE = 768


def _pixels(array: object) -> Pixels:
    return np.asarray(array, dtype=np.uint8)


def resize(frame: Pixels, width: int, height: int, kernel: int | None = None) -> Pixels:
    """Scales the frame; by default with area averaging down and bicubic up."""
    if kernel is None:
        kernel = cv2.INTER_AREA if width < frame.shape[1] else cv2.INTER_CUBIC
    return _pixels(cv2.resize(frame, (max(width, 1), max(height, 1)), interpolation=kernel))


def scale(frame: Pixels, factor: float, kernel: int | None = None) -> Pixels:
    """Scales both axes by one factor."""
    return resize(frame, round(frame.shape[1] * factor), round(frame.shape[0] * factor), kernel)


def with_short_side(frame: Pixels, side: int, kernel: int | None = None) -> Pixels:
    """The frame, shrunk if its short side is longer than `side`."""
    factor = side / min(frame.shape[:2])
    return scale(frame, factor, kernel) if factor < 1 else frame


def gaussian(frame: Pixels, sigma: float) -> Pixels:
    """Gaussian blur."""
    return _pixels(cv2.GaussianBlur(frame, (0, 0), sigma))


def _filtered(frame: Pixels, fine_kernel: Pixels, oversampling: int) -> Pixels:
    kernel = cv2.resize(
        fine_kernel.astype(np.float32),
        None,
        fx=1 / oversampling,
        fy=1 / oversampling,
        interpolation=cv2.INTER_AREA,
    )
    return _pixels(cv2.filter2D(frame, -1, kernel / kernel.sum()))


def defocus(frame: Pixels, radius: float) -> Pixels:
    """Blur by a disc, as from a lens out of focus."""
    size = (2 * int(radius + 0.5) + 1) * 9
    disc = np.zeros((size, size), np.uint8)
    cv2.circle(disc, (size // 2, size // 2), round(radius * 9), (1,), -1)
    return _filtered(frame, disc, 9)


def motion(frame: Pixels, length: float, angle: float) -> Pixels:
    """Blur along a straight path of `length` pixels at `angle` radians."""
    size = (2 * int(length / 2 + 1) + 1) * 9
    dx, dy = round(np.cos(angle) * length * 4.5), round(np.sin(angle) * length * 4.5)
    path = np.zeros((size, size), np.uint8)
    centre = size // 2
    cv2.line(path, (centre - dx, centre - dy), (centre + dx, centre + dy), (1,), 3)
    return _filtered(frame, path, 9)


@cache
def _grain(colour: bool, coarseness: float) -> NDArray[np.float32]:
    shape = (_GRAIN_TILE, _GRAIN_TILE, 3 if colour else 1)
    grain = np.random.default_rng(0).standard_normal(shape, np.float32)
    grain = np.ascontiguousarray(np.broadcast_to(grain, (*shape[:2], 3)))
    if coarseness:
        grain = np.asarray(cv2.GaussianBlur(grain, (0, 0), coarseness), dtype=np.float32)
    return np.asarray(grain / grain.std(), dtype=np.float32)


def noise(
    frame: Pixels,
    sigma: float,
    random: Random,
    colour: bool = True,
    coarseness: float = 0.0,
    shot: bool = False,
) -> Pixels:
    """Adds noise of `sigma` levels. Demosaicing makes it coarse; shot noise grows with light."""
    tile = np.roll(_grain(colour, coarseness), random.integers(_GRAIN_TILE, size=2), (0, 1))
    tile *= sigma
    gain = np.sqrt(0.3 + np.arange(256, dtype=np.float32) / 170, dtype=np.float32)
    noisy = np.empty_like(frame)
    for top in range(0, frame.shape[0], _GRAIN_TILE):
        for left in range(0, frame.shape[1], _GRAIN_TILE):
            area = np.s_[top : top + _GRAIN_TILE, left : left + _GRAIN_TILE]
            block = frame[area]
            grain = tile[: block.shape[0], : block.shape[1]]
            if shot:
                grain = grain * cv2.LUT(block, gain)
            noisy[area] = cv2.add(block, grain, dtype=cv2.CV_8U)
    return noisy


def tone(frame: Pixels, gain: float = 1.0, offset: float = 0.0, gamma: float = 1.0) -> Pixels:
    """Maps each level v (0 to 1) to gain * v**gamma + offset, clipped."""
    curve = gain * (np.arange(256) / 255) ** gamma + offset
    return _pixels(cv2.LUT(frame, np.clip(np.rint(255 * curve), 0, 255).astype(np.uint8)))


def contrast(frame: Pixels, factor: float, pivot: float = 0.5) -> Pixels:
    """Scales contrast about the level `pivot` (0 to 1)."""
    return tone(frame, factor, pivot * (1 - factor))


def saturated(frame: Pixels, more: float) -> Pixels:
    """Moves each colour away from its grey by this share of the distance."""
    return _pixels(cv2.transform(frame, np.eye(3) + more * (np.eye(3) - 1 / 3)))


def blend(first: Pixels, second: Pixels, share: float) -> Pixels:
    """A cross-fade that is `share` of the way to `second`."""
    second = resize(second, first.shape[1], first.shape[0], cv2.INTER_LINEAR)
    return _pixels(cv2.addWeighted(first, 1 - share, second, share, 0))


def shallow_focus(frame: Pixels, background: Pixels, sigma: float, random: Random) -> Pixels:
    """Keeps an oval or a page of `frame` sharp in front of a blurred `background`."""
    height, width = frame.shape[:2]
    blurred = resize(gaussian(scale(background, 0.25), sigma / 4), width, height, cv2.INTER_CUBIC)
    x, y = (int(random.uniform(0.35, 0.65) * side) for side in (width, height))
    rx, ry = (int(random.uniform(0.17, 0.36) * side) for side in (width, height))
    mask = np.zeros((height, width), np.float32)
    if random.random() < 0.5:
        cv2.ellipse(mask, (x, y), (rx, ry), 0, 0, 360, (1,), -1)
    else:
        cv2.rectangle(mask, (x - rx, y - ry), (x + rx, y + ry), (1,), -1)
    soft = cv2.blur(mask, (int(random.integers(1, 12)),) * 2)
    return _pixels(cv2.blendLinear(frame, blurred, soft, 1 - soft))


def field(like: NDArray[np.generic], cells: int, random: Random) -> NDArray[np.float32]:
    """A smooth map of the size of `like`, through so many normal draws along each side."""
    coarse = random.standard_normal((cells, cells), np.float32)
    return np.asarray(cv2.resize(coarse, like.shape[1::-1], interpolation=cv2.INTER_CUBIC))


def cut_out(frame: Pixels, ground: NDArray[np.float64], random: Random) -> Pixels:
    """A disc or a blob of `frame` on a ground of one colour, which may be shaded and grainy."""
    height, width = frame.shape[:2]
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    outline = 0.25 * field(frame, 5, random) + 0.04 * field(frame, 16, random)
    depth = random.uniform(0.15, 0.9) - x * x - y * y + random.choice([0, 0.4, 1]) * outline
    inside = np.clip(depth * random.uniform(60, 200), 0, 1).astype(np.float32)
    shade = random.choice([0, 0, 3, 10]) * field(frame, 3, random)
    shade -= random.choice([0, 0, 40]) * cv2.blur(inside, (41, 41))
    behind = _pixels(np.clip(ground + shade[..., None], 0, 255))
    behind = noise(behind, float(random.choice([0, 0, 0.6, 1.2])), random)
    return _pixels(cv2.blendLinear(frame, behind, inside, 1 - inside))


def log_uniform(random: Random, low: float, high: float) -> float:
    """A draw that is even in the logarithm."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def crop(frame: Pixels, width: int, height: int, random: Random) -> Pixels:
    """A random window of at most the given size."""
    top = random.integers(max(frame.shape[0] - height, 0) + 1)
    left = random.integers(max(frame.shape[1] - width, 0) + 1)
    return np.ascontiguousarray(frame[top : top + height, left : left + width])
