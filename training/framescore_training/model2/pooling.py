"""Combines the patches of one frame, whatever their order or number."""

import torch
from torch import Tensor, nn


class PatchPooling(nn.Module):
    """Maps [N, patches, inputs] to [N, width] by four softly weighted means.

    The weights let a sharp subject speak for the frame, and silence patches with nothing on them.
    Their logits stay within `bound`, which limits what one changed patch can do to the scores.
    """

    def __init__(self, inputs: int, width: int, bound: float) -> None:
        super().__init__()
        self.bound = bound
        self.embed = nn.Sequential(nn.Linear(inputs, width), nn.ReLU())
        self.weigh = nn.Linear(width, 4)

    def forward(self, patches: Tensor) -> Tensor:
        embedded = self.embed(patches)
        weights = torch.softmax(self.bound * torch.tanh(self.weigh(embedded) / self.bound), dim=1)
        grouped = embedded.reshape(*embedded.shape[:2], 4, -1)
        return (grouped * weights[..., None]).sum(1).flatten(1)
