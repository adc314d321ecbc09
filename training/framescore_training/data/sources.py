"""The sets for training, each split by scene into a training, a validation and a test part."""

import csv
import hashlib
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ..imaging import optics
from ..imaging.pixels import Floats, Pixels
from ..sampling.patches import VIEWING_SIDE


class Part(Enum):
    """Weights are fitted on TRAIN, choices are made on VALIDATION, and figures come from TEST."""

    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


SAME_SCENE = 0.87  # cosine between two photos' pooled SigLIP features
HIGH_ISO = 400
# Pictures of one app or one maker's cameras look alike, so they go to one part.
APPS = {"callstack": Part.VALIDATION, "android": Part.TEST, "material-components": Part.TEST}
MAKERS = {"Nikon": Part.VALIDATION} | dict.fromkeys(
    ("Samsung", "Panasonic", "Nexus", "HTC"), Part.TEST
)
# The other folders of this set hold reflections that nothing marks.
MATT_LABELS = ("ean13-3", "falsepositives", "falsepositives-2", "partial", "qrcode-1", "qrcode-3")


@dataclass(frozen=True)
class Photo:
    """A photo and the mean opinion of it, from 0 to 1: people's if it is `rated`."""

    path: Path
    opinion: float
    rated: bool = False


def _fraction(name: str) -> float:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4], "big") / 2**32


def _part(fraction: float, validation_from: float, test_from: float) -> Part:
    if fraction >= test_from:
        return Part.TEST
    return Part.VALIDATION if fraction >= validation_from else Part.TRAIN


def all_rated(data: Path) -> list[Photo]:
    """Rated photos, in the order of their table."""
    with (data / "rated/scores.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    return [Photo(data / "rated" / row["file"], float(row["mos"]) / 100, True) for row in rows]


def scene_numbers(subjects: Floats) -> NDArray[np.int64]:
    """A number for each photo, shared by all that a chain of look-alikes joins."""
    unit = subjects / np.linalg.norm(subjects, axis=1, keepdims=True)
    scene = np.arange(len(unit))
    for first, second in np.argwhere(np.triu(unit @ unit.T > SAME_SCENE, 1)):
        scene[scene == scene[second]] = scene[first]
    return scene


def rated_parts(photos: list[Photo], scenes: NDArray[np.int64]) -> list[Part]:
    """A scene goes where the lowest hash of its photos says, so large ones go to training."""
    hashes = np.array([_fraction(f"framescore-24:{photo.path.name}") for photo in photos])
    return [_part(hashes[scenes == scene].min(), 0.65, 0.8) for scene in scenes]


def photo_part(path: Path) -> Part:
    """The part of a clean photo. DreamBooth's shots of one subject stay together."""
    subject = path.stem.rsplit("_", 1)[0] if path.stem.startswith("dreambooth") else path.stem
    return _part(-(int(_fraction(subject) * 2**32) % 100), -49, -28)


def photos(data: Path, part: Part) -> list[Path]:
    """Clean photos that no lossy encoder has touched."""
    return [path for path in sorted(data.glob("photos/*.webp")) if photo_part(path) is part]


def snapshots(data: Path, part: Part) -> list[Path]:
    """Photos of every quality. Those from shops repeat their scenes, so all go to training."""
    by_name = {path.stem: path for path in sorted(data.glob("open-images/*/*/*.jpg"))}
    varied = [path for name, path in by_name.items() if _part(_fraction(name), 0.92, 0.96) is part]
    return varied + (sorted(data.glob("shops/*/*.jpg")) if part is Part.TRAIN else [])


def labels(data: Path) -> list[Path]:
    """Small photos of print, all for training."""
    return [path for name in MATT_LABELS for path in sorted(data.glob(f"labels/{name}/*.png"))]


def screens(data: Path, part: Part) -> list[Path]:
    """Clean screenshots."""
    paths = sorted(data.glob("screens/*.webp"))
    return [path for path in paths if APPS.get(path.name.split("+")[0], Part.TRAIN) is part]


def _cameras(data: Path) -> list[tuple[Path, str, bool]]:
    with (data / "camera/sources.csv").open(newline="") as table:
        return [
            (data / "camera" / row["file"], row["path"], int(row["iso"] or 0) >= HIGH_ISO)
            for row in csv.DictReader(table)
        ]


def camera_photos(data: Path, part: Part) -> list[Path]:
    """Whole photos without much grain."""
    return [
        path
        for path, camera, grainy in _cameras(data)
        if not grainy and next((p for m, p in MAKERS.items() if m in camera), Part.TRAIN) is part
    ]


def high_iso_photos(data: Path) -> list[Path]:
    """Photos with real grain, which are never trained on."""
    return [path for path, _, grainy in _cameras(data) if grainy]


def pages(data: Path) -> list[Path]:
    """Photos of handwriting. They share a desk and a hand, so all go to training."""
    return sorted(data.glob("handwriting/*/*.jpg"))


def load(path: Path) -> Pixels:
    """A picture as upright, read-only [H, W, 3] RGB."""
    with Image.open(path) as image:
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))


@lru_cache(maxsize=80)
def at_viewing_size(path: Path) -> Pixels:
    """A large photo's 1080p copy."""
    return optics.with_short_side(load(path), VIEWING_SIDE)
