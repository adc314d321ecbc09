"""What a student is asked to get right."""

import torch
from torch import Tensor
from torch.nn import functional

from ..corpus.groups import GROUP
from ..corpus.labels import WORST_QUALITY
from ..faults.local import AREAS
from .head import Prediction

WEIGHTS: dict[str, float] = {
    "quality": 6,
    "drop": 5,
    "order": 20,
    "twins": 8,
    "traits": 2,
    "tiles": 3,
    "patches": 2,
    "opinion": 14,
    "parts": 1,
    "lesson": 2,
}
# Of the TILE_LABELS. Glare is rare and small, and would count for little.
TILE_WEIGHTS = torch.tensor([1, 8, 2, 0.7, 0.7, 0.7])[:, None, None]
MOST_MARGIN = 0.025


def _gap(gaps: Tensor, rounded: float = 0.08) -> Tensor:
    return functional.smooth_l1_loss(gaps, torch.zeros_like(gaps), reduction="none", beta=rounded)


def _divergence(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy above its least possible value, with nothing for unknown labels."""
    known, labels = ~labels.isnan(), labels.nan_to_num().clamp(0, 1)
    entropy = -torch.xlogy(labels, labels) - torch.xlogy(1 - labels, 1 - labels)
    crossed = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return (crossed - entropy) * known


def losses(said: Prediction, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each term, weighted, for a batch of whole groups laid end to end."""
    rows = torch.arange(len(said.quality))
    anchors, twin = rows // GROUP * GROUP + labels["anchor"], labels["twin"]
    # A fault's cost is known better than the quality that the scene had before it.
    above, wanted = said.quality - WORST_QUALITY, labels["quality"] - WORST_QUALITY
    drop = _gap(above - above[anchors].detach() * wanted / wanted[anchors].clamp(min=0.01), 0.04)
    # A faint fault costs too little to matter to the other terms, but it must never pay.
    cost = wanted[anchors] - wanted
    short = (cost.clamp(max=MOST_MARGIN) - (above[anchors] - above)).relu() * (cost > 0.002)
    scores = torch.cat([above[:, None], said.opinion[:, None] / 2, said.traits.sigmoid() / 2], 1)
    taught = ~labels["lesson"].isnan()
    missed = (said.lesson - labels["lesson"].float().nan_to_num()) * taught
    terms = {
        "quality": _gap(said.quality - labels["quality"]) * labels["trust"],
        "drop": drop * ~twin * (anchors != rows),
        "order": short,
        "twins": _gap(scores - scores[anchors], 0.01).sum(dim=1) * twin,
        "traits": _divergence(said.traits, labels["traits"]),
        "tiles": _divergence(said.tiles, labels["tiles"]) * TILE_WEIGHTS,
        "patches": _divergence(said.patches, labels["tiles"][:, len(AREAS) :]),
        "opinion": _gap(missed[:, 0].mean(dim=(1, 2))),
        "parts": _gap(missed[:, 0], 0.3),
        "lesson": _gap(missed[:, 1:], 1),
    }
    return {name: WEIGHTS[name] * term.mean() for name, term in terms.items()}
