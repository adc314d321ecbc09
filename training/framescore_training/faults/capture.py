"""Faults that come together, as they do in a camera."""

from dataclasses import replace

import cv2
import numpy as np

from ..data.scenes import Scene, Scenes
from ..imaging import camera, encoders, optics
from ..imaging.optics import Random, log_uniform
from ..imaging.pixels import LUMA, Floats, Pixels, luma
from . import simple
from .simple import Degraded, Fault, FaultMaker, between

# A camera's grain is coarser than white noise, and so looks stronger than its deviation says.
COARSENESS = 1.35


def both(first: Degraded, second: Degraded) -> Degraded:
    """The labels of one fault followed by another."""
    names = first.severities | second.severities
    worst = {n: np.maximum(first.severities.get(n, 0), second.severities.get(n, 0)) for n in names}
    return Degraded(second.pixels, first.kept * second.kept, worst, first.areas | second.areas)


class _Camera:
    """One camera's settings, pointed at one scene."""

    def __init__(self, scene: Scene, random: Random) -> None:
        self.random, self.processor = random, camera.Processor.draw(random)
        self.light = camera.to_light(scene.pixels, random.uniform(1, 4))
        self.path = camera.shake_path(random) if random.random() < 0.6 else None
        self.coding = random.choice(["none", "jpeg", "h264"], p=[0.25, 0.65, 0.1])
        self.quality = int(random.integers(82, 98))

    def _code(self, frame: Pixels) -> Pixels:
        if self.coding == "h264":
            return encoders.h264(frame, (160 - self.quality) // 3, "ultrafast")
        return encoders.jpeg(frame, self.quality) if self.coding == "jpeg" else frame

    def _seen_grain(self, light: Floats, grain: float) -> float:
        """What processing leaves of the noise, measured on a coarse copy of the scene's light."""
        if not grain:
            return 0
        smooth = light[:: len(light) // 12 + 1, :: light.shape[1] // 12 + 1]
        smooth = smooth.repeat(12, axis=0).repeat(12, axis=1)
        clean, noisy = (luma(self.processor.develop(smooth, g, self.random)) for g in (0, grain))
        return COARSENESS * float(np.std(noisy.astype(np.float32) - clean))

    def shoot(self, sigma: float, grain: float) -> Degraded:
        light = self.light
        if sigma and self.path is not None:
            light = camera.through_lens(light, camera.shake_kernel(self.path, sigma))
        elif sigma:
            light = camera.through_lens(light, camera.defocus_kernel(sigma))
        pixels = self._code(self.processor.develop(light, grain, self.random))
        return both(
            simple.blurred(pixels, sigma), simple.noisy(pixels, self._seen_grain(light, grain))
        )


def lens(scene: Scene, scenes: Scenes) -> Fault:
    """Shake or defocus, under grain that does not change."""
    random = scenes.random
    device = _Camera(scene, random)
    grain = log_uniform(random, 1, 12) if random.random() < 0.8 else 0
    return lambda strength: device.shoot(between(strength, 0.7, 10), grain)


def jolt(scene: Scene, scenes: Scenes) -> Fault:
    """A long shake that a moment's rest disguises. It looks less strong than it is long."""
    random = scenes.random
    device = _Camera(scene, random)
    device.path = 1.6 * camera.jolted(camera.shake_path(random), random)
    grain = log_uniform(random, 1, 8) if random.random() < 0.6 else 0
    return lambda strength: device.shoot(between(strength, 1.3, 7), grain)


def sensor(scene: Scene, scenes: Scenes) -> Fault:
    """A rising ISO, at times through a soft lens."""
    random = scenes.random
    device = _Camera(scene, random)
    sigma = log_uniform(random, 0.6, 3) if random.random() < 0.25 else 0
    return lambda strength: device.shoot(sigma, between(strength, 1.5, 40))


def grain(scene: Scene, scenes: Scenes) -> Fault:
    """Only what a high ISO adds to the same shot: often faint, and blotchy after denoising."""
    random, frame = scenes.random, scene.pixels
    coarse, colour = random.choice([0, 0.5, 0.7, 1.0, 1.4]), random.choice([0, 0.4, 1.0, 1.6])
    draws = random.standard_normal((*frame.shape[:2], 3), np.float32)
    grey, tints = draws[..., 0], cv2.GaussianBlur(draws, (0, 0), 1 + 1.5 * coarse)
    if coarse:
        grey = np.asarray(cv2.GaussianBlur(grey, (0, 0), coarse), np.float32)
    tints -= tints @ np.array(LUMA, np.float32)[:, None] / 256
    pattern = grey[..., None] / grey.std() + np.float32(colour / tints.std()) * tints
    # A camera's curve stretches the shadows, and their noise with them.
    by_level = np.interp(np.arange(256), (0, 40, 255), (0.6, 1.2, random.uniform(0.2, 1.2)))
    pattern *= cv2.LUT(frame, by_level.astype(np.float32))
    quality = int(random.integers(90, 99)) if random.random() < 0.4 else 0

    def apply(strength: float) -> Degraded:
        sigma = between(strength, 1.2, 12)
        pixels = np.asarray(cv2.add(frame, sigma * pattern, dtype=cv2.CV_8U), np.uint8)
        pixels = encoders.jpeg(pixels, quality) if quality else pixels
        return simple.noisy(pixels, sigma * (COARSENESS if coarse else 1))

    return apply


def snow(scene: Scene, scenes: Scenes) -> Fault:
    """A picture that drowns in television static, which may then be coded."""
    random = scenes.random
    height, width = scene.pixels.shape[:2]
    coarse, quality = log_uniform(random, 1, 3), int(random.integers(25, 100))
    shape = (round(height / coarse), round(width / coarse), random.choice([1, 1, 3]))

    def apply(strength: float) -> Degraded:
        share = min(0.4 + strength, 1)
        static = np.broadcast_to(random.integers(256, size=shape, dtype=np.uint8), (*shape[:2], 3))
        pixels = encoders.jpeg(optics.blend(scene.pixels, static.copy(), share), quality)
        return Degraded(pixels, 0.3 * (1 - share), {"noise": 1})

    return apply


def then(first: FaultMaker, second: FaultMaker, most: float = 0.55) -> FaultMaker:
    """A rising `first` fault, followed by a `second` of one strength up to `most`."""

    def make(scene: Scene, scenes: Scenes) -> Fault:
        degrade, fixed = first(scene, scenes), scenes.random.uniform(0, most)

        def apply(strength: float) -> Degraded:
            before = degrade(strength)
            return both(before, second(replace(scene, pixels=before.pixels), scenes)(fixed))

        return apply

    return make
