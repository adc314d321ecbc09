"""The core's sampler and its twin here give the same bytes, on real frames."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from framescore_training.export.runtime import DEFAULT_MODEL, session
from framescore_training.imaging.pixels import Pixels
from framescore_training.sampling.view import Region, sample

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("FRAMESCORE", ""))
DATA = ROOT.parent / "shared/data"
AREAS = ("soft", "glare", "broken")

pytestmark = pytest.mark.skipif(
    not BINARY.is_file(), reason="needs FRAMESCORE to name the framescore binary"
)

CLOCK = Region(0.0, 0.0, 0.3, 0.06)
SELF_VIEW = Region(0.61, 0.4, 0.39, 0.43)
# Each has bars (rows, columns), a display, ignored parts and quarter turns of the buffer.
Setting = tuple[tuple[int, int], tuple[int, int] | None, list[Region], int]
SETTINGS: dict[str, Setting] = {
    "plain": ((0, 0), None, [], 0),
    "letterboxed": ((131, 0), None, [], 1),
    "boxed-on-a-display": ((90, 150), (1920, 1080), [], 2),
    "ignored-on-a-small-display": ((0, 0), (320, 200), [CLOCK, SELF_VIEW], 3),
    "ignored-clock-in-a-bar": ((260, 0), None, [CLOCK, SELF_VIEW], 0),
}


def framescore(frame: Pixels, *arguments: object) -> bytes:
    raw = ["--raw", "rgb", "--size", f"{frame.shape[1]}x{frame.shape[0]}"]
    command = [str(BINARY), *map(str, arguments), *raw]
    return subprocess.run(command, input=frame.tobytes(), stdout=subprocess.PIPE, check=True).stdout


def assert_sampled_alike(picture: Pixels, setting: Setting, folder: Path) -> None:
    (rows, columns), display, ignore, turns = setting
    frame = np.pad(picture, ((rows, rows), (columns, columns), (0, 0)))
    if CLOCK in ignore:
        frame[2 : len(frame) // 20, 2 : frame.shape[1] // 4] = 255
    # The core holds fractions in 32 bits.
    view = sample(frame, display, [Region(*np.array(r, np.float32).tolist()) for r in ignore])

    flags = [f"--rotate={90 * turns}", *(f"--ignore={','.join(map(str, r))}" for r in ignore)]
    flags += [f"--display={display[0]}x{display[1]}"] if display else []
    stored = np.rot90(frame, turns)
    framescore(stored, "inspect", "--image", "-", "--save", folder / "view.png", *flags)
    seen = np.asarray(Image.open(folder / "view.png"))
    assert np.array_equal(seen[:, :224].transpose(2, 0, 1), view.thumbnail)
    patches = seen[:, 224:, 0].reshape(7, 32, 7, 32).swapaxes(1, 2).reshape(49, 32, 32)
    assert np.array_equal(patches, view.patches)

    # The picture does not show the coverage, but the model's answers depend on it.
    row = json.loads(framescore(stored, "score", "-", "--format=jsonl", "--tiles", *flags))
    scores, areas, tiles = session(DEFAULT_MODEL.read_bytes()).run(None, view.inputs())
    found = [*row["defects"].values(), *(row["areas"][name] for name in AREAS)]
    assert found == pytest.approx([*scores[0, 1:6], *areas[0]], abs=1e-4)
    assert row["quality"] == pytest.approx(0 if "blank" in row["flags"] else scores[0, 0], abs=1e-4)
    # On a fine grid, bars add nothing and each of the model's tiles lies where it was taken from.
    fine = (np.arange(7 * 200) + 0.5) / (7 * 200)
    x, y, width, height = view.picture
    down, across = (
        (np.floor(7 * (fine - start) / length)[:, None] == np.arange(7)).reshape(7, -1, 7).mean(1)
        for start, length in ((y, height), (x, width))
    )
    placed = np.reshape([row["tiles"][name] for name in AREAS], (3, 7, 7))
    assert np.abs(placed - down @ tiles[0] @ across.T).max() < 0.015


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    "name",
    [
        "photos/kodak__19.webp",
        "pages/04.jpg",
        "blur/180_HONOR-10_S.jpg",  # scaled to its viewing size
        "camera/14.jpg",  # large enough for a sparse thumbnail
    ],
)
def test_a_real_frame(name: str, setting: str, tmp_path: Path) -> None:
    if not (DATA / name).is_file():
        pytest.skip(f"the real pictures are not part of the repository, and {DATA} is absent")
    picture = np.asarray(Image.open(DATA / name).convert("RGB"))
    assert_sampled_alike(picture, SETTINGS[setting], tmp_path)


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_sample_frame(landscape: Pixels, setting: str, tmp_path: Path) -> None:
    assert_sampled_alike(landscape, SETTINGS[setting], tmp_path)


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (31, 33), (449, 447), (4000, 9)])
@pytest.mark.parametrize("display", [None, (64, 64), (3840, 2160)])
def test_an_odd_size(
    size: tuple[int, int], display: tuple[int, int] | None, tmp_path: Path
) -> None:
    static = np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)
    assert_sampled_alike(static, ((0, 0), display, [], size[0] % 4), tmp_path)
