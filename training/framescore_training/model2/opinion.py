"""The head's linear part: what people would say of a photo."""

import numpy as np
import torch
from torch import Tensor

from ..data.scenes import Kind
from ..faults import simple as faults
from . import corpus
from .corpus import FAULTS, LADDER, RATED_VIEWS, RUNGS
from .features import Cached
from .head import Head
from .scene_net import WIDTHS

RIDGE = 1.0
STEADINESS = 10.0
ORDER = 3.0
# A little noise or JPEG passes for sharpness. Such a rise is small, so it needs a heavier penalty.
SUBTLE = [FAULTS.index(fault) for fault in (faults.noise, faults.jpeg, faults.video)]
SUBTLE_WEIGHT = 4.0
# The spread, in ratings of 0 to 1, that the mentor's opinion is given before the fit corrects it.
MENTOR = 0.09


def summaries(head: Head, views: Cached) -> Tensor:
    """What the opinion reads of each view."""
    chunks = zip(views.scene.split(1000), views.patches.split(1000), strict=True)
    return torch.cat([head.summary(*chunk) for chunk in chunks])


def _prior(head: Head, summary: Tensor, readout: Tensor) -> Tensor:
    """The branch's imitation of the mentor's opinion, as weights on a summary."""
    last, weights = slice(sum(WIDTHS[:2]), sum(WIDTHS)), torch.zeros(summary.shape[1])
    weights[last] = readout / head.scene_scale.scale[last]
    return weights * MENTOR / (summary @ weights).std()


def fit(head: Head, train: Cached, rated: Cached, readout: Tensor) -> None:
    """Ridge regression on ratings that also holds still between views and falls along ladders."""
    summary = summaries(head, rated)
    ratings = torch.tensor(rated.labels["scores"][:, 0].copy())
    centre, spread = summary.mean(0), summary.std(0) + 0.05
    views = summary.reshape(-1, RATED_VIEWS, len(centre))

    labels = train.labels.reshape(-1, LADDER)
    photos = (labels["kind"][:, 0] != Kind.SCREEN) & ~corpus.repairs(labels)
    ladders = summaries(head, train).reshape(len(labels), LADDER, -1)[photos]
    originals = ladders[np.arange(len(ladders)), labels["rung"][photos, -1].astype(np.int64)]
    jitter = torch.cat(
        [(views - views.mean(1, keepdim=True)).flatten(0, 1), ladders[:, -1] - originals]
    )
    rows, jitter = ((part / spread).double() for part in (summary - centre, jitter))
    steps = ladders[:, 1:RUNGS] - ladders[:, : RUNGS - 1]
    steps[np.isin(labels["fault"][photos, 0], SUBTLE)] *= SUBTLE_WEIGHT
    steps = (steps.flatten(0, 1) / spread).double()

    weights = (_prior(head, summary, readout) * spread).double()
    gram = rows.T @ rows / len(rows) + STEADINESS * jitter.T @ jitter / len(jitter)
    gram += RIDGE * torch.eye(len(centre))
    moments = rows.T @ (ratings - ratings.mean()).double() / len(rows) + RIDGE * weights
    # Only the steps that rise are penalised, so the fit is repeated until that set has settled.
    for _ in range(8):
        rising = steps[steps @ weights > 0]
        weights = torch.linalg.solve(gram + ORDER * rising.T @ rising / len(steps), moments)
    weights = weights.float() / spread
    # Every penalty shrinks the opinions towards their mean; this gives them their range back.
    opinions = (summary - centre) @ weights
    weights *= (opinions * (ratings - ratings.mean())).mean() / opinions.var()
    head.opinion.weight.copy_(weights[None])
    head.opinion.bias.copy_(ratings.mean() - centre @ weights)
