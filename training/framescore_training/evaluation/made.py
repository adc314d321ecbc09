"""Faults that are made here, on real pictures."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from ..faults import local
from ..imaging import corruption, encoders, optics, overlays
from ..imaging.optics import Random, with_short_side
from ..imaging.pixels import Pixels
from ..imaging.vmaf import vmaf
from . import made_frames
from .metrics import auc
from .panel import Panel, Row, correlation, highest_defect, mean, named, share

PLAIN_DEFECTS: tuple[tuple[str, Callable[[Pixels, Random], Pixels]], ...] = (
    ("blur", lambda frame, _: optics.gaussian(frame, 2)),
    ("blur", lambda frame, random: optics.motion(frame, 15, random.uniform(0, np.pi))),
    ("noise", lambda frame, random: optics.noise(frame, 15, random)),
    ("compression", lambda frame, _: encoders.jpeg(frame, 12)),
    ("compression", lambda frame, _: encoders.h264(frame, 42)),
    ("underexposure", lambda frame, _: optics.tone(frame, 0.25)),
    ("overexposure", lambda frame, _: optics.tone(frame, 2.5)),
)


def defects(panel: Panel) -> Iterator[Row]:
    """Naming a defect, also under grain or something sharp."""
    random, photos = np.random.default_rng(11), panel.photos()
    hits = [
        highest_defect(panel(degrade(frame, random) for frame in photos))[0] == name
        for name, degrade in PLAIN_DEFECTS
    ]
    yield share("photos with one defect, where it scores highest", "90%", hits)
    blurred = [optics.gaussian(frame, 3) for frame in photos]
    said = panel(optics.noise(frame, 6, random) for frame in blurred)
    yield share("blur of sigma 3 under grain of 6 is named", "all", named(said, "blur"))
    shaken = (optics.motion(page, 15, random.uniform(0, np.pi)) for page in panel.pages())
    said = panel(optics.noise(page, 2, random) for page in shaken)
    yield share("a page's 15 px shake under grain of 2 is named", "all", named(said, "blur"))
    said = panel(made_frames.television_snow(random) for _ in range(6))
    yield share("snow is noise, and poor", "all", named(said, "noise") & (said["quality"] < 0.4))
    before = panel(blurred)["quality"]
    for name, frames in (
        ("a date stamp", (overlays.stamp(frame, random, 20) for frame in blurred)),
        ("a logo, which training never shows", (overlays.logo(f, random) for f in blurred)),
    ):
        rises = panel(frames)["quality"] - before
        yield mean(f"rise of a blurred photo's `quality` under {name}", "0.08", rises)
    subjects = [(frame, local.subject(random)) for frame in photos]
    missed = panel(local.blurred_in(frame, where, 5) for frame, where in subjects)
    focused = panel(local.blurred_in(frame, 1 - where, 5) for frame, where in subjects)
    wins = focused["quality"] > missed["quality"]
    yield share("a sharp middle beats a sharp background", "all", wins)


def mishaps(panel: Panel) -> Iterator[Row]:
    """What a wrong setting or a careless hand does, and a look-alike."""
    random, frames = np.random.default_rng(25), [*panel.photos(), *panel.footage()]
    clean = panel(frames)["quality"]
    said = panel(corruption.sheared(frame, -4) for frame in frames)
    hits = (said["broken"] > 0.5) & (said["quality"] < 0.4)
    yield share("a wrong stride is broken, and poor", "80%", hits)
    said = panel(made_frames.covered(frame, random) for frame in frames)
    yield share("a lens that is three quarters covered is poor", "80%", said["quality"] < 0.4)
    combed = (corruption.combed(frame[:, 8:], frame[:, :-8]) for frame in frames)
    for name, damaged in (("magenta", map(made_frames.magenta, frames)), ("combing", combed)):
        yield share(f"{name} costs 0.1", "80%", panel(damaged)["quality"] <= clean - 0.1)
    said = panel(made_frames.on_a_ground(frame, level) for frame in frames for level in (0, 255))
    hits = np.maximum(said["underexposure"], said["overexposure"]) < 0.5
    yield share("a subject on white or black is well exposed", "80%", hits)


def areas(panel: Panel) -> Iterator[Row]:
    """A damaged part is measured, as at least half its size, and costs 0.1 of `quality`."""
    random, frames = np.random.default_rng(23), [*panel.pages(), *panel.footage(), *panel.photos()]
    clean = panel(frames)
    faults: tuple[tuple[str, str, float, Callable[[Pixels], Pixels]], ...] = (
        ("a burnt-out spot", "glare", 0.1, lambda f: made_frames.burnt(f, random)),
        ("a soft half", "soft", 0.5, made_frames.soft_below),
        ("a green part", "broken", 0.6, lambda f: corruption.filled(f, 0.6, corruption.ZEROED_YUV)),
        ("a smeared part", "broken", 0.6, lambda f: corruption.smeared(f, 0.6)),
    )
    for name, area, size, damage in faults:
        said = panel(map(damage, frames))
        hits = (said[area] - clean[area] >= size / 2) & (clean["quality"] - said["quality"] >= 0.1)
        yield share(f"{name} is measured, and costs 0.1", "85%", hits)


def streams(panel: Panel) -> Iterator[Row]:
    """Coded screens, and 1080p photos that are scaled down, coded in H.265 and scaled up again."""
    screens = panel.screens(20)
    clean = panel(screens)["quality"]
    for name, aim, damaged in (
        ("blur of sigma 2", "0.99", (optics.gaussian(frame, 2) for frame in screens)),
        ("H.264 at QP 42", "0.95", (encoders.h264(frame, 42) for frame in screens)),
    ):
        yield f"AUC, screens against {name}", aim, f"{auc(clean, panel(damaged)['quality']):.3f}"

    random, footage, quality, truth = np.random.default_rng(10), panel.footage(), [], []
    for index in range(80):
        reference = optics.resize(
            optics.crop(footage[index % len(footage)], 1080, 1080, random), 1080, 1080
        )
        side = 2 * round(optics.log_uniform(random, 54, 540))
        small = encoders.h265(optics.resize(reference, side, side), int(random.integers(14, 48)))
        frame = optics.resize(small, 1080, 1080, cv2.INTER_CUBIC)
        quality.append(panel.model(frame)[0])
        truth.append(vmaf(reference, frame))
    yield correlation("Spearman with VMAF, H.265 frames", "", quality, truth)

    pages, display = [made_frames.text_page(size) for size in (16, 22, 30)], (1920, 1080)
    legible = panel((encoders.h264(page, 40, "veryfast") for page in pages), display)
    small_text = panel((encoders.h264(with_short_side(page, 240), 20) for page in pages), display)
    wins = legible["quality"] > small_text["quality"]
    yield share("on a 1080p display, text at 1080p and QP 40 beats 240p at QP 20", "all", wins)


def unseen(panel: Panel) -> Iterator[Row]:
    """Kinds of fault that training never shows."""
    random, photos = np.random.default_rng(24), panel.photos()
    clean = panel(photos)["quality"]
    for name, defect, frames in (
        ("a rolling camera", "blur", map(made_frames.spun, photos)),
        ("coarse WebP", "compression", map(made_frames.webp, photos)),
        ("stuck pixels", "noise", (made_frames.speckled(frame, random) for frame in photos)),
    ):
        said = panel(frames)
        hits = named(said, defect) & (said["quality"] < clean - 0.1)
        yield share(f"never trained on: {name} is named, and costs 0.1", "", hits)
