"""Checks of the `framescore` binary against Pillow, OpenCV, PyTorch and the docs.

    cargo build --release && pytest conformance

FRAMESCORE names another binary. `-rP` prints the figures that bench/README.md quotes.
"""

import os
from pathlib import Path

import pytest

from oracle.binary import BINARY, ROOT

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Several threads make these small models no faster, and spin while they wait.
os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session", autouse=True)
def binary_exists() -> None:
    if not BINARY.is_file():
        pytest.exit(f"{BINARY} is missing; run `cargo build --release`, or set FRAMESCORE", returncode=1)


@pytest.fixture(scope="session")
def data() -> Path:
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip(f"the real pictures are not part of the repository, and {folder} is absent")
    return folder


@pytest.fixture(scope="session")
def sample() -> Path:
    return ROOT / "samples/sharp.png"
