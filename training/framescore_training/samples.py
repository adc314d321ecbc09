"""Draws the frames in `samples/`: `python -m framescore_training.samples ../samples`."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .imaging import optics
from .imaging.optics import Random
from .imaging.pixels import Pixels

WIDTH, HEIGHT = 384, 288
OVERSAMPLING = 3


def _texture(random: Random, roughness: float) -> NDArray[np.float64]:
    """Fractal noise with unit deviation, at the oversampled size."""
    size = (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING)
    total = np.zeros(size[::-1])
    for octave in range(7):
        coarse = random.standard_normal((3 << octave, 4 << octave))
        total += roughness**octave * cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
    return np.asarray(total / total.std())


def _hills(random: Random) -> Image.Image:
    y = np.linspace(0, 1, HEIGHT * OVERSAMPLING)[:, None, None]
    picture = (1 - y) * np.array([70, 125, 205]) + y * np.array([235, 235, 235])
    cloud = np.clip(_texture(random, 0.55)[..., None] - 0.4, 0, 1) * 0.8
    picture = picture * (1 - cloud) + 238 * cloud
    for level, relief, colour in (
        (0.36, 0.06, (128, 134, 156)),
        (0.52, 0.04, (86, 120, 92)),
        (0.68, 0.02, (132, 150, 66)),
    ):
        ridge = level + relief * _texture(random, 0.55)[:1, :, None]
        ground = np.array(colour) * (1 + 0.13 * _texture(random, 0.95)[..., None])
        picture = np.where(y > ridge, ground, picture)
    return Image.fromarray(np.clip(picture, 0, 255).astype(np.uint8))


def landscape() -> Pixels:
    """Hills, firs, a meadow and a signpost."""
    random = np.random.default_rng(8)
    image = _hills(random)
    draw = ImageDraw.Draw(image)
    for foot in np.sort(random.uniform(560, 720, 26)):
        x, height = random.uniform(0, image.width), (foot - 470) * random.uniform(0.7, 1.1)
        draw.line((x, foot, x, foot - height), (70, 50, 35), 5)
        for share in random.uniform(0.1, 1, 260):
            top, reach = foot - height * share, height * 0.3 * (1.03 - share)
            colour = tuple(
                int(c * shade) for shade in [random.uniform(0.5, 1.6)] for c in (36, 78, 44)
            )
            draw.line((x, top, x + reach * random.uniform(-1, 1), top + reach / 2), colour, 3)
    for x, y in random.uniform((0, 730), image.size, (260, 2)):
        petals = ((245, 215, 60), (240, 240, 235), (205, 60, 55))[random.integers(3)]
        draw.line((x, y, x + random.uniform(-6, 6), y + 26), (56, 92, 36), 2)
        draw.ellipse((x - 5, y - 4, x + 5, y + 4), petals)
    draw.rectangle((842, 600, 862, 830), (92, 64, 40))
    draw.rounded_rectangle((690, 580, 1020, 690), 10, (150, 52, 40), (240, 232, 215), 6)
    draw.text((855, 635), "Lake 2 km", (245, 240, 228), ImageFont.load_default(58), anchor="mm")
    return optics.resize(np.asarray(image), WIDTH, HEIGHT)


def write(folder: Path) -> None:
    """Writes one good frame and one for each defect."""
    sharp = landscape()
    frames = {
        "sharp.png": (sharp, None),
        "blurred.png": (optics.gaussian(sharp, 2.5), None),
        "noisy.jpg": (optics.noise(sharp, 22, np.random.default_rng(9)), 95),
        "compressed.jpg": (sharp, 8),
        "dark.png": (optics.tone(sharp, 0.2), None),
        "bright.jpg": (optics.tone(sharp, 2.4), 95),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (frame, quality) in frames.items():
        Image.fromarray(frame).save(folder / name, optimize=True, quality=quality)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write(parser.parse_args().folder)
