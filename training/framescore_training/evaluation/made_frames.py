"""Frames for the evaluation alone. Training uses none of these functions."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..imaging import encoders, optics
from ..imaging.optics import Random
from ..imaging.pixels import Floats, Pixels

_SIDE = 192


def real_grain(photo: Pixels) -> Floats:
    """The grain of a high-ISO photo: its plainest mid-toned square, without its shading."""
    height, width = photo.shape[:2]
    squares = [
        photo[top : top + _SIDE, left : left + _SIDE]
        for top in range(0, height - _SIDE, _SIDE)
        for left in range(0, width - _SIDE, _SIDE)
    ]
    lit = [square for square in squares if 40 < square[::8, ::8].mean() < 200]
    plainest = min(lit, key=lambda square: optics.resize(square, 16, 16).std(axis=(0, 1)).sum())
    levels = plainest.astype(np.float32)
    return np.asarray(levels - cv2.GaussianBlur(levels, (0, 0), 6), np.float32)


def with_grain(frame: Pixels, grain: Floats) -> Pixels:
    """The frame under that grain, repeated."""
    height, width = frame.shape[:2]
    tiled = np.pad(grain, ((0, height), (0, width), (0, 0)), mode="symmetric")[:height, :width]
    return np.asarray(np.clip(np.rint(frame + tiled), 0, 255), np.uint8)


def burnt(frame: Pixels, random: Random) -> Pixels:
    """A white spot over about a tenth of the frame, painted on rather than added as light."""
    height, width = frame.shape[:2]
    spot = np.zeros((100, 100), np.float32)
    cv2.circle(spot, tuple(random.integers(30, 70, 2).tolist()), 18, (1.0,), -1)
    spot = cv2.resize(np.minimum(1.3 * cv2.GaussianBlur(spot, (0, 0), 3), 1), (width, height))
    return np.asarray(cv2.blendLinear(np.full_like(frame, 255), frame, spot, 1 - spot), np.uint8)


def soft_below(frame: Pixels) -> Pixels:
    """The lower half blurred by a sigma of 6."""
    half = len(frame) // 2
    return np.vstack([frame[:half], optics.gaussian(frame[half:], 6)])


def spun(frame: Pixels) -> Pixels:
    """Blur from a camera that rolled by 2 degrees about a corner."""
    turns = (cv2.getRotationMatrix2D((0, 0), float(angle), 1) for angle in np.linspace(-1, 1, 16))
    size, border = frame.shape[1::-1], cv2.BORDER_REFLECT
    return np.mean([cv2.warpAffine(frame, t, size, borderMode=border) for t in turns], 0).astype(
        np.uint8
    )


def webp(frame: Pixels) -> Pixels:
    """The frame as a WebP of quality 3."""
    _, data = cv2.imencode(".webp", frame[..., ::-1], [cv2.IMWRITE_WEBP_QUALITY, 3])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), np.uint8)


def speckled(frame: Pixels, random: Random) -> Pixels:
    """With 3% of its pixels stuck at black or white."""
    draws = random.random((*frame.shape[:2], 1))
    return np.where(draws < 0.015, 0, np.where(draws > 0.985, 255, frame)).astype(np.uint8)


def covered(frame: Pixels, random: Random) -> Pixels:
    """Three quarters under a plain cover with a soft edge."""
    along = np.linspace(0, 1, frame.shape[1], dtype=np.float32)[None, :, None]
    share = np.clip((0.75 - along) / 0.08 + 0.5, 0, 1)
    return np.asarray(frame * (1 - share) + random.uniform(30, 200, 3) * share, np.uint8)


def magenta(frame: Pixels) -> Pixels:
    """Daylight without an infrared filter."""
    mixing = np.array([[0.75, 0.45, 0.15], [0.15, 0.45, 0.1], [0.3, 0.45, 0.5]])
    return np.asarray(cv2.transform(frame, mixing), np.uint8)


def on_a_ground(frame: Pixels, level: int) -> Pixels:
    """A disc of the picture on white or black."""
    height, width = frame.shape[:2]
    disc = cv2.circle(
        np.zeros_like(frame), (width // 2, height // 2), min(height, width) // 3, (1, 1, 1), -1
    )
    return np.where(disc, frame, level).astype(np.uint8)


def television_snow(random: Random) -> Pixels:
    """Static, enlarged and after H.264."""
    static = random.integers(256, size=(240, 320, 1), dtype=np.uint8).repeat(3, axis=2)
    static = optics.scale(static, random.uniform(1, 3))
    return encoders.h264(static, int(random.integers(24, 48)), "veryfast")


def text_page(size: int) -> Pixels:
    """A 1080p page of text that is `size` pixels high."""
    image = Image.new("RGB", (1920, 1080), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    for line, top in enumerate(range(20, 1040, size * 3 // 2)):
        words = f"{line * 37} Pack my box with five dozen liquor jugs, said the sphinx. " * 4
        draw.text((30, top), words[line % 17 :], "black", font)
    return np.asarray(image)
