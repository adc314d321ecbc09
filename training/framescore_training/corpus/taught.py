"""Groups of real photos that people or the teacher rate, as they are and damaged."""

from dataclasses import replace

import numpy as np

from ..data.scenes import FAULTLESS_OPINION, Scene, Scenes
from ..faults import capture, light, simple
from ..faults.simple import Degraded
from ..imaging import optics
from ..teacher import features
from ..teacher.opinion import Teacher
from . import twins
from .groups import GROUP, SPARSE_SHARE
from .labels import TILE_LABELS, Example, Labeller

RATED_SHARE = 0.16
# People's mean rating is itself uncertain, so the teacher keeps a say in it.
PEOPLES_SAY = 0.7
# The faults that the rated photos have, and that the teacher therefore knows.
KNOWN_FAULTS = (
    *[capture.lens] * 4,
    capture.jolt,
    capture.sensor,
    simple.haze,
    light.underexposure,
    light.overexposure,
    capture.then(light.underexposure, capture.lens),
)


def _scene(scenes: Scenes) -> Scene:
    """Something like a rated photo, in size too, or now and then a larger frame."""
    random, way = scenes.random, scenes.random.random()
    if way < 0.08:
        return scenes.one_of((scenes.footage, scenes.footage, scenes.caller))()
    scene = scenes.snapshot(scenes.one_of(scenes.photos), scenes.one_of((0.4, 0.6, 0.9)), 1080)
    side = min(*scene.pixels.shape[:2], features.RATED_SIDE)
    if way < 0.6:
        return replace(scene, pixels=optics.resize(scene.pixels, side, side))
    return replace(
        scene, pixels=optics.with_short_side(scene.pixels, int(random.integers(300, 700)))
    )


def _view(scenes: Scenes, teacher: Teacher) -> Example:
    random = scenes.random
    if rated := random.random() < RATED_SHARE:
        scene = scenes.snapshot(scenes.one_of([p for p in scenes.photos if p.rated]), 0.9, 1080)
    else:
        scene = _scene(scenes)
    seen = Degraded(scene.pixels)
    if not rated and random.random() < 0.35:
        seen = scenes.one_of(KNOWN_FAULTS)(scene, scenes)(random.uniform(0, 0.75))
    lesson = teacher.lesson(features.describe(seen.pixels))
    opinion = float(lesson[..., 0].mean())
    if rated:
        lesson[..., 0] += PEOPLES_SAY * (scene.quality - opinion)
    elif seen.pixels is scene.pixels:
        scene = replace(scene, quality=opinion, faultless=opinion >= FAULTLESS_OPINION)
    example, opinion = Labeller(scene)(seen), float(lesson[..., 0].mean())
    # A made fault's cost is also set by its curve, which keeps the scale.
    quality = opinion if seen.pixels is scene.pixels else (opinion + example.quality) / 2
    if quality < FAULTLESS_OPINION:  # nobody knows whether such a photo has glare
        example.maps[..., TILE_LABELS.index("glare")] = np.nan
    sparse = random.random() < SPARSE_SHARE
    return replace(example, quality=quality, trust=2, lesson=lesson, sparse=sparse)


def taught(scenes: Scenes, teacher: Teacher) -> list[Example]:
    """Three pictures that have nothing to do with each other, and a twin of the first."""
    group = [replace(_view(scenes, teacher), anchor=index) for index in range(GROUP - 1)]
    return [*group, twins.twin(group, 0, scenes.random)]
