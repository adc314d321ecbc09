"""The default model on real photos, as RGB and as ffmpeg converts them to YUV."""

import json
import subprocess

import numpy as np
from PIL import Image

from framescore_training.data.sources import Part, photo_part
from oracle import binary

SIZE = (512, 512)
RAW = ("--size", "512x512", "--format", "jsonl")


def scores(path, pixel_format):
    rows = map(json.loads, binary.output("score", path, "--raw", pixel_format, *RAW).splitlines())
    return np.array([[row["quality"], *row["defects"].values()] for row in rows])


def test_a_photo_has_the_same_scores_in_rgb_and_in_nv12(data, tmp_path):
    paths = sorted(data.glob("photos/*.webp"))
    photos = [Image.open(path).convert("RGB") for path in paths]
    rgb, nv12 = tmp_path / "photos.rgb", tmp_path / "photos.nv12"
    rgb.write_bytes(b"".join(photo.crop((0, 0, *SIZE)).tobytes() for photo in photos))
    convert = "-vf scale=out_color_matrix=bt709:out_range=tv -pix_fmt nv12 -f rawvideo"
    source = "ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 512x512 -i"
    subprocess.run([*source.split(), rgb, *convert.split(), nv12], check=True)

    gaps = np.abs(scores(nv12, "nv12") - scores(rgb, "rgb"))
    unseen = gaps[[photo_part(path) is Part.TEST for path in paths]]
    print(f"{len(unseen)} photos held out of training: quality differs by at most {unseen[:, 0].max():.3f}")
    print(f"a defect differs by at most {unseen[:, 1:].max():.3f}")
    print(f"every score is within 0.03 on {np.sum(unseen.max(axis=1) <= 0.03)}")
    assert len(gaps) == len(photos) >= 100
    assert np.mean(gaps.max(axis=1) <= 0.03) >= 0.97 and gaps.max() <= 0.06
