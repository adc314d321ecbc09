"""Fits the head on cached features: to the labels, and to behave along ladders and twins."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..faults import simple as faults
from . import coach, corpus, opinion, real_blur
from .corpus import FAULTS, LADDER, RATED_VIEWS, RUNGS, WORST_QUALITY
from .features import SCENE_FEATURES, Cached, cached
from .head import Head
from .sampler import PATCHES

STEPS = 22_000
LADDERS = 32
RATED = 32
RATED_WEIGHT = 3.0
ORDER_WEIGHT = 18.0
STEADINESS_WEIGHT = 4.5
DROPOUT = 0.3
SMOOTHING = 0.7
OVEREXPOSURE = FAULTS.index(faults.overexposure)
NO_BLUR = (FAULTS.index(faults.haze), FAULTS.index(faults.shrinking))


def _distance(scores: Tensor, targets: Tensor) -> Tensor:
    """The error of each score; zero where the target is unknown."""
    known = targets.nan_to_num()
    robust = functional.smooth_l1_loss(scores, known, beta=0.1, reduction="none")
    # Cross-entropy keeps a rare defect's sigmoid from sticking at zero.
    entropy = functional.binary_cross_entropy(scores, known, reduction="none")
    return (robust + 0.5 * entropy) * ~targets.isnan()


def _flicker(first: Tensor, second: Tensor) -> Tensor:
    """Penalises differing scores for the same picture, and most of all a noticeable gap."""
    gaps = (first - second).abs()
    return (0.5 * gaps + 1.5 * (gaps - 0.015).relu()).mean(0) @ torch.tensor([1.0, *[0.5] * 5])


def _behaviour(scores: Tensor, labels: NDArray[np.void]) -> Tensor:
    """Penalises [ladders, LADDER, 6] scores that rise with a fault or differ between twins."""
    rungs = scores[:, :RUNGS]
    # Ratings favour bright photos, so brightening needs a firmer push than other faults.
    margins = torch.tensor(np.where(labels["fault"][:, :1] == OVEREXPOSURE, 0.025, 0.005)).float()
    rises = (rungs[:, 1:, 0] - rungs[:, :-1, 0].cummin(1).values + margins).relu()
    rise = (rises * torch.from_numpy(~corpus.repairs(labels))[:, None]).mean()
    originals = rungs[np.arange(len(rungs)), labels["rung"][:, -1].astype(np.int64)]
    flicker = _flicker(scores[:, -1], originals)
    harmless = torch.from_numpy(np.isin(labels["fault"][:, :1], NO_BLUR))
    false_blur = ((rungs[:, 1:, 1] - rungs[:, :1, 1]).relu() * harmless).mean()
    return ORDER_WEIGHT * (rise + false_blur) + STEADINESS_WEIGHT * flicker


def _dropout(scene: Tensor, centre: Tensor) -> Tensor:
    """Drops scene features alike within each ladder and pair, so that its views stay comparable."""
    kept = (torch.rand(LADDERS + RATED // 2, len(centre)) > DROPOUT) / (1 - DROPOUT)
    kept[:, SCENE_FEATURES:] = 1
    kept = kept.repeat_interleave(torch.tensor([LADDER] * LADDERS + [2] * (RATED // 2)), dim=0)
    return centre + (scene - centre) * kept


def _resampled(patches: Tensor, rows: Tensor) -> Tensor:
    """Some rows' patches, a few replaced by others, as when noise changes the sampler's choice."""
    shape = (len(rows), PATCHES)
    slots = torch.where(
        torch.rand(shape) < 0.1, torch.randint(PATCHES, shape), torch.arange(PATCHES)
    )
    chosen = patches.flatten(0, 1).index_select(0, (PATCHES * rows[:, None] + slots).flatten())
    return chosen.reshape(*shape, -1)


def _targets(views: Cached, opinions: Tensor, group: int) -> Tensor:
    """The labels, with each rating moved towards the opinion so that it cannot be memorised."""
    targets = torch.tensor(views.labels["scores"].copy())
    untouched = opinions.clamp(WORST_QUALITY, 0.9).reshape(-1, group)[:, 0].repeat_interleave(group)
    smoothed = WORST_QUALITY + (untouched - WORST_QUALITY) * torch.tensor(
        views.labels["kept"].copy()
    )
    is_rated = torch.from_numpy(views.labels["rated_index"] >= 0)
    targets[:, 0] += is_rated * SMOOTHING * (smoothed - targets[:, 0])
    return targets


def fit(train: Cached, rated: Cached, readout: Tensor) -> Head:
    """A head fitted to ladders and to untouched rated photos."""
    torch.manual_seed(7)
    random = np.random.default_rng(7)
    head = Head()
    head.scene_scale.fit(train.scene)
    head.patch_scale.fit(train.patches)
    opinion.fit(head, train, rated, readout)
    of_train, of_rated = (head.opinion(opinion.summaries(head, views)) for views in (train, rated))
    opinions = torch.cat([of_train, of_rated])
    targets = torch.cat([_targets(train, of_train, LADDER), _targets(rated, of_rated, 1)])
    scene, patches = (
        torch.cat([train.scene, rated.scene]),
        torch.cat([train.patches, rated.patches]),
    )

    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.22, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, STEPS, pct_start=0.1)
    for step in range(STEPS):
        firsts = LADDER * random.integers(len(train.labels) // LADDER, size=LADDERS)
        ladders = firsts[:, None] + np.arange(LADDER)
        photos = RATED_VIEWS * random.integers(len(rated.labels) // RATED_VIEWS, size=RATED // 2)
        picks = len(train.labels) + photos.repeat(2) + random.integers(RATED_VIEWS, size=RATED)
        rows = torch.from_numpy(np.concatenate([ladders.ravel(), picks]))
        thinned = _dropout(scene[rows], head.scene_scale.centre)
        scores = head.scores(thinned, _resampled(patches, rows), opinions[rows])
        errors = _distance(scores, targets[rows])
        loss = errors[:-RATED].mean(0) @ torch.tensor([2.5, 1, 1, 1, 1, 1])
        loss += errors[-RATED:].mean(0) @ torch.tensor([RATED_WEIGHT, 1.0, *[0.2] * 4])
        # A constant behaves perfectly, so behaviour counts only once the labels have been learned.
        by_ladder = scores[:-RATED].reshape(LADDERS, LADDER, -1)
        behaviour = _behaviour(by_ladder, train.labels[ladders])
        behaviour += _flicker(scores[-RATED::2], scores[1 - RATED :: 2])
        loss += min(3 * step / STEPS, 1) * behaviour
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return head.eval()


def train_head(work: Path) -> None:
    """Writes `head.pt` into `work`."""
    train, rated = cached(work, "train", "mild", "plain", "streams"), cached(work, "rated")
    blur = real_blur.estimate(rated.labels, corpus.load(work, "rated").patches)
    for views in (train, rated):
        real_blur.fill(views.labels, blur)
    head = fit(train, rated, coach.load(work)[1])
    torch.save(head.state_dict(), work / "head.pt")
