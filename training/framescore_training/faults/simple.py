"""Single faults over the whole frame, and the model-made labels that go with them.

Nobody rated these frames. A fault's severity, and the share of quality that it leaves, come from
the curves below; for video encoders on photos, half of that share comes from VMAF.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from ..data.scenes import Kind, Scene, Scenes
from ..imaging import encoders, optics
from ..imaging.optics import Random
from ..imaging.pixels import Floats, Pixels
from ..imaging.vmaf import vmaf

DEFECTS = ("blur", "noise", "compression", "underexposure", "overexposure")


@dataclass(frozen=True)
class Degraded:
    """A frame after a fault. `kept` is the share of its quality that is left.

    `areas` maps where in the frame a fault lies, from 0 to 1, at any resolution.
    """

    pixels: Pixels
    kept: float = 1.0
    severities: dict[str, float] = field(default_factory=dict)
    areas: dict[str, Floats] = field(default_factory=dict)


# A fault's settings are drawn once; what is left to choose is its strength, from 0 to 1.
Fault = Callable[[float], Degraded]
FaultMaker = Callable[[Scene, Scenes], Fault]


def between(strength: float, mild: float, severe: float) -> float:
    """The setting for a strength, even in the logarithm."""
    return float(mild * (severe / mild) ** strength)


def curve(value: float, points: dict[float, float]) -> float:
    """Interpolates between points."""
    return float(np.interp(value, list(points), list(points.values())))


def blurred(pixels: Pixels, sigma: float) -> Degraded:
    """Labels any blur by the Gaussian that looks as strong."""
    half_lost = 1.9 * (max(min(pixels.shape[:2]), 500) / 500) ** 0.25
    severity = curve(sigma, {0.3: 0, 0.5: 0.06, 1: 0.37, 2: 0.7, 4: 0.87, 10: 0.96})
    return Degraded(pixels, 1 / (1 + (sigma / half_lost) ** 1.7), {"blur": severity})


def noisy(pixels: Pixels, sigma: float) -> Degraded:
    """Labels any noise by the white, grey noise that looks as strong."""
    severity = sigma**1.8 / (sigma**1.8 + 7.5**1.8)
    return Degraded(pixels, 1 / (1 + (sigma / 21) ** 1.3), {"noise": severity})


def _upscaling_sigma(scene: Scene, factor: float) -> float:
    """A screen's letters merge sooner than blur alone would make them."""
    return float((0.78 if scene.kind is Kind.SCREEN else 0.42) * np.sqrt(factor**2 - 1))


def blur(scene: Scene, scenes: Scenes) -> Fault:
    """Gaussian, defocus or motion blur. On a screen the motion is a scroll."""
    frame, random = scene.pixels, scenes.random
    shape = random.choice(["gaussian", "defocus", "motion"], p=[0.5, 0.2, 0.3])
    angle = random.uniform(0, np.pi)

    def apply(strength: float) -> Degraded:
        sigma = between(strength, 0.5, 8)
        if shape == "motion" and scene.kind is Kind.SCREEN:
            length = 2 * round(2.3 * sigma) + 1
            return blurred(np.asarray(cv2.blur(frame, (1, length)), np.uint8), length / 4.6)
        if shape == "motion":
            return blurred(optics.motion(frame, 4.6 * sigma, angle), sigma)
        if shape == "defocus" and scene.kind is not Kind.SCREEN:
            return blurred(optics.defocus(frame, 1.9 * sigma), sigma)
        return blurred(optics.gaussian(frame, sigma), sigma)

    return apply


def _enlarging_kernel(random: Random) -> int:
    return int(random.choice([cv2.INTER_CUBIC, cv2.INTER_CUBIC, cv2.INTER_LINEAR]))


def upscaling(scene: Scene, scenes: Scenes) -> Fault:
    """Scaling down and up again."""
    height, width = scene.pixels.shape[:2]
    kernel = _enlarging_kernel(scenes.random)

    def apply(strength: float) -> Degraded:
        factor = between(strength, 1.3, 12)
        small = optics.scale(scene.pixels, 1 / factor)
        return blurred(optics.resize(small, width, height, kernel), _upscaling_sigma(scene, factor))

    return apply


def noise(scene: Scene, scenes: Scenes) -> Fault:
    """White or coarse noise, in colour or grey, even or growing with the light."""
    random = scenes.random
    colour, shot = random.random() < 0.65, random.random() < 0.3
    coarseness = float(random.choice([0, 0, 0, 0.6, 0.9]))

    def apply(strength: float) -> Degraded:
        sigma = between(strength, 2.5, 50)
        pixels = optics.noise(scene.pixels, sigma, random, colour, coarseness, shot)
        return noisy(pixels, sigma * (0.8 if colour else 1.0))

    return apply


def jpeg(scene: Scene, scenes: Scenes) -> Fault:
    """JPEG compression."""

    def apply(strength: float) -> Degraded:
        quality = round(between(strength, 80, 3))
        severity = curve(quality, {3: 1, 12: 0.8, 25: 0.54, 50: 0.2, 85: 0})
        kept = curve(quality, {3: 0.2, 5: 0.29, 12: 0.49, 25: 0.68, 50: 0.86, 85: 0.99})
        return Degraded(encoders.jpeg(scene.pixels, quality), kept, {"compression": severity})

    return apply


def centre(frame: Pixels) -> Pixels:
    """The middle of a frame, which tells VMAF enough."""
    height, width = (min(side, 512) // 2 * 2 for side in frame.shape[:2])
    top, left = (frame.shape[0] - height) // 2, (frame.shape[1] - width) // 2
    return frame[top : top + height, left : left + width]


def _quantised(scene: Scene, pixels: Pixels, qp: int) -> Degraded:
    """Labels a scene's coded frame by its QP."""
    severity = curve(qp, {20: 0, 27: 0.08, 33: 0.28, 39: 0.62, 47: 0.87, 51: 0.95})
    if scene.kind is Kind.SCREEN:
        kept = curve(qp, {20: 1, 26: 0.96, 33: 0.87, 39: 0.63, 47: 0.35, 51: 0.24})
    else:
        kept = curve(qp, {20: 1, 26: 0.95, 32: 0.83, 39: 0.58, 45: 0.34, 51: 0.16})
    return Degraded(pixels, kept, {"compression": severity})


def _coded(scene: Scene, factor: float, qp: int, encoder: str, kernel: int) -> Degraded:
    frame = scene.pixels
    small = optics.scale(frame, 1 / factor) if factor > 1 else frame
    if encoder == "h265":
        coded = encoders.h265(small, qp, "superfast" if small.size < 1e6 else "ultrafast")
    else:
        coded = encoders.h264(small, qp + 3, encoder)  # x264 gives a key frame 3 less
    pixels = optics.resize(coded, frame.shape[1], frame.shape[0], kernel) if factor > 1 else coded
    softened, coded_alone = (
        blurred(pixels, _upscaling_sigma(scene, factor)),
        _quantised(scene, pixels, qp),
    )
    kept = softened.kept * coded_alone.kept
    if scene.kind is not Kind.SCREEN:
        kept = (kept + min(vmaf(centre(frame), centre(pixels)) / 0.97, 1)) / 2
    return Degraded(pixels, kept, {**softened.severities, **coded_alone.severities})


def key_frame(scene: Scene, scenes: Scenes) -> Fault:
    """H.264 or H.265 at the frame's own size."""
    encoder = str(scenes.random.choice(["medium", "veryfast", "h265"], p=[0.55, 0.27, 0.18]))
    return lambda strength: _coded(scene, 1, round(23 + 28 * strength), encoder, cv2.INTER_CUBIC)


def streaming(scene: Scene, scenes: Scenes) -> Fault:
    """Scaled down, encoded and scaled up again. Strength raises the QP, the factor or both."""
    random = scenes.random
    encoder = "h265" if random.random() < 0.75 else "medium"
    kernel = _enlarging_kernel(random)
    most = min(min(scene.pixels.shape[:2]) / 72, 12)
    held, rising = random.random(), random.choice(["qp", "factor", "both"])

    def apply(strength: float) -> Degraded:
        factor = between(held**1.5 if rising == "qp" else strength, 1.2, max(most, 1.2))
        qp = round(18 + 33 * (held * 0.85 if rising == "factor" else strength))
        return _coded(scene, factor, qp, encoder, kernel)

    return apply


def haze(scene: Scene, scenes: Scenes) -> Fault:
    """Lower contrast, which costs some quality and is no blur."""
    pivot = scenes.random.uniform(0.4, 0.6)

    def apply(strength: float) -> Degraded:
        factor = between(strength, 0.85, 0.18)
        return Degraded(optics.contrast(scene.pixels, factor, pivot), 1 - 0.45 * (1 - factor) ** 2)

    return apply


def shrinking(scene: Scene, scenes: Scenes) -> Fault:
    """A smaller size, which is no blur either."""
    smallest = min(100 / min(scene.pixels.shape[:2]), 0.7)
    return lambda strength: Degraded(optics.scale(scene.pixels, between(strength, 0.8, smallest)))


def cross_fade(scene: Scene, scenes: Scenes) -> Fault:
    """Up to halfway to another screen."""
    other = scenes.screen().pixels

    def apply(strength: float) -> Degraded:
        share = 0.1 + 0.4 * strength
        return Degraded(optics.blend(scene.pixels, other, share), 1 - 0.7 * share)

    return apply
