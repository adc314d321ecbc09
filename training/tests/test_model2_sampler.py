"""The sampler's twin follows the core's sampling rules."""

import numpy as np
import pytest

from framescore_training.imaging.pixels import luma
from framescore_training.model2.sampler import choose_cells, sample
from framescore_training.sampling.thumbnail import taps


def test_a_448_pixel_frame_is_averaged_in_blocks_of_four() -> None:
    frame = np.random.default_rng(0).integers(256, size=(448, 448, 3), dtype=np.uint8)
    means = frame.reshape(224, 2, 224, 2, 3).mean(axis=(1, 3))
    assert np.array_equal(sample(frame).thumbnail, np.floor(means + 0.5).transpose(2, 0, 1))


@pytest.mark.parametrize("length", [1, 223, 447, 448, 449, 1080, 16384])
def test_taps_lie_near_the_centre_of_their_thumbnail_pixel(length: int) -> None:
    centres = (np.arange(224) + 0.5) * length / 224
    for positions in taps(length):
        assert positions.min() >= 0 and positions.max() < length
        assert np.abs(positions + 0.5 - centres).max() <= 2.5


def test_a_4k_frame_gives_the_pixel_under_each_centre() -> None:
    frame = np.random.default_rng(3).integers(256, size=(2160, 3840, 3), dtype=np.uint8)
    rows, columns = (((np.arange(224) + 0.5) * side / 224).astype(int) for side in (2160, 3840))
    assert np.array_equal(sample(frame).thumbnail, frame[rows][:, columns].transpose(2, 0, 1))


def test_luma_is_bt709() -> None:
    colours = np.random.default_rng(1).integers(256, size=(1000, 3), dtype=np.uint8)
    assert np.abs(luma(colours) - colours @ [0.2126, 0.7152, 0.0722]).max() < 1


def test_a_flat_frame_takes_every_other_cell_in_raster_order() -> None:
    cells = choose_cells(np.zeros((28, 28), np.int64))
    assert cells == [(x, 0) for x in range(0, 28, 2)] + [(0, 2), (2, 2)]


def test_the_first_patch_goes_to_the_only_detail() -> None:
    frame = np.full((2400, 1080, 3), 255, np.uint8)
    frame[1800:1900, 700:800] = np.random.default_rng(2).integers(256, size=(100, 100, 1))
    assert sample(frame).patches[0].std() > 40


def test_a_tiny_frame_is_mirrored_to_fill_its_patches() -> None:
    frame = np.repeat(np.array([[[10], [20], [30]]], np.uint8), 3, axis=2)
    assert sample(frame).patches[0, 0, 63, :8].tolist() == [10, 20, 30, 30, 20, 10, 10, 20]
