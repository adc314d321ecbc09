"""What the camera is pointed at: real photos of print, of handwriting and of faces."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Box = tuple[float, float, float, float]

SHORT_SIDE = 1080
# How a camera frames each printed page, so that it fills the picture and its lines are level: the middle
# and the width, in fractions of the photo, and the turn in degrees. doc18 is left out, as it is doc5 with
# more stains.
PRINTED = {
    "doc1": (0.51, 0.50, 0.59, 7.0),
    "doc2": (0.47, 0.53, 0.61, 12.0),
    "doc3": (0.48, 0.50, 0.65, -4.5),
    "doc4": (0.51, 0.48, 0.75, -5.2),
    "doc5": (0.54, 0.50, 0.73, 18.5),
    "doc6": (0.52, 0.51, 0.64, 0.5),
    "doc7": (0.52, 0.57, 0.79, 0.0),
    "doc8": (0.58, 0.48, 0.62, -29.8),
    "doc9": (0.50, 0.49, 0.63, 5.5),
    "doc10": (0.52, 0.47, 0.62, -19.2),
    "doc11": (0.49, 0.51, 0.65, 153.0),
    "doc12": (0.49, 0.55, 0.64, 7.0),
    "doc13": (0.50, 0.52, 0.65, 6.5),
    "doc14": (0.48, 0.51, 0.70, 9.8),
    "doc15": (0.48, 0.54, 0.60, -10.0),
    "doc16": (0.54, 0.48, 0.58, -36.8),
}
FACES: dict[str, Box] = {
    "gb82__baby-lossless": (0.15, 0.48, 0.42, 0.46),
    "gb82__girl-lossless": (0.52, 0.15, 0.28, 0.34),
    "kodak__4": (0.22, 0.33, 0.58, 0.46),
    "kodak__15": (0.42, 0.12, 0.44, 0.72),
}


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str
    path: Path
    held_out: bool
    box: Box | None = None

    def pixels(self) -> Pixels:
        """Blue, green and red. A page is 1080 pixels on its short side, and a face as it was found."""
        picture = np.asarray(cv2.imread(str(self.path)))
        if self.kind == "face":
            return picture
        if self.kind == "print":
            picture = _framed(picture, *PRINTED[self.name])
        scale = SHORT_SIDE / min(picture.shape[:2])
        size = [2 * round(side * scale / 2) for side in picture.shape[1::-1]]
        way = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(picture, size, interpolation=way))


def _framed(photo: Pixels, x: float, y: float, share: float, degrees: float) -> Pixels:
    middle, third = (x * photo.shape[1], y * photo.shape[0]), round(share * photo.shape[1] / 3)
    turn = cv2.getRotationMatrix2D(middle, degrees, 1)
    turn[:, 2] += (1.5 * third - middle[0], 2 * third - middle[1])
    size = (3 * third, 4 * third)
    return np.asarray(cv2.warpAffine(photo, turn, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE))


def subjects(data: Path, printed: Path) -> list[Subject]:
    """Every other page is held out: no limit was chosen on it."""
    pages = enumerate(sorted((data / "pages").glob("*.jpg")))
    return [
        *(Subject(name, "print", printed / f"{name}.jpg", at % 2 == 1) for at, name in enumerate(PRINTED)),
        *(Subject(f"page-{path.stem}", "handwriting", path, at % 2 == 1) for at, path in pages),
        *(Subject(name, "face", data / "photos" / f"{name}.webp", False, box) for name, box in FACES.items()),
    ]
