"""Stills are judged and saved as a viewer shows them. LittleCMS, through Pillow, stands for the viewer."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageFilter, PngImagePlugin, TiffImagePlugin

from oracle import binary, models, profiles

SIZE = (161, 121)


@pytest.fixture(scope="module")
def photo(sample):
    """With a wash of colour, so that primaries matter."""
    ramp = Image.linear_gradient("L").resize(SIZE)
    wash = Image.merge(
        "RGB", [ramp, ramp.rotate(180), ramp.transpose(Image.Transpose.ROTATE_90).resize(SIZE)]
    )
    return Image.blend(Image.open(sample).convert("RGB").resize(SIZE), wash, 0.5)


def seen(path, *flags):
    """What a model is fed of each page."""
    model = models.identity(path.with_name("echo.onnx"), [1, SIZE[1], SIZE[0], 3])
    rows = binary.score(model, path, *binary.UNIT, *flags)
    return [np.round(255 * np.reshape(row["values"], row["shape"])[0]) for row in rows]


def saved(path):
    binary.output("best", path, "-n", 1, "--out", path.with_name("best"))
    return np.asarray(Image.open(path.with_name("best") / "best-01.png"), dtype=float)


def shown(image, profile):
    return ImageCms.profileToProfile(
        image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
    )


def distance(found, image):
    return np.abs(found - np.asarray(image.convert("RGB"), dtype=float)).mean()


def with_black_ink(photo):
    return Image.merge(
        "CMYK", [*photo.convert("CMYK").split()[:3], photo.convert("L").point(lambda v: 64 - v // 4)]
    )


@pytest.mark.parametrize(
    ("name", "mode", "profile"),
    [
        ("a.tiff", "RGB", "PRO_PHOTO"),
        ("a.jpg", "RGB", "DISPLAY_P3"),
        ("a.png", "RGB", "DISPLAY_P3"),
        ("a.png", "RGBA", "DISPLAY_P3"),
        ("a.webp", "RGB", "DISPLAY_P3"),
        ("a.jpg", "CMYK", "PRESS"),
        ("a.tiff", "CMYK", "PRESS"),
        ("a.jpg", "L", "GREY_1_8"),
    ],
)
def test_a_profiled_picture_is_scored_and_saved_in_srgb(photo, tmp_path, name, mode, profile):
    path, profile = tmp_path / name, getattr(profiles, profile)
    stored = with_black_ink(photo) if mode == "CMYK" else photo.convert(mode)
    stored.save(path, icc_profile=profile, **({} if name == "a.tiff" else {"quality": 95, "lossless": True}))
    expected = shown(Image.open(path), profile)
    assert distance(np.asarray(stored.convert("RGB")), expected) > 3
    assert distance(seen(path)[0], expected) < 1
    assert distance(saved(path), expected) < 1


def test_sixteen_bit_grey_is_converted_too(photo, tmp_path):
    grey = photo.convert("L")
    Image.fromarray(np.asarray(grey, dtype=np.uint16) * 257).save(
        tmp_path / "a.png", icc_profile=profiles.GREY_1_8
    )
    assert distance(seen(tmp_path / "a.png")[0], shown(grey, profiles.GREY_1_8)) < 1


@pytest.mark.parametrize(
    ("mode", "profile"),
    [
        pytest.param("RGB", profiles.SRGB, id="sRGB"),
        pytest.param("RGB", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), id="sRGB v4"),
        pytest.param("L", profiles.GREY_AS_SRGB, id="sRGB's grey"),
        pytest.param("RGB", profiles.PRO_PHOTO[:200], id="cut short"),
        pytest.param("RGB", b"no profile at all", id="junk"),
        pytest.param("RGBA", profiles.PRESS, id="for inks"),
        pytest.param("L", profiles.PRO_PHOTO, id="for colour"),
    ],
)
def test_a_profile_that_is_srgb_or_of_no_use_changes_no_byte(photo, tmp_path, mode, profile):
    photo.convert(mode).save(tmp_path / "a.tiff", icc_profile=profile)
    assert distance(seen(tmp_path / "a.tiff")[0], photo.convert(mode)) == 0


def save_with_cicp(image, path, primaries, transfer):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([primaries, transfer, 0, 1]))
    image.save(path, pnginfo=chunks)


def test_a_pngs_code_points_name_its_primaries(photo, tmp_path):
    save_with_cicp(photo, tmp_path / "p3.png", 12, 13)
    assert distance(seen(tmp_path / "p3.png")[0], shown(photo, profiles.DISPLAY_P3)) < 1
    save_with_cicp(photo, tmp_path / "srgb.png", 1, 13)
    assert distance(seen(tmp_path / "srgb.png")[0], photo) == 0


def test_an_hdr_png_is_tone_mapped(tmp_path):
    nits = (
        10_000
        * ((p := (90 / 255) ** (1 / 78.84375)) - 0.8359375) ** 6.27739
        / (18.8515625 - 18.6875 * p) ** 6.27739
    )
    assert nits < 203 / 5, "such light is kept as it is"
    save_with_cicp(Image.new("RGB", SIZE, (90, 90, 90)), tmp_path / "pq.png", 9, 16)
    np.testing.assert_allclose(seen(tmp_path / "pq.png")[0], 255 * (nits / 203) ** (1 / 2.4), atol=1.5)


@pytest.mark.parametrize("big", [False, True], ids=["TIFF", "BigTIFF"])
def test_every_page_of_a_tiff_is_scored_but_no_thumbnail(photo, tmp_path, big):
    pages = [photo, photo.convert("L").rotate(180), photo.rotate(180)]
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tiff", new=True) as file:
        for page, kind in [(pages[0], 2), (photo.reduce(8).convert("P"), 1), (pages[1], 2), (pages[2], 2)]:
            page.save(file, "TIFF", big_tiff=big, tiffinfo={254: kind})
            file.newFrame()
    assert [distance(*pair) for pair in zip(seen(tmp_path / "a.tiff"), pages, strict=True)] == [0, 0, 0]


def test_a_gate_fails_a_tiff_for_later_pages_that_are_poor_or_missing(sample, tmp_path):
    sharp, path = Image.open(sample).convert("RGB"), tmp_path / "scan.tiff"
    sharp.save(path, save_all=True, append_images=[sharp, sharp])
    assert json.loads(binary.output("summary", path, "--min-quality", 0.5))["frames"] == 3
    path.write_bytes(path.read_bytes()[:-1000])
    assert "page 3 of 3" in binary.refusal("summary", path, "--min-quality", 0.5)
    sharp.save(path, save_all=True, append_images=[sharp.filter(ImageFilter.GaussianBlur(6))] * 2)
    assert not json.loads(binary.run("summary", path, "--min-quality", 0.5).stdout)["passed"]
