"""Preprocessing as training code does it, with Pillow, torchvision and OpenCV."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.Image import Resampling

Pixels = NDArray[np.uint8]
PAD = 114
# Width and height differ where the pipeline allows it, so that a transposed tensor shows.
SIZES = {"stretch": (224, 160), "crop": (224, 224), "letterbox": (224, 160)}
FLAGS = {"stretch": (), "crop": ("--crop-fraction", "0.875"), "letterbox": ("--pad", str(PAD))}


def pillow(rgb: Pixels, fit: str, gray: bool, resample: Resampling = Resampling.BILINEAR) -> Pixels:
    image, size = Image.fromarray(rgb).convert("L" if gray else "RGB"), SIZES[fit]
    if fit == "stretch":
        return np.asarray(image.resize(size, resample))
    if fit == "crop":
        from torchvision import transforms

        return np.asarray(transforms.CenterCrop(224)(transforms.Resize(256, resample)(image)))
    return _padded(np.asarray(ImageOps.contain(image, size, resample)), size)


def pillow_bicubic(rgb: Pixels, fit: str, gray: bool) -> Pixels:
    return pillow(rgb, fit, gray, Resampling.BICUBIC)


def opencv(rgb: Pixels, fit: str, gray: bool) -> Pixels:
    image, size = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) if gray else rgb, SIZES[fit]
    height, width = image.shape[:2]
    if fit == "stretch":
        return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    if fit == "crop":
        width, height = (256 * side // min(width, height) for side in (width, height))
        left, top = round((width - 224) / 2), round((height - 224) / 2)
        resized = cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)
        return resized[top : top + 224, left : left + 224]
    scale = min(size[0] / width, size[1] / height)
    inside = (round(width * scale), round(height * scale))
    return _padded(cv2.resize(image, inside, interpolation=cv2.INTER_LINEAR), size)


def _padded(image: Pixels, size: tuple[int, int]) -> Pixels:
    """As YOLO's letterbox: an odd row or column of padding goes below or to the right."""
    across, down = size[0] - image.shape[1], size[1] - image.shape[0]
    edges = (down // 2, down - down // 2, across // 2, across - across // 2)
    return cv2.copyMakeBorder(image, *edges, cv2.BORDER_CONSTANT, value=(PAD,) * 3)


def through_nv12(rgb: Pixels) -> tuple[Pixels, Pixels]:
    """The picture as limited-range BT.601 NV12, cut to an even size, and what OpenCV decodes that to."""
    height, width = (side // 2 * 2 for side in rgb.shape[:2])
    frame = cv2.cvtColor(rgb[:height, :width], cv2.COLOR_RGB2YUV_I420)
    frame[height:] = frame[height:].reshape(2, -1).T.reshape(-1, width)
    return frame, cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12)
