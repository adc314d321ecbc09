"""The scale on which apps have set their thresholds, and changes that must not move a score."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from ..data import sources
from ..faults.ladders import LADDERS
from ..faults.simple import DEFECTS
from ..imaging import encoders
from ..imaging.optics import with_short_side
from ..imaging.pixels import Pixels
from .panel import Panel, Row, highest_defect, mean, share


def _ladders(panel: Panel, kind: str, frames: list[Pixels]) -> Iterator[Row]:
    clean, rises = panel(frames), []
    for name, (degrade, strengths) in LADDERS.items():
        rungs = ((degrade(f, s, np.random.default_rng(0)) for f in frames) for s in strengths)
        said = [clean, *map(panel, rungs)]
        quality = np.array([rung["quality"] for rung in said])
        rises.append((quality - np.minimum.accumulate(quality)).max(axis=0))
        worst = [highest_defect(rung)[1] for rung in said]
        cell = "; ".join(
            " ".join(f"{v:.2f}" for v in np.median(r, axis=1)) for r in (quality, worst)
        )
        yield f"{kind}, clean and with {name} {strengths}: `quality`; highest defect", "", cell
    yield share(f"{kind}: ladders that never rise by over 0.02", "97%", np.array(rises) <= 0.02)


def ladders(panel: Panel) -> Iterator[Row]:
    """The medians of `docs/scores.md`, and that a stronger fault never scores higher."""
    yield from _ladders(panel, "photos", panel.photos())
    yield from _ladders(panel, "screens", panel.screens(12))


def steadiness(panel: Panel) -> Iterator[Row]:
    """Changes that are no fault."""
    pans = [
        panel(frame[90:810, left : left + 960] for left in range(0, 60, 7))["quality"]
        for frame in panel.footage()
    ]
    yield mean(
        "a pan: farthest `quality` from its mean", "0.03", [abs(q - q.mean()).max() for q in pans]
    )
    steps = np.abs(np.diff(panel(panel.clip(40))["quality"]))
    yield mean("change of `quality` between a clip's frames", "0.03", steps)
    photos = panel.photos()
    upright = panel(photos)
    turned = panel(map(np.rot90, photos))
    yield mean(
        "the same when a photo is turned", "0.03", abs(turned["quality"] - upright["quality"])
    )
    rgb, yuv = (
        structured_to_unstructured(said[["quality", *DEFECTS]])
        for said in (upright, panel(map(encoders.through_yuv, photos)))
    )
    gaps = np.abs(rgb - yuv).max(axis=1)
    yield share("every score is within 0.03 after limited-range 4:2:0", "all", gaps <= 0.03)
    yield mean("the largest change of a score there", "", gaps)
    large = [
        f
        for f in map(sources.load, sources.camera_photos(panel.data, panel.part))
        if f.size >= 12e6
    ]
    copies = (with_short_side(with_short_side(f, 2160), 1080, cv2.INTER_CUBIC) for f in large)
    gaps = np.abs(panel(copies)["quality"] - panel(large)["quality"])
    yield mean("a photo of 4 MP or more against its 1080p copy", "0.03, at worst 0.08", gaps)
