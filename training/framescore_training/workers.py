"""Makes arrays in several processes, and keeps each as a file so that a run can resume."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from .files import cached, start_logging

Job = Callable[[], NDArray[Any]]


def precision() -> torch.dtype:
    """bfloat16 is several times faster on a processor that has it, and far slower on others."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def _on_one_thread() -> None:
    start_logging()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)


def _make(path: Path, job: Job) -> None:
    cached(path, job)


def arrays(jobs: Mapping[Path, Job], workers: int) -> list[NDArray[Any]]:
    """Each job's result, mapped from its file. Only those without a file are run."""
    missing = {path: job for path, job in jobs.items() if not path.exists()}
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(workers, get_context("spawn"), _on_one_thread) as pool:
        list(pool.map(_make, missing, missing.values()))
    return [np.load(path, mmap_mode="r") for path in jobs]
