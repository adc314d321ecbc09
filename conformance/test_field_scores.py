"""Kinds of frame that quality models get wrong, made from real pictures and scored by the binary.

Each test states what a user may rely on. The model card has the aims, and says which are missed.
"""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from oracle import binary, damage

NAMED = 0.5  # a defect above this is reported as present
POOR = 0.4
GREEN = np.array([0, 135, 0], np.uint8)  # zeroed YUV
X264 = "-c:v libx264 -preset veryfast -threads 1 -pix_fmt yuv420p"


def columns(output):
    """Each number of the rows as an array, by its name. A grid of tiles is `soft_tiles` and so on."""
    rows = []
    for row in map(json.loads, output.splitlines()):
        tiles = row["tiles"]
        grids = {f"{name}_tiles": np.reshape(tiles[name], (tiles["rows"], -1)) for name in row["areas"]}
        rows.append({"quality": row["quality"], **row["defects"], **row["areas"], **grids})
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def score_files(*arguments):
    return columns(binary.output("score", "--format=jsonl", "--tiles", *arguments))


def score(frames, *flags):
    with tempfile.TemporaryDirectory() as folder:
        for index, frame in enumerate(frames):
            Image.fromarray(frame).save(Path(folder) / f"{index}.bmp")
        return score_files(folder, *flags)


def assert_mostly(holds, share, *figures):
    assert np.mean(holds) >= share, f"{np.sum(holds)} of {np.size(holds)}: {np.round(figures, 2).tolist()}"


@pytest.fixture(scope="module")
def photos(data):
    return [damage.load(path) for path in sorted(data.glob("photos/kodak__*"))]


@pytest.fixture(scope="module")
def pages(data):
    """As a camera's preview gives them. All but one, which is nearly bare, are filled with writing."""
    paths = [path for path in sorted(data.glob("pages/*")) if path.name != "08.jpg"]
    frames = map(damage.load, paths)
    return [damage.with_short_side(frame, min(1080, *frame.shape[:2])) for frame in frames]


@pytest.mark.parametrize("overlay", ["date", "logo", "subtitles", "clock"])
def test_a_blurred_photo_stays_blurred_under_something_sharp(photos, overlay):
    blurred = [damage.blurred(photo, 3) for photo in photos]
    before, after = score(blurred), score(damage.overlaid(frame, overlay) for frame in blurred)
    rise = after["quality"] - before["quality"]
    assert_mostly(rise <= 0.08, 0.9, rise)
    assert_mostly(after["blur"] > NAMED, 1, after["blur"])


def test_blur_is_named_under_grain(photos):
    blur = score(damage.grainy(damage.blurred(photo, 3), 6) for photo in photos)["blur"]
    assert_mostly(blur > NAMED, 0.9, blur)


def test_a_shaken_page_is_named_under_grain(pages):
    blur = score(damage.grainy(damage.shaken(page, 15, 40 * i), 2) for i, page in enumerate(pages))["blur"]
    assert_mostly(blur > NAMED, 0.75, blur)


@pytest.mark.parametrize("grain", [0, 3])
def test_real_shake_and_defocus_are_named_and_their_sharp_twins_are_not(data, grain):
    sharp, shaken, defocused = (
        score(damage.grainy(damage.load(path), grain) for path in sorted(data.glob(f"blur/*_{kind}.jpg")))
        for kind in "SMF"
    )
    assert_mostly(sharp["blur"] < NAMED, 1, sharp["blur"])
    assert_mostly(defocused["blur"] > NAMED, 1, defocused["blur"])
    # One shake leaves a sharp ghost, and the model card lists that kind as missed. It still costs quality.
    assert_mostly(shaken["blur"] > NAMED, 2 / 3, shaken["blur"])
    for faulty in (shaken, defocused):
        assert_mostly(faulty["quality"] < sharp["quality"] - 0.1, 1, faulty["quality"], sharp["quality"])


def test_a_clean_photo_beats_itself_under_real_high_iso_grain(data, photos):
    with (data / "camera/sources.csv").open() as table:
        names = [row["file"] for row in csv.DictReader(table) if int(row["iso"] or 0) >= 400]
    grains = [damage.grain_of(damage.load(data / "camera" / name)) for name in names]
    grainy = score(damage.under(photo, grains[i % len(grains)]) for i, photo in enumerate(photos))
    cost = score(photos)["quality"] - grainy["quality"]
    assert_mostly(cost > 0, 0.7, cost)


def test_television_snow_is_noise_and_poor_throughout(tmp_path):
    snow = np.random.default_rng(3).integers(256, size=(50, 240, 320, 1), dtype=np.uint8).repeat(3, axis=3)
    coded = f"-vf scale=640:480 {X264} -crf 30"
    damage.ffmpeg(damage.raw_input(snow[0]), coded, tmp_path / "snow.mp4", given=snow.tobytes())
    said = score_files(tmp_path / "snow.mp4")
    assert_mostly((said["noise"] > NAMED) & (said["quality"] < POOR), 1, said["noise"], said["quality"])
    assert_mostly(said["noise"] > said["compression"], 0.9, said["noise"], said["compression"])


@pytest.mark.parametrize(("side", "mean", "worst"), [(1080, 0.03, 0.08), (720, 0.06, 0.12)])
def test_a_large_photo_scores_like_its_smaller_copy(data, side, mean, worst):
    paths = [
        path for path in sorted(data.glob("camera/*.jpg")) if 4e6 <= np.prod(Image.open(path).size) <= 16e6
    ]
    paths = paths[::2]
    copies = score(damage.with_short_side(damage.load(path), side) for path in paths)
    gaps = np.abs(score_files(*paths)["quality"] - copies["quality"])
    assert len(gaps) >= 8 and gaps.mean() <= mean and gaps.max() <= worst, gaps.round(2)


def test_on_a_display_a_bitrate_ladder_of_text_is_in_the_order_of_legibility(tmp_path):
    screen, rungs = damage.text_screen(), [tmp_path / f"{side}.mp4" for side in (240, 480, 1080)]
    for rung in rungs:
        coded = f"-vf loop=24:1,scale=-2:{rung.stem} {X264} -b:v 1500k"
        damage.ffmpeg(damage.raw_input(screen), coded, rung, given=screen.tobytes())
    low, middle, high = (
        score_files(rung, "--display=1920x1080", "--score-fps=2")["quality"][-1] for rung in rungs
    )
    assert low + 0.05 < middle < high - 0.05 and low < POOR, (low, middle, high)


def test_a_burnt_out_spot_on_a_page_is_glare_has_its_place_and_costs_quality(pages):
    # Each is centred on a tile.
    spots = [(2 + i % 3, 2 + i // 3) for i in range(len(pages))]
    masks = (
        damage.ellipse(page, ((x + 0.5) / 7, (y + 0.5) / 7), (0.14, 0.11), 0.6)
        for page, (x, y) in zip(pages, spots, strict=True)
    )
    clean = score(pages)
    burnt = score(damage.mixed(page, np.uint8(255), mask) for page, mask in zip(pages, masks, strict=True))
    cost = clean["quality"] - burnt["quality"]
    assert_mostly(
        (burnt["glare"] > 0.025) & (burnt["glare"] < 0.2) & (cost >= 0.1), 0.85, burnt["glare"], cost
    )
    at_spot = np.array([grid[y, x] for grid, (x, y) in zip(burnt["glare_tiles"], spots, strict=True)])
    in_corners = burnt["glare_tiles"][:, ::6, ::6].max(axis=(1, 2))
    assert_mostly((at_spot > 0.5) & (in_corners < 0.2), 0.85, at_spot, in_corners)


def test_a_page_with_a_blurred_lower_half_is_about_half_soft(pages):
    said = score(damage.with_lower_part(page, 0.5, damage.blurred(page, 6)) for page in pages)
    cost = score(pages)["quality"] - said["quality"]
    assert_mostly((np.abs(said["soft"] - 0.5) <= 0.2) & (cost >= 0.1), 0.85, said["soft"], cost)
    upper, lower = (said["soft_tiles"][:, rows].mean(axis=(1, 2)) for rows in (slice(3), slice(4, 7)))
    assert_mostly(lower > upper + 0.4, 0.85, upper, lower)


def test_clean_screens_and_pages_have_no_glare_and_are_not_broken(data, pages):
    screens, pages = score_files(*sorted(data.glob("screens/*.webp"))[::4]), score(pages)
    worst = np.hstack([np.maximum(said["glare"], said["broken"]) for said in (screens, pages)])
    assert_mostly(worst < 0.02, 0.95, worst)


@pytest.mark.parametrize("filling", ["green", "one row"])
def test_a_frame_whose_lower_part_was_lost_is_broken(photos, filling):
    def lost(photo):
        return damage.with_lower_part(photo, 0.6, GREEN if filling == "green" else photo[len(photo) * 2 // 5])

    said = score(map(lost, photos))
    cost = score(photos)["quality"] - said["quality"]
    assert_mostly((np.abs(said["broken"] - 0.6) <= 0.2) & (cost >= 0.1), 0.85, said["broken"], cost)


def test_a_green_frame_is_not_chosen_as_best(photos, tmp_path):
    Image.fromarray(damage.with_lower_part(photos[0], 0.6, GREEN)).save(tmp_path / "green.bmp")
    Image.fromarray(photos[0]).save(tmp_path / "whole.bmp")
    row = binary.output("best", tmp_path, "-n1", "--format=jsonl", "--out", tmp_path / ".best")
    assert json.loads(row)["source"].endswith("whole.bmp")


@pytest.mark.parametrize("name", ["bee", "book", "bottle"])
def test_intact_video_from_a_fast_encoder_is_not_broken(data, name, tmp_path):
    (clip,) = data.glob(f"clips/*{name}*")
    damage.ffmpeg("-i", clip, "-t 2 -an", X264.replace("veryfast", "ultrafast"), tmp_path / "fast.mp4")
    broken = score_files(tmp_path / "fast.mp4", "--score-fps=10")["broken"]
    assert len(broken) >= 15 and np.median(broken) < 0.02, broken.round(2)


def test_video_that_lost_slices_is_below_the_clean_clip(data, tmp_path):
    # A pan, so that what the decoder conceals a loss with does not fit.
    pan = "-vf loop=39:1,scale=1152:768,crop=640:480:12*n:6*n -x264-params slices=10:bframes=0"
    clean, lossy = tmp_path / "clean.h264", tmp_path / "lossy.h264"
    damage.ffmpeg("-i", data / "photos/kodak__8.webp", pan, X264, "-crf 22", clean)
    lossy.write_bytes(damage.without_slices(clean.read_bytes(), 0.15))
    # The damage builds up over the first frames. The binary reports it, and scores the frames all the same.
    whole = score_files(clean)
    said = columns(binary.run("score", "--format=jsonl", "--tiles", lossy).stdout)
    # Such losses seldom show as `broken`: see the model card.
    cost = (whole["quality"] - said["quality"])[15:]
    assert_mostly(cost >= 0.05, 1, cost)
    assert whole["broken"].max() < 0.02


def test_a_sharp_face_before_a_blurred_room_beats_the_reverse(data):
    faces = [damage.load(data / f"photos/{name}.webp") for name in ("kodak__4", "kodak__15")]
    faces = [faces[0][130:642], faces[1][:, 220:732]]
    rooms = [damage.load(data / f"photos/kodak__{number}.webp")[:512, :768] for number in (1, 8, 24)]
    head = damage.ellipse(rooms[0], (0.5, 0.55), (0.22, 0.42), 0.05)
    scenes = [(room, np.pad(face, ((0, 0), (128, 128), (0, 0)))) for room in rooms for face in faces]
    focused = score(damage.mixed(damage.blurred(room, 4), face, head) for room, face in scenes)["quality"]
    missed = score(damage.mixed(room, damage.blurred(face, 4), head) for room, face in scenes)["quality"]
    assert_mostly(focused > missed, 1, focused, missed)


def test_a_frame_scores_alike_upright_and_turned(data):
    clip = (data / "clips/assets-for-api-docs__bee.mp4", "--score-fps=2")
    gaps = np.abs(score_files(*clip)["quality"] - score_files(*clip, "--rotate=270")["quality"])
    assert gaps.mean() <= 0.04 and gaps.max() <= 0.08, gaps.round(2)


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"])
def test_an_overcast_sky_in_hdr_is_not_overexposed(photos, transfer, tmp_path):
    # A phone puts such a sky at 80 to 92% of the HLG signal, well above paper white.
    clouds = damage.blurred(damage.grainy(np.full((512, 768, 1), 128, np.uint8), 120), 25).astype(np.float32)
    sky = damage.levels(204 + 30 * (clouds - clouds.min()) / np.ptp(clouds))[..., None].repeat(3, axis=2)
    grounds = [photo for photo in photos if photo.shape == sky.shape][::3]
    frames = np.array([damage.with_lower_part(sky, 0.55, damage.levels(0.75 * ground)) for ground in grounds])
    hlg = "tin=arib-std-b67:pin=bt2020:min=gbr:rin=full"
    hdr = (
        f"-vf format=gbrp,zscale={hlg}:t={transfer}:p=bt2020:m=bt2020nc:r=limited:npl=1000,format=yuv420p10le"
    )
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc -color_range tv -c:v ffv1"
    damage.ffmpeg(damage.raw_input(sky), hdr, tags, tmp_path / "hdr.mkv", given=frames.tobytes())
    linear = "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709"
    hable = f"{linear},tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv"
    damage.ffmpeg("-i", tmp_path / "hdr.mkv", f"-vf {hable},format=yuv420p -c:v ffv1", tmp_path / "sdr.mkv")
    ours, ffmpegs = (score_files(tmp_path / name)["overexposure"] for name in ("hdr.mkv", "sdr.mkv"))
    assert_mostly(ours < NAMED, 1, ours)
    assert ours.mean() <= ffmpegs.mean() + 0.1, (ours, ffmpegs)
