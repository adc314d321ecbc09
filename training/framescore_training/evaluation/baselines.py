"""What people use today. Both are oriented so that higher is better."""

from pathlib import Path

import cv2

from ..imaging.pixels import Pixels

# Where Debian's opencv-data puts the BRISQUE model that OpenCV fitted on the LIVE database.
BRISQUE_FOLDER = Path("/usr/share/opencv4/quality")


def laplacian(frame: Pixels) -> float:
    """Variance of the Laplacian of an RGB or RGBA frame, in 16 bits, which is OpenCV's fastest."""
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    return float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() ** 2)


class Brisque:
    """OpenCV's BRISQUE, negated."""

    def __init__(self, folder: Path = BRISQUE_FOLDER) -> None:
        files = [folder / f"brisque_{name}_live.yml" for name in ("model", "range")]
        if not all(file.is_file() for file in files):
            raise SystemExit(f"{folder} has no BRISQUE model: install opencv-data or use --brisque")
        self.metric = cv2.quality.QualityBRISQUE.create(*map(str, files))

    def __call__(self, frame: Pixels) -> float:
        return -float(self.metric.compute(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))[0])
