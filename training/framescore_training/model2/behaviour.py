"""Whether the scores behave in a video: order, steadiness, and indifference to what is no fault."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from ..data import clips, sources
from ..data.sources import Part
from ..evaluation.frames import LADDERS
from ..evaluation.metrics import auc
from ..imaging import encoders, optics
from ..imaging.pixels import Pixels
from .targets import Row, Scorer

MOST_SCREENS = 20


def _within(name: str, changes: Sequence[float], limit: float) -> Row:
    count = sum(change <= limit for change in changes)
    return f"{name}: at most {limit}", f"{count} of {len(changes)}, worst {max(changes):.3f}"


def _frames(data: Path, part: Part) -> dict[str, list[Pixels]]:
    return {
        "photos": [sources.load(path) for path in sources.photos(data, part)],
        "screens": [sources.load(path) for path in sources.screens(data, part)],
    }


def _some(frames: list[Pixels]) -> list[Pixels]:
    return frames[:: max(len(frames) // MOST_SCREENS, 1)]


def order(data: Path, part: Part, model: Scorer) -> Iterator[Row]:
    """Per ladder, the largest rise of quality over any milder rung, and each rung's medians."""
    for kind, every in _frames(data, part).items():
        frames = _some(every)
        clean = [model(frame) for frame in frames]
        for name, (degrade, strengths) in LADDERS.items():
            degraded = [[model(degrade(frame, s)) for frame in frames] for s in strengths]
            scores = np.array([clean, *degraded])
            quality, defect = scores[..., 0], scores[..., 1:].max(axis=2)
            rises = (quality - np.minimum.accumulate(quality)).max(axis=0)
            yield _within(f"{kind}, rise of quality with {name}", list(rises), 0.02)
            medians = zip(np.median(quality, axis=1), np.median(defect, axis=1), strict=True)
            yield (
                f"{kind}, median quality/highest defect, clean and {name} {strengths}",
                " ".join(f"{q:.2f}/{d:.2f}" for q, d in medians),
            )


def steadiness(data: Path, part: Part, model: Scorer) -> Iterator[Row]:
    """Changes under a one-pixel shift, under YUV, and from frame to frame of a fixed camera."""
    for kind, frames in _frames(data, part).items():
        shifts, formats = [], []
        for frame in frames:
            scores = model(frame)
            shifts += [abs(model(np.roll(frame, 1, axis))[0] - scores[0]) for axis in (0, 1)]
            formats.append(np.abs(model(encoders.through_yuv(frame)) - scores).max())
        yield _within(f"{kind}, change of quality with a one-pixel shift", shifts, 0.03)
        yield _within(f"{kind}, change of any score through YUV", formats, 0.03)
    for name in ("bee", "book", "bottle"):
        quality = [model(frame)[0] for frame in clips.frames(data, name, stop=40)]
        yield _within(f"{name} clip, change between frames", list(np.abs(np.diff(quality))), 0.03)


def no_fault(data: Path, part: Part, model: Scorer) -> Iterator[Row]:
    """Changes of shape, size, contrast and background, none of which is blur."""
    random = np.random.default_rng(12)
    photos = _frames(data, part)["photos"]
    shapes, sizes, contrasts, backgrounds = [], [], [], []
    for frame in photos:
        blur = model(frame)[1]
        cut = len(frame) * 7 // 32
        wide = frame[cut:-cut]
        shapes.append(abs(model(wide)[0] - model(np.rot90(wide))[0]))
        sizes += [model(optics.scale(frame, factor))[1] - blur for factor in (0.7, 0.4)]
        contrasts += [model(optics.contrast(frame, factor))[1] - blur for factor in (0.6, 0.3)]
        backgrounds.append(model(optics.shallow_focus(frame, frame, 6, random))[1])
    yield _within("photos, change of quality from landscape to portrait", shapes, 0.1)
    yield _within("photos, rise of blur at a smaller size", sizes, 0.03)
    yield _within("photos, rise of blur at lower contrast", contrasts, 0.03)
    yield _within("photos, blur with a sharp middle and a blurred background", backgrounds, 0.5)
    by_detail = sorted(photos, key=lambda frame: np.abs(np.diff(frame / 1, axis=1)).mean())
    third = len(photos) // 3
    plain = [model(frame)[1] for frame in by_detail[:third]]
    busy = [model(optics.gaussian(frame, 1.5))[1] for frame in by_detail[-third:]]
    yield (
        "AUC of blur, busy photos at sigma 1.5 against sharp plain ones",
        f"{auc(busy, plain):.3f}",
    )


def transitions(data: Path, part: Part, model: Scorer) -> Iterator[Row]:
    """Whether quality alone, without `change`, ranks a transition below the settled screens."""
    screens = _some(_frames(data, part)["screens"])
    settled = [model(frame)[0] for frame in screens]
    fades, scrolls = [], []
    for index, frame in enumerate(screens):
        fade = model(optics.blend(frame, screens[index - 1], 0.5))[0]
        fades.append(fade < min(settled[index], settled[index - 1]))
        scrolls.append(model(np.asarray(cv2.blur(frame, (1, 15)), np.uint8))[0] < settled[index])
    yield "cross-fades below both screens", f"{sum(fades)} of {len(fades)}"
    yield "smeared scrolls below the screen", f"{sum(scrolls)} of {len(scrolls)}"
