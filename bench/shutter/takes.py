"""The ways in which a subject is filmed, each with the hint that it should get."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from subjects import Box, Pixels

Floats = NDArray[np.float32]
Random = np.random.Generator
Change = Callable[[Pixels, Box | None, Random], Pixels]


def _light(pixels: Pixels) -> Floats:
    return np.asarray(cv2.LUT(pixels, (np.arange(256, dtype=np.float32) / 255) ** 2.2))


def _levels(light: Floats) -> Pixels:
    return np.asarray(255 * cv2.pow(np.clip(light, 0, 1), 1 / 2.2) + 0.5, np.uint8)


def _mixed(inside: Pixels, outside: Pixels, where: Floats) -> Pixels:
    return np.asarray(cv2.blendLinear(inside, outside, where, 1 - where))


def _grid(pixels: Pixels) -> tuple[Floats, Floats]:
    y, x = (np.arange(side, dtype=np.float32) / side for side in pixels.shape[:2])
    return x[None], y[:, None]


def _ink(pixels: Pixels) -> Floats:
    """How much writing there is around each pixel, away from the edges."""
    strokes = cv2.morphologyEx(pixels[..., 1], cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8)) > 25
    x, y = _grid(pixels)
    inside = (abs(x - 0.5) < 0.3) & (abs(y - 0.5) < 0.35)
    return np.asarray(cv2.blur((strokes & inside).astype(np.float32), (151, 151)) * inside, np.float32)


def unchanged(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
    return pixels


def blurred(sigma: float) -> Change:
    return lambda pixels, box, random: np.asarray(cv2.GaussianBlur(pixels, (0, 0), sigma))


def smear(pixels: Pixels, x: float, y: float) -> Pixels:
    """Exposed while the camera travels this far."""
    reach = int(max(abs(x), abs(y)) / 2) + 1
    path = np.zeros((2 * reach + 1,) * 2, np.float32)
    ends = [(round(reach + way * x / 2), round(reach + way * y / 2)) for way in (-1, 1)]
    cv2.line(path, ends[0], ends[1], (1,))
    return np.asarray(cv2.filter2D(pixels, -1, path / path.sum()))


def smeared(length: float) -> Change:
    """A long exposure in a hand that vibrates, so that the frames themselves stay in place."""

    def change(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
        heading = random.uniform(0, np.pi)
        return smear(pixels, length * np.cos(heading), length * np.sin(heading))

    return change


def exposed(level: float, percentile: float = 50) -> Change:
    """Scales the light so that this percentile would have this level, if levels went on past 255."""

    def change(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
        gain = level / float(np.percentile(pixels[::8, ::8, 1], percentile))
        return np.asarray(cv2.convertScaleAbs(pixels, alpha=gain))

    return change


def half_soft(sigma: float) -> Change:
    """One of the halves that have a fair part of the writing."""

    def change(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
        (x, y), ink = _grid(pixels), _ink(pixels)
        sides = (x - 0.5, 0.5 - x, y - 0.5, 0.5 - y)
        halves = [np.full(ink.shape, np.clip(0.5 + 10 * side, 0, 1), np.float32) for side in sides]
        written = [half for half in halves if (half * ink).sum() > 0.35 * ink.sum()]
        return _mixed(blurred(sigma)(pixels, box, random), pixels, written[random.integers(len(written))])

    return change


def glare(radius: float, on_writing: bool = True) -> Change:
    """A lamp's reflection, which burns out about this share of the short side around it."""

    def change(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
        ink = _ink(pixels)
        row, column = random.choice(np.argwhere(ink > 0.6 * ink.max())) if on_writing else (0, -1)
        y, x = np.indices(ink.shape, np.float32) / min(ink.shape)
        distance = np.hypot((x - x[row, column]) / 1.2, (y - y[row, column]) * 1.2) / radius
        return _levels(_light(pixels) + (3 * np.exp(-1.2 * distance**2))[..., None])

    return change


def _oval(pixels: Pixels, box: Box | None) -> Floats:
    (x, y), (left, top, width, height) = _grid(pixels), box or (0, 0, 1, 1)
    distance = np.hypot((x - left) / width - 0.5, (y - top) / height - 0.5)
    return np.asarray(np.clip((0.56 - distance) * 25, 0, 1), np.float32)


def soft_room(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
    return _mixed(pixels, blurred(6)(pixels, box, random), _oval(pixels, box))


def soft_face(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
    return _mixed(blurred(4)(pixels, box, random), pixels, _oval(pixels, box))


def backlit(pixels: Pixels, box: Box | None, random: Random) -> Pixels:
    face, room = (np.asarray(light, np.float32) for light in (_light(pixels) / 14, _light(pixels) * 3 + 0.3))
    return _mixed(_levels(face), _levels(room), _oval(pixels, box))


@dataclass(frozen=True)
class Take:
    """Lengths are in pixels of a 1080p frame. Without a `hint`, it should fire."""

    name: str
    hint: str | None = None
    change: Change = unchanged
    tremor: float = 4
    sway: float = 0
    """How often a second the tremor swings. Without that, it jumps and rolls anew in each frame."""
    pan: float = 0
    """Pixels a second."""
    smear: float = 0
    """The share of the way from each frame to the next for which the sensor is exposed."""
    grain: float = 1.5


PAGE_TAKES = [
    Take("tremor of ±8 px", tremor=8),
    Take("sway of ±8 px", tremor=8, sway=1.3),
    Take("glare in a corner", change=glare(0.05, on_writing=False)),
    Take("dim and grainy", change=exposed(100), grain=4),
    Take("bright paper", change=exposed(248, percentile=95)),
    Take("small glare", "glare", glare(0.07)),
    Take("large glare", "glare", glare(0.18)),
    Take("out of focus, σ 4", "out_of_focus", blurred(4)),
    Take("half out of focus, σ 5", "out_of_focus", half_soft(5)),
    Take("half out of focus, σ 8", "out_of_focus", half_soft(8)),
    Take("dark", "too_dark", exposed(28), grain=4),
    Take("washed out", "too_bright", exposed(640)),
    Take("shake of ±40 px", "hold_still", tremor=40, smear=0.5),
    Take("smear of 20 px", "out_of_focus", smeared(20)),
    Take("pan of 70 px a second", "hold_still", pan=70),
]
FACE_TAKES = [
    Take("face as it is", tremor=8),
    Take("sharp face, soft room", change=soft_room),
    Take("soft face, sharp room", "out_of_focus", soft_face),
    Take("backlit face", "too_dark", backlit),
]
# These pass from readable to not, and only the judge says where.
BORDERLINE = [
    *(Take(f"blur of σ {sigma}", "out_of_focus", blurred(sigma)) for sigma in (0.5, 1, 1.5, 2, 3)),
    Take("dusk", "too_dark", exposed(55), grain=4),
]
