"""Faults do what their labels say."""

import numpy as np
import pytest

from framescore_training.corpus import groups, twins
from framescore_training.corpus.labels import TILE_LABELS, TRAITS, Labeller
from framescore_training.data.scenes import Kind, Scene, Scenes
from framescore_training.faults import light, local, video
from framescore_training.faults.simple import Degraded
from framescore_training.imaging import camera, corruption, encoders, optics


@pytest.fixture
def scenes(data, photos):
    return Scenes(data, photos, np.random.default_rng(0))


@pytest.mark.parametrize("make", [*groups.FAULT_WEIGHTS, light.backlight])
def test_a_stronger_fault_leaves_no_more_quality(make, landscape, scenes):
    scene = Scene(landscape, Kind.PHOTO, 0.74, 1)
    fault, label = make(scene, scenes), Labeller(scene)
    mild, strong = (label(fault(strength)) for strength in (0.05, 0.95))
    assert 0 < strong.quality <= mild.quality <= 0.74
    assert not np.array_equal(strong.pixels, mild.pixels)
    tiles = strong.record()["tiles"]
    assert np.nanmin(tiles) >= 0 and np.nanmax(tiles) <= 1.0001


def test_blur_mixes_light_rather_than_levels() -> None:
    stripes = np.tile(np.array([0, 255], np.uint8)[None, :, None], (64, 32, 3))
    light = camera.through_lens(camera.to_light(stripes), camera.defocus_kernel(4))
    assert camera.to_levels(light).mean() == pytest.approx(255 * 0.5 ** (1 / 2.2), abs=2)


def test_a_camera_keeps_colours_and_adds_the_grain_that_it_is_asked_for() -> None:
    random, plain = np.random.default_rng(0), camera.Processor(0.01, 0, 0, 1)
    light = camera.to_light(np.full((64, 64, 3), (160, 124, 60), np.uint8))
    assert np.abs(plain.develop(light, 0, random) - np.array([160, 124, 60])).max() <= 2
    assert 4 < plain.develop(light, 8, random)[..., 1].std() < 8


@pytest.mark.parametrize("name", encoders.REAL_TIME)
def test_a_real_time_encoder_gives_every_frame_and_follows_its_bitrate(name, landscape, scenes):
    scene = Scene(optics.resize(landscape, 320, 240), Kind.PHOTO, 0.74, 1)
    frames, errors = video.filmed(scene, 8, 1, scenes.random), []
    for rate in ("20k", "2000k"):
        shown = encoders.coded(frames, encoders.REAL_TIME[name].given(b=rate))
        assert len(shown) == len(frames)
        errors.append(np.abs(shown[-1].astype(int) - scene.pixels).mean())
    assert errors[1] < min(errors[0], 4)


def test_coded_video_is_labelled_broken_only_when_it_lost_something(landscape, scenes):
    scene = Scene(optics.resize(landscape, 320, 240), Kind.PHOTO, 0.74, 1)
    faults = [video.lost_packets(scene, scenes) for _ in range(6)]
    assert max(fault(0).areas["broken"].max() for fault in faults) == 0
    assert np.median([fault(1).areas["broken"].mean() for fault in faults]) > 0.05


def test_a_picture_that_has_only_moved_is_not_damaged(landscape):
    moved = np.roll(landscape, 3, axis=1)
    assert corruption.damage(landscape, moved).mean() > 0.1
    assert corruption.damage(corruption.aligned(landscape, moved), moved)[:, 1:].mean() < 0.02


def test_a_wrong_stride_slants_an_upright_line():
    frame = np.zeros((8, 40, 3), np.uint8)
    frame[:, 3] = 255
    assert corruption.sheared(frame, -4)[..., 0].argmax(axis=1).tolist() == list(range(3, 35, 4))


def test_tile_labels_turn_with_the_picture(landscape, scenes):
    scene = Scene(landscape // 2, Kind.PHOTO, 0.74, 1)
    example = Labeller(scene)(local.burnt_spot(scene, scenes)(0.6))
    for _ in range(4):
        record = twins.turned(example, scenes.random).record()
        burnt = (record["thumbnail"][1] > 225).reshape(7, 32, 7, 32).mean(axis=(1, 3))
        assert burnt.max() > 0.9
        assert np.abs(record["tiles"][TILE_LABELS.index("glare")] - burnt).max() < 0.25


def test_glare_is_labelled_where_it_lifts_black_print(scenes):
    scene = Scene(np.zeros((256, 256, 3), np.uint8), Kind.PAGE, 0.74, 1)
    for _ in range(5):
        seen = light.glare(scene, scenes)(0.7)
        where, levels = seen.areas["glare"], seen.pixels[..., 1]
        assert levels[where == 1].min() > 125 and levels[where == 0].max() < 100


def test_a_scene_says_whether_it_was_rendered(scenes):
    for draw in (scenes.photo, scenes.studio, scenes.caller, scenes.page, scenes.screen):
        scene = draw()
        traits = Labeller(scene)(Degraded(scene.pixels)).traits
        assert traits[TRAITS.index("screen")] == (draw == scenes.screen)
