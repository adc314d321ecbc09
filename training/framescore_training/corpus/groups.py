"""Groups of four views that a student sees together, so that it can compare them."""

from dataclasses import replace

import numpy as np

from ..data.camera_scenes import CameraScenes
from ..data.scenes import Kind, Scene
from ..faults import capture, local, simple
from ..faults.simple import Degraded, FaultMaker
from ..imaging import optics
from ..imaging.pixels import Floats
from ..teacher import siglip
from ..teacher.opinion import Teacher
from . import twins
from .labels import Example, Labeller

GROUP = 4
# How far a scene's own quality is believed. A clean photo's is only assumed.
TRUST = {Kind.PHOTO: 0.25, Kind.LARGE: 0.25, Kind.PAGE: 0.5, Kind.RATED: 0.5, Kind.SCREEN: 1.0}
CLEAN_QUALITY = {Kind.PHOTO: 0.74, Kind.LARGE: 0.74, Kind.PAGE: 0.74, Kind.SCREEN: 0.88}

# How often each fault is drawn for a photo, a page and a screen.
FAULT_WEIGHTS: dict[FaultMaker, tuple[float, float, float]] = {
    capture.lens: (15, 16, 0),
    capture.sensor: (10, 5, 0),
    capture.snow: (1, 0, 0),
    capture.then(simple.blur, simple.noise): (6, 10, 2),
    capture.then(simple.blur, simple.jpeg): (2, 2, 2),
    capture.then(simple.underexposure, capture.sensor): (2, 1, 0),
    simple.blur: (6, 4, 16),
    simple.upscaling: (2, 2, 6),
    simple.noise: (5, 2, 8),
    simple.jpeg: (6, 3, 9),
    simple.video: (5, 2, 20),
    simple.streaming: (7, 3, 7),
    simple.underexposure: (5, 3, 5),
    simple.overexposure: (5, 2, 3),
    simple.haze: (2, 2, 2),
    simple.shrinking: (1, 1, 2),
    simple.cross_fade: (0, 0, 4),
    local.soft_side: (3, 10, 3),
    capture.then(local.soft_side, simple.noise, 0.25): (1, 4, 0),
    local.soft_subject: (3, 2, 0),
    local.soft_background: (4, 1, 0),
    local.glare: (4, 14, 0),
    capture.then(local.glare, simple.jpeg, 0.15): (1, 6, 0),
    local.lost_slices: (5, 1, 3),
    local.cut_short: (3, 2, 4),
    capture.then(local.cut_short, simple.jpeg, 0.2): (2, 1, 1),
}


def _scene(scenes: CameraScenes) -> Scene:
    draws = {
        scenes.photo: 0.23,
        scenes.studio: 0.04,
        scenes.decent_photo: 0.23,
        scenes.footage: 0.21,
        scenes.page: 0.11,
        scenes.screen: 0.18,
    }
    scene = list(draws)[scenes.random.choice(len(draws), p=list(draws.values()))]()
    return replace(scene, quality=CLEAN_QUALITY.get(scene.kind, scene.quality))


def _sizes(scenes: CameraScenes) -> list[Example]:
    """A whole photo and its 1080p copy, sharp and then blurred."""
    scene, random = scenes.original(), scenes.random
    copy = twins.copy_at_1080p(scene.pixels, random)
    label = Labeller(Scene(copy, scene.kind, CLEAN_QUALITY[scene.kind]), TRUST[scene.kind])
    sigma = optics.log_uniform(random, 0.8, 3)
    soft = optics.gaussian(scene.pixels, sigma * len(scene.pixels) / len(copy))
    sharp = label(Degraded(copy))
    blurred = label(simple.blurred(twins.copy_at_1080p(soft, random), sigma))
    return [
        sharp,
        blurred,
        replace(sharp, pixels=scene.pixels, twin=True),
        replace(blurred, pixels=soft, anchor=1, kept=1.0, twin=True),
    ]


def damaged(scenes: CameraScenes) -> list[Example]:
    """A scene, a milder and a stronger dose of one fault, and a twin of one of the three."""
    random = scenes.random
    if random.random() < 0.025:
        return _sizes(scenes)
    scene = _scene(scenes)
    column = {Kind.PAGE: 1, Kind.SCREEN: 2}.get(scene.kind, 0)
    weights = np.array([by_kind[column] for by_kind in FAULT_WEIGHTS.values()])
    degrade = list(FAULT_WEIGHTS)[random.choice(len(weights), p=weights / weights.sum())]
    fault, label = degrade(scene, scenes), Labeller(scene, TRUST[scene.kind])
    doses = [fault((half + random.random()) / 2) for half in (0, 1)]
    examples = [label(dose) for dose in (Degraded(scene.pixels), *doses)]
    anchor = int(random.choice(3, p=[0.25, 0.3, 0.45]))
    return [*examples, twins.twin(examples[anchor], anchor, random)]


def rated(scenes: CameraScenes, first: int, embeddings: Floats) -> list[Example]:
    """Rated photo number `first` and the next, each with a twin."""
    examples: list[Example] = []
    for index in (first % len(scenes.rated), (first + 1) % len(scenes.rated)):
        scene, at = scenes.rated_photo(index), len(examples)
        example = Labeller(scene, 1)(Degraded(scene.pixels))
        example = replace(example, anchor=at, embedding=embeddings[index])
        examples += [example, twins.twin(example, at, scenes.random)]
    return examples


def _snapshot(scenes: CameraScenes) -> Scene:
    """Something like a rated photo, in size too: the teacher knows nothing else."""
    random = scenes.random
    draws = (scenes.rated_photo, scenes.footage, scenes.photo)
    scene = draws[random.choice(len(draws), p=[0.45, 0.3, 0.25])]()
    side = int(min(scene.pixels.shape[:2]) * random.uniform(0.65, 1))
    frame = optics.crop(scene.pixels, int(side * random.uniform(1, 1.4)), side, random)
    side = min(side, 500)
    scene = replace(scene, pixels=optics.resize(frame, side, side), faultless=False)
    if random.random() < 0.4:
        faults = (capture.lens, capture.lens, simple.underexposure, simple.overexposure)
        fault = faults[random.integers(len(faults))](scene, scenes)
        scene = replace(scene, pixels=fault(random.uniform(0, 0.6)).pixels)
    return scene


def taught(scenes: CameraScenes, teacher: Teacher) -> list[Example]:
    """A picture that the teacher rates, and three twins, as its rating costs more than they do."""
    scene = _snapshot(scenes)
    features = siglip.features([scene.pixels])
    scene = replace(scene, quality=float(teacher.opinions(features)[0]))
    example = Labeller(scene, 0.7)(Degraded(scene.pixels))
    example = replace(example, embedding=teacher.embeddings(features)[0].astype(np.float32))
    return [example, *(twins.twin(example, 0, scenes.random) for _ in range(GROUP - 1))]
