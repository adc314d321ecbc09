"""Groups of four views that a student sees together, so that it can compare them."""

from dataclasses import replace

import numpy as np

from ..data.scenes import Kind, Scene, Scenes
from ..faults import capture, light, local, simple, video
from ..faults.simple import Degraded, FaultMaker
from ..imaging import optics
from . import twins
from .labels import Example, Labeller

GROUP = 4
SPARSE_SHARE = 0.3

# How often a photo, large footage, a studio shot, a call, a page and a screen are drawn, and how
# often each fault is drawn for them.
SCENE_WEIGHTS = (31, 10, 3, 15, 22, 19)
FAULT_WEIGHTS: dict[FaultMaker, tuple[float, ...]] = {
    capture.lens: (8, 8, 8, 3, 12, 0),
    capture.jolt: (4, 5, 3, 1, 4, 0),
    capture.sensor: (3, 3, 2, 2, 2, 0),
    capture.grain: (9, 10, 4, 3, 2, 0),
    capture.snow: (0.7, 0, 0, 0.5, 0, 0),
    capture.then(simple.blur, simple.noise): (3, 3, 2, 0, 7, 2),
    capture.then(simple.blur, simple.jpeg): (1, 1, 1, 0, 1, 1),
    capture.then(light.underexposure, capture.sensor, 0.4): (3, 1, 0, 1, 1, 0),
    simple.blur: (6, 3, 6, 1, 4, 13),
    simple.upscaling: (1, 4, 1, 0, 2, 7),
    simple.noise: (5, 2, 3, 0, 1, 10),
    simple.jpeg: (7, 2, 4, 0, 2, 14),
    simple.key_frame: (6, 5, 3, 0, 2, 17),
    simple.streaming: (2, 36, 1, 0, 1, 6),
    simple.haze: (1, 1, 1, 0, 1, 2),
    simple.shrinking: (1, 1, 1, 0, 1, 2),
    simple.cross_fade: (0, 0, 0, 0, 0, 4),
    light.underexposure: (9, 3, 0, 1, 3, 8),
    light.overexposure: (10, 3, 0, 1, 3, 4),
    light.colour_cast: (5, 3, 0, 2, 0, 0),
    light.glare: (2, 0, 0, 0, 32, 0),
    capture.then(light.glare, simple.jpeg, 0.15): (0, 0, 0, 0, 14, 0),
    local.burnt_spot: (2, 2, 0, 0, 3, 0),
    local.soft_side: (3, 3, 0, 0, 7, 3),
    local.soft_subject: (3, 2, 0, 0, 1, 0),
    local.soft_background: (2, 2, 0, 0, 1, 0),
    local.cover: (3, 3, 0, 2, 1, 0),
    video.call: (1, 1, 0, 48, 0, 2),
    video.lost_packets: (3, 1, 0, 36, 0, 2),
    video.cut_short: (2, 2, 1, 1, 1, 4),
    capture.then(video.cut_short, simple.jpeg, 0.2): (1, 1, 0, 0, 1, 1),
    video.shear: (1.5, 2, 0, 1, 1, 1.5),
    video.combing: (3, 3, 0, 2, 0, 0.5),
}
# Grain and blocks pass for detail on a soft or dim picture, so they often come upon one.
ON_A_POOR_PICTURE: dict[FaultMaker, float] = {
    capture.grain: 0.4,
    simple.noise: 0.2,
    simple.jpeg: 0.15,
}


def drawn(weights: list[float], scenes: Scenes) -> int:
    """An index, as often as its weight says."""
    return int(scenes.random.choice(len(weights), p=np.divide(weights, sum(weights))))


def _sizes(scenes: Scenes) -> list[Example]:
    """A whole photo and its 1080p copy, sharp and then blurred."""
    scene, random = scenes.original(), scenes.random
    copy = twins.copy_at_1080p(scene.pixels, random)
    label, sigma = Labeller(replace(scene, pixels=copy)), optics.log_uniform(random, 0.8, 3)
    soft = optics.gaussian(scene.pixels, sigma * len(scene.pixels) / len(copy))
    sharp = label(Degraded(copy))
    blurred = label(simple.blurred(twins.copy_at_1080p(soft, random), sigma))
    return [
        sharp,
        blurred,
        replace(sharp, pixels=scene.pixels, twin=True),
        replace(blurred, pixels=soft, anchor=1, twin=True),
    ]


def doses(scene: Scene, degrade: FaultMaker, scenes: Scenes, most: float = 1) -> list[Example]:
    """A scene, two doses of a fault up to the strength `most`, and a twin of one of the three."""
    random, before = scenes.random, Degraded(scene.pixels)
    if scene.kind is not Kind.SCREEN and random.random() < ON_A_POOR_PICTURE.get(degrade, 0):
        earlier = simple.blur if random.random() < 0.7 else light.underexposure
        before = earlier(scene, scenes)(random.uniform(0.1, 0.55))
    fault, label = degrade(replace(scene, pixels=before.pixels), scenes), Labeller(scene)
    # Doses lie close together as often as far apart, since a small step is the hard one to order.
    mild = random.uniform(0, 0.6)
    strong = mild + (1 - mild) * random.uniform(0.2, 1)
    dosed = [label(capture.both(before, fault(most * strength))) for strength in (mild, strong)]
    sparse = random.random() < SPARSE_SHARE
    views = label(before), dosed[0], replace(dosed[1], anchor=1)
    group = [replace(view, sparse=sparse) for view in views]
    return [*group, twins.twin(group, drawn([4, 3, 3], scenes), random)]


def damaged(scenes: Scenes) -> list[Example]:
    """A scene, a milder and a stronger dose of one fault, and a twin of one of the three."""
    if scenes.random.random() < 0.012:
        return _sizes(scenes)
    draws = scenes.photo, scenes.footage, scenes.studio, scenes.caller, scenes.page, scenes.screen
    column = drawn(list(SCENE_WEIGHTS), scenes)
    degrade = list(FAULT_WEIGHTS)[drawn([row[column] for row in FAULT_WEIGHTS.values()], scenes)]
    return doses(draws[column](), degrade, scenes)
