"""Faults in a part of the frame, each with a map of where it lies."""

import cv2
import numpy as np

from ..data.scenes import Kind, Scene, Scenes
from ..imaging import optics
from ..imaging.optics import Random, log_uniform
from ..imaging.pixels import Floats, Pixels
from . import simple
from .simple import Degraded, Fault, between

AREAS = ("soft", "glare", "broken")
# The most of its quality that a frame can lose, and the share of its area at which half is lost.
AREA_COSTS = {"glare": (0.55, 0.05), "broken": (0.9, 0.15)}
MAP_SIDE = 112


def with_area(pixels: Pixels, name: str, where: Floats) -> Degraded:
    """Labels a frame with one of the AREAS, at that area's fixed cost."""
    (most, half), share = AREA_COSTS[name], float(where.mean())
    return Degraded(pixels, 1 - most * share / (share + half), areas={name: where})


def stretched(where: Floats, frame: Pixels) -> Floats:
    """A map at the frame's size."""
    return np.asarray(cv2.resize(where, frame.shape[1::-1]), np.float32)


def _distance(centre: Floats, random: Random) -> Floats:
    """A map of the distance from `centre` (x, y), whose contours are uneven ovals."""
    y, x = np.mgrid[0 : 1 : MAP_SIDE * 1j, 0 : 1 : MAP_SIDE * 1j]
    offset = (x - centre[0] + 1j * (y - centre[1])) * np.exp(1j * random.uniform(0, np.pi))
    squeeze = log_uniform(random, 1, 1.6)
    wobble = cv2.resize(
        random.normal(1, 0.08, (5, 5)), (MAP_SIDE,) * 2, None, 0, 0, cv2.INTER_CUBIC
    )
    return np.asarray(np.hypot(offset.real * squeeze, offset.imag / squeeze) * wobble, np.float32)


def subject(random: Random) -> Floats:
    """A map of something large near the middle."""
    distance = _distance(random.uniform(0.38, 0.62, 2).astype(np.float32), random)
    return np.clip((random.uniform(0.24, 0.4) - distance) * 50, 0, 1)


def blurred_in(frame: Pixels, where: Floats, sigma: float) -> Pixels:
    """The frame, out of focus where the map is 1."""
    share = stretched(where, frame)
    return np.asarray(cv2.blendLinear(optics.gaussian(frame, sigma), frame, share, 1 - share))


def _softened(scene: Scene, where: Floats, weight: float) -> Fault:
    """`weight` is how much of a whole frame's blur this much of it amounts to."""

    def apply(strength: float) -> Degraded:
        sigma = between(strength, 1.5, 10)
        whole = simple.blurred(blurred_in(scene.pixels, where, sigma), sigma)
        blur = whole.severities["blur"]
        kept = 1 - weight * (1 - whole.kept)
        return Degraded(whole.pixels, kept, {"blur": weight * blur}, {"blur": where * blur})

    return apply


def _from_a_side(random: Random) -> Floats:
    """A map that rises from about -1 at one side to 1 at the other."""
    y, x = np.mgrid[-1 : 1 : MAP_SIDE * 1j, -1 : 1 : MAP_SIDE * 1j]
    angle = np.pi / 2 * random.integers(4) + random.normal(0, 0.2)
    return np.asarray(x * np.cos(angle) + y * np.sin(angle), np.float32)


def soft_side(scene: Scene, scenes: Scenes) -> Fault:
    """One side out of focus, as of a tilted page or under a smudge."""
    random = scenes.random
    depth = _from_a_side(random) - random.uniform(-0.5, 0.5)
    where = np.clip(0.5 + depth * log_uniform(random, 3, 50), 0, 1).astype(np.float32)
    return _softened(scene, where, 0.9 * float(where.mean()))


def soft_subject(scene: Scene, scenes: Scenes) -> Fault:
    """Focus on the background, which spoils the picture."""
    return _softened(scene, subject(scenes.random), 0.7)


def soft_background(scene: Scene, scenes: Scenes) -> Fault:
    """Focus on the subject, which is no fault unless the rest was text to be read."""
    return _softened(scene, 1 - subject(scenes.random), 0.6 if scene.kind is Kind.PAGE else 0.06)


def burnt_spot(scene: Scene, scenes: Scenes) -> Fault:
    """A lamp or the sun, as a camera's curve leaves it: the picture fades into white."""
    random, frame = scenes.random, scene.pixels
    distance = _distance(random.uniform(0.12, 0.88, 2).astype(np.float32), random)
    falloff, white = log_uniform(random, 5, 24), np.full_like(frame, random.integers(250, 256))
    # What was white before has lost nothing.
    had_content = optics.resize(frame, MAP_SIDE, MAP_SIDE).min(axis=2) < 245

    def apply(strength: float) -> Degraded:
        share = np.minimum(1.25 / (1 + (distance / between(strength, 0.09, 0.34)) ** falloff), 1)
        large = stretched(share, frame)
        pixels = np.asarray(cv2.blendLinear(white, frame, large, 1 - large), np.uint8)
        return with_area(pixels, "glare", np.clip((share - 0.6) / 0.3, 0, 1) * had_content)

    return apply


def cover(scene: Scene, scenes: Scenes) -> Fault:
    """A finger, a cloth or a leaf just before the lens: plain, and with no sharp edge."""
    random, frame = scenes.random, scene.pixels
    depth = _distance((0.5 + 0.6 * random.standard_normal(2)).astype(np.float32), random)
    depth = _from_a_side(random) if random.random() < 0.6 else depth
    hue = scenes.one_of(((1, 1, 1), (1, 0.62, 0.5), (1, 0.25, 0.15), random.uniform(0.5, 1, 3)))
    shading = np.exp(random.choice([0, 0.05, 0.2]) * optics.field(frame, 3, random))[..., None]
    plain = np.clip(shading * np.array(hue, np.float32) * log_uniform(random, 15, 230), 0, 255)
    plain = optics.noise(plain.astype(np.uint8), float(random.choice([0, 1, 2])), random)
    softness = log_uniform(random, 0.008, 0.07) * MAP_SIDE

    def apply(strength: float) -> Degraded:
        share = 0.25 + 0.67 * strength
        hidden = (depth < np.quantile(depth, share)).astype(np.float32)
        where = np.asarray(cv2.GaussianBlur(hidden, (0, 0), softness), np.float32)
        large = stretched(where, frame)
        pixels = np.asarray(cv2.blendLinear(plain, frame, large, 1 - large), np.uint8)
        unknown = dict.fromkeys(("blur", "underexposure"), np.nan)
        return Degraded(pixels, 1 - 0.97 * share, unknown, {"blur": where})

    return apply
