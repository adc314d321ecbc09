"""A student starts from ResNet's function, resumes exactly, and exports what it computes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from framescore_training.corpus import groups, shards
from framescore_training.corpus.labels import Example
from framescore_training.corpus.shards import Corpora
from framescore_training.data import sources
from framescore_training.data.camera_scenes import CameraScenes
from framescore_training.evaluation.panel import Candidate
from framescore_training.export.write import to_onnx
from framescore_training.imaging.optics import Random
from framescore_training.imaging.pixels import Pixels
from framescore_training.recipe import STUDENTS
from framescore_training.sampling.view import Region, sample
from framescore_training.student import losses, prune, train
from framescore_training.student.network import Student
from framescore_training.student.scene import Shape

TINY = Shape((8, 8, 8, 8), pretrained=False)


@pytest.fixture(scope="module", autouse=True)
def small() -> Iterator[None]:
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "GROUPS_PER_SHARD", 2)
        patch.setattr(train, "CHECKPOINT_EVERY", 2)
        for name in ("BATCH", "HEAD_BATCH", "PRUNING_GROUPS"):
            patch.setattr(train, name, {"faults": 1, "rated": 1})
        yield


def build(data: Path, folder: Path, count: int) -> Corpora:
    def scenes(random: Random) -> CameraScenes:
        return CameraScenes(data, sources.Part.TRAIN, random, sources.all_rated(data))

    def rated(number: int, random: Random) -> list[Example]:
        return groups.rated(scenes(random), 2 * number, np.zeros((12, 32), np.float32))

    return {
        "faults": shards.build(folder / "faults", count, lambda _, r: groups.damaged(scenes(r))),
        "rated": shards.build(folder / "rated", count, rated),
    }


@pytest.fixture(scope="module")
def corpora(data: Path, tmp_path_factory: pytest.TempPathFactory) -> Corpora:
    return build(data, tmp_path_factory.mktemp("corpus"), 2)


def test_a_corpus_that_is_made_longer_is_the_one_made_at_once(
    data: Path, corpora: Corpora, tmp_path: Path
) -> None:
    build(data, tmp_path, 1)
    for name, (first, second) in build(data, tmp_path, 2).items():
        assert first.tobytes() != second.tobytes() == corpora[name][1].tobytes()


def test_least_squares_recovers_a_layer_up_to_the_scale_of_its_channels() -> None:
    torch.manual_seed(0)
    theirs, ours = nn.Conv2d(3, 6, 3, 2, 1), nn.Conv2d(3, 4, 3, 2, 1)
    with torch.no_grad():
        seen, unseen = torch.randn(2, 8, 3, 16, 16)
        prune.fit([(ours, seen)], theirs(seen))
        channels = torch.cat([ours(unseen), theirs(unseen)], dim=1).transpose(0, 1).flatten(1)
    likeness, match = torch.corrcoef(channels)[:4, 4:].max(dim=1)
    assert likeness.min() > 0.999 and len(match.unique()) == 4


def test_a_run_that_is_killed_resumes_to_the_same_weights(
    corpora: Corpora, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def run(folder: Path) -> torch.Tensor:
        student = train.initial(TINY, corpora, folder)
        train.train_whole(student, TINY, corpora, 4, folder)
        train.train_head(student, corpora, 3, folder)
        return nn.utils.parameters_to_vector(student.parameters())

    straight = run(tmp_path / "straight")
    with monkeypatch.context() as patch:
        three_steps = iter([losses.losses] * 3)
        patch.setattr(train, "losses", lambda *batch: next(three_steps)(*batch))
        with pytest.raises(StopIteration):
            run(tmp_path / "killed")
    assert torch.equal(run(tmp_path / "killed"), straight)
    untrained = train.initial(TINY, corpora, tmp_path / "killed")
    assert not torch.equal(nn.utils.parameters_to_vector(untrained.parameters()), straight)


@pytest.mark.parametrize("name", ["wide", "deep"])
def test_the_file_fits_and_answers_as_pytorch_does(name: str, landscape: Pixels) -> None:
    torch.manual_seed(0)
    student = Student(STUDENTS[name])
    file = to_onnx(student, "3.0.0")
    assert len(file) <= 4_000_000
    view = sample(landscape, ignore=[Region(0, 0, 0.3, 0.3)])
    ours = Candidate(file).outputs(view)
    assert [output.shape for output in ours] == [(6,), (3,), (3, 7, 7)]
    assert ours[2][:, 0, 0].max() == 0 < ours[2][:, 6, 6].min()
    for output, wanted in zip(
        ours, student(*map(torch.tensor, view.inputs().values())), strict=True
    ):
        assert output == pytest.approx(wanted[0].detach().numpy(), abs=1e-3)
