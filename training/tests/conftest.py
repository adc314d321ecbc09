"""A small data folder made from the sample landscape, so that no test needs a download."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from framescore_training.data import sources
from framescore_training.data.sources import Photo
from framescore_training.imaging import optics
from framescore_training.imaging.pixels import Pixels

SAMPLES = Path(__file__).resolve().parents[2] / "samples"


@pytest.fixture(scope="session")
def landscape() -> Pixels:
    return sources.load(SAMPLES / "sharp.png")


@pytest.fixture(scope="session")
def data(landscape: Pixels, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("data")

    def save(name: str, frame: Pixels) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(frame).save(folder / name, quality=95, method=0)

    for index in range(12):
        save(f"rated/{index}.jpg", optics.gaussian(landscape, 0.3 + index / 4))
    ratings = "".join(f"{index}.jpg,{80 - 5 * index}\n" for index in range(12))
    (folder / "rated/scores.csv").write_text("file,mos\n" + ratings)
    for index in range(3):
        for name in (
            "photos/{}.webp",
            "screens/app__{}.webp",
            "handwriting/a/{}.jpg",
            "labels/partial/{}.png",
        ):
            save(name.format(index), np.roll(landscape, 50 * index, axis=1))
        save(f"camera/{index}.jpg", landscape)
    cameras = "file,iso,path\n0.jpg,,Canon A\n1.jpg,800,Canon B\n2.jpg,100,Nikon C\n"
    (folder / "camera/sources.csv").write_text(cameras)
    return folder


@pytest.fixture(scope="session")
def photos(data: Path) -> list[Photo]:
    return sources.all_rated(data) + [Photo(path, 0.75) for path in sorted(data.glob("photos/*"))]
