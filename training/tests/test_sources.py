"""Data is gathered as the manifest says, and pictures of one scene never land in two parts."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from framescore_training.data import sources
from framescore_training.data.gather import DataSet, gather, manifest
from framescore_training.data.scenes import Scenes
from framescore_training.data.sources import Part, Photo


def test_a_set_is_taken_from_its_commit_and_not_from_the_newest(tmp_path, monkeypatch):
    origin = tmp_path / "owner/name"
    (origin / "pictures/cats").mkdir(parents=True)

    def git(*arguments):
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return subprocess.check_output(["git", "-C", origin, *who, *arguments], text=True).strip()

    git("init", "-q")
    commits = []
    for content in ("old", "new"):
        for name in ("pictures/cats/a.jpg", "pictures/cats/a.txt"):
            (origin / name).write_text(content)
        git("add", ".")
        git("commit", "-qm", content)
        commits.append(git("rev-parse", "HEAD"))
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/")

    wanted = DataSet("pets", "training", "MIT", "", "owner/name", commits[0], r"pictures/.*\.jpg")
    gather([wanted], tmp_path / "data", tmp_path / "clones")
    files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert files == [tmp_path / "data/pets/cats/a.jpg"]
    assert files[0].read_text() == "old"


def test_a_selection_that_is_missing_is_named_before_anything_is_fetched(tmp_path):
    with pytest.raises(SystemExit, match="lacks rated, photos"):
        gather(manifest(), tmp_path / "data", tmp_path / "clones")
    assert not (tmp_path / "clones").exists()


def test_training_reads_no_set_that_is_for_checking(data, monkeypatch):
    patterns, glob = [], Path.glob
    monkeypatch.setattr(Path, "glob", lambda path, text: patterns.append(text) or glob(path, text))
    sources.snapshots(data, Part.TRAIN)
    sources.photos(data, Part.TRAIN)
    Scenes(data, sources.all_rated(data), np.random.default_rng(0))
    allowed = {each.name.split("/")[0] for each in manifest() if each.use == "training"}
    assert {pattern.split("/")[0] for pattern in patterns} == allowed - {"rated", "camera"}


def test_shots_of_one_subject_stay_together():
    paths = [Path(f"dreambooth__backpack_{index:02}.webp") for index in range(50)]
    assert len({sources.photo_part(path) for path in paths}) == 1


def test_a_chain_of_look_alikes_is_one_scene():
    step = 0.8 * np.arccos(sources.SAME_SCENE)
    angles = np.array([0, 2 * step, 3, step])
    scene = sources.scene_numbers(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert scene[0] == scene[1] == scene[3] != scene[2]


def test_rated_photos_of_one_scene_share_a_part():
    photos = [Photo(Path(f"{index}.jpg"), 0.5) for index in range(900)]
    parts = sources.rated_parts(photos, np.arange(900) % 700)
    assert parts[:200] == parts[700:]
    assert min(parts.count(part) for part in Part) > 80


def test_grainy_photos_and_whole_makers_are_held_out(data):
    names = {part: [path.name for path in sources.camera_photos(data, part)] for part in Part}
    assert names == {Part.TRAIN: ["0.jpg"], Part.VALIDATION: ["2.jpg"], Part.TEST: []}
