"""What a student is asked to get right."""

import torch
from torch import Tensor
from torch.nn import functional

from ..corpus.groups import GROUP
from ..corpus.labels import WORST_QUALITY
from .head import Prediction

WEIGHTS = {"quality": 6, "drop": 4, "twins": 3, "defects": 1.5, "tiles": 3, "embedding": 0.15}


def _gap(gaps: Tensor) -> Tensor:
    return functional.smooth_l1_loss(gaps, torch.zeros_like(gaps), reduction="none", beta=0.08)


def _divergence(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy above its least possible value, with nothing for unknown labels."""
    known, labels = ~labels.isnan(), labels.nan_to_num()
    entropy = -torch.xlogy(labels, labels) - torch.xlogy(1 - labels, 1 - labels)
    crossed = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return ((crossed - entropy) * known).mean()


def losses(said: Prediction, labels: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each term, weighted, for a batch of whole groups laid end to end."""
    rows = torch.arange(len(said.quality))
    anchors, twin = rows // GROUP * GROUP + labels["anchor"], labels["twin"]
    # A fault's cost is known better than the quality that the scene had before it.
    above = said.quality - WORST_QUALITY
    drop = _gap(above - above[anchors].detach() * labels["kept"])
    scores = torch.cat([said.quality[:, None], said.defects.sigmoid() / 4], dim=1)
    embedded = (said.embedding - labels["embedding"].nan_to_num()) * ~labels["embedding"].isnan()
    terms = {
        "quality": (_gap(said.quality - labels["quality"]) * labels["trust"]).mean(),
        "drop": (drop * ~twin).mean(),
        "twins": ((scores - scores[anchors]).abs().sum(dim=1) * twin).mean(),
        "defects": _divergence(said.defects, labels["defects"]),
        "tiles": _divergence(said.tiles, labels["tiles"]),
        "embedding": embedded.square().mean(),
    }
    return {name: WEIGHTS[name] * term for name, term in terms.items()}
