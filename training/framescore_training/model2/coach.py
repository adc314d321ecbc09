"""Trains the thumbnail branch further, to see what the mentor sees and to rate as it would."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..data import sources
from ..data.sources import Part
from ..evaluation.metrics import spearman
from ..imaging.optics import Random
from ..imaging.pixels import LUMA
from ..sampling.thumbnail import THUMBNAIL
from ..student.muon import Optimiser
from . import lessons
from .exposure import evenly_lit
from .lessons import COMPONENTS, Lesson
from .scene_net import WIDTHS, SceneNet

BATCH = 16
CELL = 16
# Of the components and the opinion cell by cell, then of both over the whole view.
LOSS_WEIGHTS = (1.0, 0.2, 0.3, 0.5)

log = logging.getLogger(__name__)


class Round(NamedTuple):
    """A stretch of training on windows of `cells` cells a side.

    Of each batch, `reviews` views are the teacher's: what it sees adds to what the mentor does.
    """

    start: str
    result: str
    seed: int
    steps: int
    cells: int
    rate: float
    reviews: int
    holds_out: bool


CHECKED = Round("scene.pt", "scene_checked.pt", 16, 4_500, 11, 0.012, reviews=0, holds_out=True)
FINAL = Round(
    "scene_checked.pt", "scene_final.pt", 17, 10_000, 12, 0.01, reviews=5, holds_out=False
)


def _window(view: Tensor, target: Tensor, cells: int, random: Random) -> tuple[Tensor, Tensor]:
    """A window at any pixel, mirrored half of the time, with the targets that lie under it."""
    side = CELL * cells
    top, left = random.integers(THUMBNAIL - side + 1, size=2)
    for axis, start in enumerate((top, left)):
        first, share = divmod(int(start), CELL)
        near = target.narrow(axis, first, cells)
        target = near.lerp(target.narrow(axis, first + 1, cells), share / CELL) if share else near
    view = view[:, top : top + side, left : left + side]
    return (view.flip(2), target.flip(1)) if random.random() < 0.5 else (view, target)


def _recoloured(levels: Tensor) -> Tensor:
    """Slightly other colours, and colour noise, which 4:2:0 would have averaged away."""
    count, luma = len(levels), torch.tensor(LUMA) / 256
    mixed = torch.einsum("nij,njyx->niyx", torch.eye(3) + 0.04 * torch.randn(count, 3, 3), levels)
    noise = torch.randn(count // 4, *levels.shape[1:]) * 16 * torch.rand(count // 4, 1, 1, 1)
    mixed[: count // 4] += noise - torch.einsum("j,njyx->nyx", luma, noise)[:, None]
    return mixed.clamp(min=0)


def _windows(lesson: Lesson, rows: Tensor, cells: int, random: Random) -> tuple[Tensor, Tensor]:
    windows = [_window(lesson.inputs[r], lesson.targets[r].float(), cells, random) for r in rows]
    levels, wanted = (torch.stack(part) for part in zip(*windows, strict=True))
    return evenly_lit(_recoloured(levels.float()), lesson.light[rows]), wanted


def _squares(error: Tensor) -> list[Tensor]:
    """Each target's mean squared error, cell by cell and over the whole view."""
    return [part.square().flatten(0, -2).mean(0) for part in (error, error.mean((1, 2)))]


def _cells(net: SceneNet, levels: Tensor) -> Tensor:
    return net(levels.contiguous(memory_format=torch.channels_last))[2].permute(0, 2, 3, 1)


@torch.no_grad()
def _report(net: SceneNet, lesson: Lesson, rows: Tensor, rest: Tensor, ratings: Tensor) -> None:
    """Logs how well the opinions rank unseen photos, once the patches' share is added."""
    lit = evenly_lit(lesson.inputs[rows].float(), lesson.light[rows])
    ours = net.readout(_cells(net.eval(), lit))
    net.train()
    opinions = (maps[..., 0].mean((1, 2)) + rest[rows] for maps in (ours, lesson.targets[rows]))
    figures = (spearman(opinion.numpy(), ratings[rows].numpy()) for opinion in opinions)
    log.info("held out: branch %.3f, mentor %.3f", *figures)


def train_round(data: Path, work: Path, plan: Round) -> None:
    """Writes the branch and its readouts into `work`. It may hold out a fifth of the ratings."""
    torch.manual_seed(plan.seed)
    random = np.random.default_rng(plan.seed)
    views = np.load(work / "mentor_views.npy")
    index, plain = (torch.tensor(views[name].copy()) for name in ("rated_index", "plain"))
    unseen = (index >= 0) & (index % 5 == 0) & plan.holds_out
    ratings = torch.tensor([photo.opinion for photo in sources.rated(data, Part.TRAIN)])
    ratings, patches = ratings[index.long()], lessons.patch_summaries(work)[index.long()]
    lesson, patch_weights = lessons.from_mentor(work, plain & ~unseen, patches, ratings)
    review = lessons.from_teacher(work) if plan.reviews else None

    net = SceneNet().to(memory_format=torch.channels_last)
    net.readout = nn.Linear(WIDTHS[2], 1 + COMPONENTS)
    if review:
        net.review = nn.Linear(WIDTHS[2], COMPONENTS)
    net.load_state_dict(torch.load(work / plan.start), strict=False)
    optimiser, running = Optimiser(net, plan.steps, plan.rate, 3e-3), torch.zeros(4)
    usable, count = (~unseen).nonzero()[:, 0], BATCH - plan.reviews
    for step in range(1, plan.steps + 1):
        rows = usable[random.integers(len(usable), size=count)]
        levels, wanted = _windows(lesson, rows, plan.cells, random)
        if review:
            rows = torch.from_numpy(random.integers(len(review.inputs), size=plan.reviews))
            more, remembered = _windows(review, rows, plan.cells, random)
            levels = torch.cat([levels, more])
        cells = _cells(net, levels)
        squares = _squares(net.readout(cells[:count]) - wanted)
        losses = torch.stack([loss for part in squares for loss in (part[1:].mean(), part[0])])
        loss = losses @ torch.tensor(LOSS_WEIGHTS)
        if review:
            by_cell, by_view = _squares(net.review(cells[count:]) - remembered)
            loss += 0.6 * by_cell.mean() + 0.3 * by_view.mean()
        optimiser.step(loss)
        running += losses.detach()
        if step % 500 == 0 or step == plan.steps:
            log.info("step %d: losses %s", step, running / 500)
            running.zero_()
            torch.save(net.state_dict(), work / plan.result)
            if plan.holds_out:
                _report(net, lesson, plain & unseen, patches @ patch_weights, ratings)


def load(work: Path) -> tuple[SceneNet, Tensor]:
    """The trained branch, and the weights that turn its last map's means into an opinion."""
    weights, net = torch.load(work / FINAL.result), SceneNet()
    net.load_state_dict({name: weights[name] for name in net.state_dict()})
    return net, weights["readout.weight"][0]


def coach(data: Path, work: Path) -> None:
    """Runs both rounds."""
    train_round(data, work, CHECKED)
    train_round(data, work, FINAL)
