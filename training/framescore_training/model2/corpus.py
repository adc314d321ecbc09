"""The labelled views that the patch branch and the head learn from.

They come in ladders of five: a scene, three rising strengths of one fault, and a twin of one of
those four that is shifted by a pixel, turned, or changed as a conversion to or from YUV would.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap
from numpy.typing import NDArray

from ..data.scenes import Kind, Scene, Scenes
from ..data.sources import Part
from ..faults import simple as faults
from ..faults.simple import DEFECTS, Degraded, Fault, FaultMaker
from ..imaging import encoders, optics
from ..imaging.optics import Random
from ..imaging.pixels import Pixels
from ..sampling.thumbnail import THUMBNAIL
from .sampler import PATCH, PATCHES, sample

LADDER = 5
RUNGS = 4
LADDERS = {Part.TRAIN: 4200, Part.VALIDATION: 240}
MILD_LADDERS = 5000
STREAM_LADDERS = 1200
PLAIN_LADDERS = 1800
RATED_VIEWS = 6
WORST_QUALITY = 0.04

# How often each fault is drawn for a small photo, a large frame, a rated photo and a screen.
FAULT_WEIGHTS: dict[FaultMaker, tuple[int, int, int, int]] = {
    faults.blur: (18, 14, 22, 22),
    faults.upscaling: (4, 8, 4, 6),
    faults.noise: (13, 9, 16, 9),
    faults.jpeg: (11, 6, 12, 8),
    faults.video: (10, 10, 10, 32),
    faults.streaming: (14, 38, 6, 6),
    faults.underexposure: (10, 5, 10, 4),
    faults.overexposure: (11, 5, 10, 2),
    faults.haze: (6, 3, 7, 3),
    faults.shrinking: (3, 2, 3, 2),
    faults.cross_fade: (0, 0, 0, 6),
}
FAULTS = tuple(FAULT_WEIGHTS)
FIRST_FAULTS = (faults.blur, faults.blur, faults.upscaling, faults.noise, faults.jpeg)
MILD_FAULTS = {
    faults.overexposure: 0.34,
    faults.underexposure: 0.06,
    faults.jpeg: 0.17,
    faults.noise: 0.18,
    faults.blur: 0.1,
    faults.shrinking: 0.09,
    faults.haze: 0.06,
}

LABEL = np.dtype(
    [
        ("scores", np.float32, 6),  # quality and the five defects; NaN where unknown
        ("kept", np.float32),
        ("kind", np.int8),
        ("fault", np.int8),  # index into FAULTS; -1 for an untouched rated photo
        ("rated_index", np.int16),
        ("rung", np.int8),  # a twin has the rung of its original
    ]
)

log = logging.getLogger(__name__)

Example = tuple[Pixels, tuple[object, ...]]
LadderMaker = Callable[[Scenes], Iterator[Example]]


@dataclass(frozen=True)
class Corpus:
    """Views and labels, row by row."""

    thumbnails: Pixels
    patches: Pixels
    labels: NDArray[np.void]


def load(work: Path, name: str) -> Corpus:
    """Maps a corpus from disk."""
    arrays = ("thumbnails", "patches", "labels")
    return Corpus(*(np.load(work / f"{name}_{array}.npy", mmap_mode="r") for array in arrays))


def repairs(ladders: NDArray[np.void]) -> NDArray[np.bool_]:
    """Which ladders brighten a dark rated photo, or shrink any rated one. Either may improve it."""
    first = ladders[:, 0]
    dark = first["scores"][:, 4] > 0.3
    brightens = dark & (first["fault"] == FAULTS.index(faults.overexposure))
    shrinks = first["fault"] == FAULTS.index(faults.shrinking)
    return np.asarray((first["rated_index"] >= 0) & (brightens | shrinks))


def _label(scene: Scene, first: Degraded, last: Degraded, fault: int, rung: int) -> Example:
    defects = dict.fromkeys(DEFECTS, 0.0)
    if scene.kind is not Kind.SCREEN:
        defects["underexposure"] = 0.8 * faults.darkness(scene.pixels)
        defects["overexposure"] = faults.glare(scene.pixels, scene.pixels)
    if not scene.faultless:
        defects.update(blur=np.nan, noise=np.nan, compression=np.nan)
    # A second fault hides or changes the first one's noise and artefacts by an unknown amount.
    defects.update(
        {name: s if name == "blur" or rung == 0 else np.nan for name, s in first.severities.items()}
    )
    for name, severity in last.severities.items():
        if name.endswith("exposure"):
            defects.update({"underexposure": 0.0, "overexposure": 0.0, name: severity})
        elif not np.isnan(defects[name]):
            defects[name] = max(defects[name], severity)
        elif severity > 0.7:
            defects[name] = severity
    kept = first.kept * last.kept
    quality = WORST_QUALITY + (scene.quality - WORST_QUALITY) * kept
    scores = [quality, *defects.values()]
    return last.pixels, (scores, kept, scene.kind, fault, scene.rated_index, rung)


def _twin(frame: Pixels, random: Random) -> Pixels:
    way = random.random()
    if way < 0.6:
        frame = np.roll(frame, ((0, 1), (1, 0), (1, 1))[random.integers(3)], (0, 1))
    return encoders.through_yuv(frame) if way > 0.4 else frame


def _rungs(
    scene: Scene, first: Degraded, degrade: Fault, fault: int, reach: float, random: Random
) -> list[Example]:
    """`first`, then one strength from each third of 0 to `reach`."""
    strengths = reach * (np.arange(RUNGS - 1) + random.random(RUNGS - 1)) / (RUNGS - 1)
    steps = [Degraded(first.pixels), *(degrade(strength) for strength in strengths)]
    return [_label(scene, first, step, fault, rung) for rung, step in enumerate(steps)]


def _ladder(scenes: Scenes) -> Iterator[Example]:
    random = scenes.random
    draws = (scenes.photo, scenes.large, scenes.rated_photo, scenes.screen)
    shares = np.array([0.3, 0.17, 0.2 if scenes.rated else 0, 0.33])
    scene = draws[random.choice(len(draws), p=shares / shares.sum())]()

    first = Degraded(scene.pixels)
    if scene.kind is not Kind.RATED and random.random() < 0.2:
        maker = FIRST_FAULTS[random.integers(len(FIRST_FAULTS))]
        first = maker(scene, scenes)(random.uniform(0, 0.65))
    weights = np.array([by_kind[scene.kind] for by_kind in FAULT_WEIGHTS.values()])
    fault = int(random.choice(len(FAULTS), p=weights / weights.sum()))
    degrade = FAULTS[fault](replace(scene, pixels=first.pixels), scenes)
    examples = _rungs(scene, first, degrade, fault, 1, random)
    yield from examples
    pixels, label = examples[random.choice(RUNGS, p=[0.4, 0.2, 0.2, 0.2])]
    yield _twin(pixels, random), label


def _mild_ladder(scenes: Scenes) -> Iterator[Example]:
    """Small steps and a twin of a photo: where order and steadiness are hardest to keep."""
    random = scenes.random
    draws = (scenes.photo, scenes.large, scenes.rated_photo)
    scene = draws[random.choice(len(draws), p=[0.48, 0.04, 0.48])]()
    return _small_steps(scene, _mild_fault(random), scenes)


def _plain_ladder(scenes: Scenes) -> Iterator[Example]:
    """Where photos and screens are hard to tell apart: plain backgrounds, and changes of light."""
    random = scenes.random
    if random.random() < 0.25:
        light = faults.overexposure if random.random() < 0.75 else faults.underexposure
        return _small_steps(scenes.screen(), light, scenes)
    others = (faults.underexposure, faults.video, faults.streaming, faults.blur)
    maker = _mild_fault(random) if random.random() < 0.6 else others[random.integers(len(others))]
    return _small_steps(scenes.studio(), maker, scenes)


def _mild_fault(random: Random) -> FaultMaker:
    return list(MILD_FAULTS)[random.choice(len(MILD_FAULTS), p=list(MILD_FAULTS.values()))]


def _small_steps(scene: Scene, maker: FaultMaker, scenes: Scenes) -> Iterator[Example]:
    random = scenes.random
    degrade, clean = maker(scene, scenes), Degraded(scene.pixels)
    # A photo that is nearly all white looks like a page, so brightening needs its far end too.
    reach = 1.15 if maker is faults.overexposure and random.random() < 0.6 else 0.6
    examples = _rungs(scene, clean, degrade, FAULTS.index(maker), reach, random)
    yield from examples
    pixels, label = examples[random.choice(RUNGS, p=[0.7, 0.1, 0.1, 0.1])]
    way = random.random()
    if way < 0.2:
        pixels = np.ascontiguousarray(np.rot90(pixels))
    elif way < 0.35 or (maker is faults.noise and way < 0.7):
        pixels = optics.colour_noise(pixels, random.uniform(2, 14), random)
    else:
        pixels = encoders.through_yuv(pixels)
    yield pixels, label


def _stream_ladder(scenes: Scenes) -> Iterator[Example]:
    """Video of any decent photo. A few clean ones would teach the head their subjects instead."""
    random, scene = scenes.random, scenes.decent_photo()
    if random.random() < 0.3:
        side, margin = int(random.integers(700, 1100)), ((0, 700), (0, 700), (0, 0))
        continued = np.pad(scene.pixels, margin, mode="symmetric")
        scene = replace(scene, pixels=optics.crop(continued, side, side, random))
    degrade, clean = faults.streaming(scene, scenes), Degraded(scene.pixels)
    examples = _rungs(scene, clean, degrade, FAULTS.index(faults.streaming), 1, random)
    yield from examples
    pixels, label = examples[random.integers(RUNGS)]
    yield _twin(pixels, random), label


def _rated_views(scenes: Scenes) -> Iterator[Example]:
    for index in range(len(scenes.rated)):
        for view in range(RATED_VIEWS):
            scene = scenes.rated_photo(index)
            pixels = encoders.through_yuv(scene.pixels) if view % 3 == 2 else scene.pixels
            yield _label(scene, Degraded(pixels), Degraded(pixels), -1, 0)


def _write(work: Path, name: str, count: int, examples: Iterator[Example]) -> None:
    def array(suffix: str, dtype: np.dtype[np.generic], *shape: int) -> NDArray[np.generic]:
        return open_memmap(work / f"{name}_{suffix}.npy", "w+", dtype, (count, *shape))

    thumbnails = array("thumbnails", np.dtype(np.uint8), 3, THUMBNAIL, THUMBNAIL)
    patches = array("patches", np.dtype(np.uint8), PATCHES, 1, PATCH, PATCH)
    labels = array("labels", LABEL)
    for row, (pixels, label) in enumerate(examples):
        thumbnails[row], patches[row] = sample(pixels)
        labels[row] = np.array(label, LABEL)
        if row % 1000 == 0:
            log.info("%s: view %d of %d", name, row, count)


def _write_ladders(
    data: Path, work: Path, name: str, part: Part, seed: int, count: int, ladder: LadderMaker
) -> None:
    scenes = Scenes(data, part, np.random.default_rng(seed))
    _write(work, name, LADDER * count, (view for _ in range(count) for view in ladder(scenes)))


def generate(data: Path, work: Path) -> None:
    """Writes every corpus into `work`."""
    scenes = Scenes(data, Part.TRAIN, np.random.default_rng(3))
    _write(work, "rated", RATED_VIEWS * len(scenes.rated), _rated_views(scenes))
    for seed, (part, count) in enumerate(LADDERS.items(), start=4):
        _write_ladders(data, work, part.value, part, seed, count, _ladder)
    _write_ladders(data, work, "mild", Part.TRAIN, 14, MILD_LADDERS, _mild_ladder)
    _write_ladders(data, work, "plain", Part.TRAIN, 19, PLAIN_LADDERS, _plain_ladder)
    _write_ladders(data, work, "streams", Part.TRAIN, 18, STREAM_LADDERS, _stream_ladder)
