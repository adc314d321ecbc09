"""The stages of a run. Each keeps its results in the work folder, and skips what is there."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .corpus import groups, shards
from .corpus.shards import Corpora
from .data import sources, split
from .data.camera_scenes import CameraScenes
from .data.sources import Part, Rated
from .evaluation import report, sheets
from .evaluation.panel import Candidate, Judge, Panel, correlation, without_areas
from .export.write import to_onnx
from .files import cached, whole
from .imaging.optics import Random
from .model2.scorer import Model
from .recipe import STUDENTS, VERSION, Recipe
from .student import train
from .teacher import siglip
from .teacher.opinion import Teacher


@dataclass(frozen=True)
class Settings:
    """What a run was asked for. With `all_ratings` none is held out, and none is reported on."""

    data: Path
    work: Path
    size: float
    all_ratings: bool = False


class Run:
    """Splits the ratings and fits the teacher as it is made."""

    def __init__(self, settings: Settings) -> None:
        self.data, self.recipe = settings.data, Recipe.of_size(settings.size)
        self.photos = sources.all_rated(self.data)
        paths = [photo.path for photo in self.photos]
        self.features = siglip.of_files(paths, settings.work / "siglip")
        self.scenes = cached(
            settings.work / "scenes.npy", lambda: split.scenes(self.features[:, -1])
        )
        self.held = split.held_out(self.photos, self.scenes)
        self.taught = np.full(len(paths), True) if settings.all_ratings else ~self.held
        self.opinions = np.array([photo.opinion for photo in self.photos])
        self.teacher = Teacher(self.features[self.taught], self.opinions[self.taught])
        # Runs of any size share their corpora. Runs on other ratings share nothing.
        self.work = settings.work / ("all-ratings" if settings.all_ratings else "held-out")
        self.folder = self.work / f"size-{settings.size:g}"
        self.all_ratings = settings.all_ratings

    def _photos(self, chosen: Iterable[np.bool_]) -> list[Rated]:
        return [photo for photo, take in zip(self.photos, chosen, strict=True) if take]

    def corpora(self) -> Corpora:
        """Damaged scenes, rated photos, and pictures that the teacher rates."""
        drawn = CameraScenes(
            self.data, Part.TRAIN, np.random.default_rng(), self._photos(self.taught)
        )
        embeddings = self.teacher.embeddings(self.features[self.taught]).astype(np.float32)

        def scenes(random: Random) -> CameraScenes:
            drawn.random = random
            return drawn

        recipe, folder = self.recipe, self.work / "corpus"
        return {
            "rated": shards.build(
                folder / "rated",
                recipe.rated_shards,
                lambda number, random: groups.rated(scenes(random), 2 * number, embeddings),
            ),
            "faults": shards.build(
                folder / "faults",
                recipe.fault_shards,
                lambda _, random: groups.damaged(scenes(random)),
            ),
            "taught": shards.build(
                folder / "taught",
                recipe.taught_shards,
                lambda _, random: groups.taught(scenes(random), self.teacher),
            ),
        }

    def model(self, name: str) -> bytes:
        """A trained student's ONNX file."""
        path, folder, shape = self.folder / f"{name}.onnx", self.folder / name, STUDENTS[name]
        if not path.exists():
            corpora = self.corpora()
            student = train.initial(shape, corpora, folder)
            train.train_whole(student, shape, corpora, self.recipe.steps, folder)
            train.train_head(student, corpora, self.recipe.head_steps, folder)
            with whole(path) as file:
                file.write(to_onnx(student, VERSION))
        return path.read_bytes()

    def evaluate(self, models: dict[str, bytes], sections: Iterable[str]) -> Path:
        """Compares the models with the embedded one, and draws their contact sheets."""
        candidates = {name: Candidate(model) for name, model in models.items()}
        judges: dict[str, Judge] = {"model 2": without_areas(Model()), **candidates}
        scenes = self.scenes[self.held]
        panel = Panel(judges, self.data, self._photos(self.held), scenes, self.recipe.evaluated)
        if self.all_ratings:
            preface = "No rating was held out, so none is reported on."
            sections = [name for name in sections if name != "ratings"]
        else:
            said, truth = self.teacher.opinions(self.features[self.held]), self.opinions[self.held]
            name, _, value = correlation("held-out ratings", "", said[None], truth, scenes)
            preface = f"The teacher's Spearman correlation with {name}: {value}."
        for name, candidate in candidates.items():
            sheets.tiles(panel, candidate, self.folder / f"{name}-tiles.png")
            sheets.misses(panel, candidate, self.folder / f"{name}-misses.png")
        report.write(panel, sections, preface, self.folder / "report.md")
        return self.folder / "report.md"
