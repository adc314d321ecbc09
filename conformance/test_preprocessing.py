"""The tensor that a model is fed is the one that its training pipeline made."""

import numpy as np
import pytest
from PIL import Image

from oracle import binary, models, pipelines

ORACLES = {"antialias": pipelines.pillow, "bicubic": pipelines.pillow_bicubic, "bilinear": pipelines.opencv}


@pytest.fixture(scope="module")
def pictures(data, tmp_path_factory):
    """Every 12th photo and every 20th screenshot, decoded once so that only preprocessing is compared."""
    folder = tmp_path_factory.mktemp("pictures")
    paths = sorted(data.glob("photos/*.webp"))[::12] + sorted(data.glob("screens/*.webp"))[::20]
    assert len(paths) >= 20
    decoded = {folder / f"{path.stem}.bmp": Image.open(path).convert("RGB") for path in paths}
    for path, image in decoded.items():
        image.save(path)
    return {path: np.asarray(image) for path, image in decoded.items()}


@pytest.fixture(scope="module")
def nv12_frames(pictures):
    """For every other picture, since each takes a process: how to read its frame, and what it shows."""
    frames = []
    for path, rgb in list(pictures.items())[::2]:
        frame, shown = pipelines.through_nv12(rgb)
        frame.tofile(path.with_suffix(".nv12"))
        size = f"{shown.shape[1]}x{shown.shape[0]}"
        frames.append(
            ([path.with_suffix(".nv12"), "--raw", "nv12", "--size", size, "--matrix", "bt601"], shown)
        )
    return frames


def tensors(folder, inputs, resize, fit, gray):
    """Each input's tensor as height, width and channels, on the 0 to 255 scale."""
    width, height = pipelines.SIZES[fit]
    model = models.identity(folder / "identity.onnx", [1, 1 if gray else 3, height, width])
    rows = binary.score(model, *inputs, *binary.UNIT, "--resize", resize, "--fit", fit, *pipelines.FLAGS[fit])
    return [255 * np.reshape(row["values"], row["shape"])[0].transpose(1, 2, 0).squeeze() for row in rows]


def differences(found, expected):
    return np.array([np.abs(a - b).mean() for a, b in zip(found, expected, strict=True)])


@pytest.mark.parametrize("gray", [False, True], ids=["colour", "grey"])
@pytest.mark.parametrize("fit", pipelines.SIZES)
@pytest.mark.parametrize("resize", ORACLES)
@pytest.mark.parametrize("source", ["rgb", "nv12"])
def test_every_picture_is_within_a_mean_of_one_level(
    pictures, nv12_frames, tmp_path, source, resize, fit, gray
):
    if source == "rgb":
        found, shown = tensors(tmp_path, pictures, resize, fit, gray), pictures.values()
    else:
        found = [tensors(tmp_path, raw, resize, fit, gray)[0] for raw, _ in nv12_frames]
        shown = [rgb for _, rgb in nv12_frames]
    levels = differences(found, [ORACLES[resize](rgb, fit, gray) for rgb in shown])
    print(f"{len(levels)} pictures: mean {levels.mean():.2f}, worst {levels.max():.2f} levels")
    assert levels.max() < 1, levels
    assert levels.mean() < 0.5, levels


@pytest.mark.parametrize("fit", pipelines.SIZES)
def test_bicubic_enlarges_as_pillow_does(pictures, tmp_path, fit):
    small = {tmp_path / path.name: rgb[100:190, 100:230] for path, rgb in pictures.items()}
    for path, rgb in small.items():
        Image.fromarray(rgb).save(path)
    found = tensors(tmp_path, small, "bicubic", fit, False)
    levels = differences(found, [pipelines.pillow_bicubic(rgb, fit, False) for rgb in small.values()])
    print(f"{len(levels)} pictures: mean {levels.mean():.2f}, worst {levels.max():.2f} levels")
    assert levels.max() < 0.5, levels


@pytest.mark.parametrize("size", [(900, 700), (90, 70)], ids=["shrunk", "enlarged"])
def test_bicubic_resizes_deep_grey_as_pillow_does(sample, tmp_path, size):
    deep = Image.fromarray(np.asarray(Image.open(sample).convert("L").resize(size), dtype=np.uint16) * 257)
    deep.save(tmp_path / "deep.png")
    expected = np.asarray(deep.resize(pipelines.SIZES["stretch"], Image.Resampling.BICUBIC)) / 257
    assert (
        differences(tensors(tmp_path, [tmp_path / "deep.png"], "bicubic", "stretch", True), [expected]) < 0.1
    )


@pytest.mark.parametrize("resize", ["antialias", "bicubic"])
@pytest.mark.parametrize("size", [(300, 20_000), (20_000, 300)], ids=["scroll", "panorama"])
def test_a_very_long_picture_is_resized_as_pillow_does(sample, tmp_path, size, resize):
    long = Image.open(sample).convert("RGB").resize(size)
    long.save(tmp_path / "long.bmp")
    found = tensors(tmp_path, [tmp_path / "long.bmp"], resize, "stretch", False)
    assert differences(found, [ORACLES[resize](np.asarray(long), "stretch", False)]) < 0.5


def test_the_other_filter_is_not_within_one_level(pictures, tmp_path):
    found = tensors(tmp_path, pictures, "bilinear", "stretch", False)
    levels = differences(found, [pipelines.pillow(rgb, "stretch", False) for rgb in pictures.values()])
    print(f"bilinear against Pillow: mean {levels.mean():.2f}, worst {levels.max():.2f} levels")
    assert levels.mean() > 1


def test_normalisation_is_torchvisions_in_either_layout_and_channel_order(sample, tmp_path):
    from torchvision.transforms import functional

    mean, std = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    image = Image.open(sample).convert("RGB").resize((40, 24))
    image.save(tmp_path / "fitted.png")
    rgb = functional.normalize(functional.to_tensor(image), mean, std).numpy()
    flags = ["--mean", ",".join(map(str, mean)), "--std", ",".join(map(str, std))]
    for channels, expected in [("rgb", rgb), ("bgr", rgb[::-1].transpose(1, 2, 0))]:
        model = models.identity(tmp_path / "identity.onnx", [1, *expected.shape])
        [row] = binary.score(model, tmp_path / "fitted.png", *flags, "--channels", channels)
        np.testing.assert_allclose(row["values"], expected.ravel(), atol=1e-5)
