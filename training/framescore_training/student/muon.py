"""The training loop's optimiser: Muon for kernels and AdamW for the rest.

Muon (Keller Jordan, 2024) orthogonalises each update. Small networks need several times fewer
steps with it, which is what makes training on one CPU core practical.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ..workers import precision

DECAY = 0.05
WARM_UP = 60  # steps


def _orthogonalised(update: Tensor) -> Tensor:
    matrix = update.reshape(len(update), -1).to(precision())
    tall = matrix.shape[0] > matrix.shape[1]
    matrix = (matrix.T if tall else matrix) / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return (matrix.T if tall else matrix).reshape(update.shape)


def _is_kernel(weight: Tensor) -> bool:
    """A matrix with a few outputs is no hidden layer."""
    return weight.ndim > 1 and len(weight) >= 16


def _size(weight: Tensor) -> float:
    """The root mean square of its singular values."""
    return float(weight.norm() / min(weight.flatten(1).shape) ** 0.5)


class Optimiser:
    """Takes `steps` steps at a rate that warms up, holds and then falls to zero."""

    def __init__(self, model: nn.Module, steps: int, rate: float, adam_rate: float) -> None:
        """`rate` is a share of each kernel's size, as inherited kernels differ widely in that."""
        tuned = [weight for weight in model.parameters() if weight.requires_grad]
        self.kernels = [weight for weight in tuned if _is_kernel(weight)]
        self.sizes = [_size(weight.detach()) for weight in self.kernels]
        self.momenta = [torch.zeros_like(weight) for weight in self.kernels]
        rest = [weight for weight in tuned if not _is_kernel(weight)]
        self.adam = torch.optim.AdamW(rest, adam_rate, weight_decay=0.01, fused=True)
        self.steps, self.taken, self.rate, self.adam_rate = steps, 0, rate, adam_rate

    def state_dict(self) -> dict[str, Any]:
        """What `load_state_dict` needs to go on from here."""
        return {"taken": self.taken, "momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Goes on from a checkpoint."""
        self.taken, self.momenta = state["taken"], state["momenta"]
        self.adam.load_state_dict(state["adam"])

    def descend(self) -> None:
        """Follows the gradients that the weights hold, and clears them."""
        self.taken += 1
        pace = min(self.taken / WARM_UP, 1.0, 1.2 * (1.001 - self.taken / self.steps))
        self.adam.param_groups[0]["lr"] = self.adam_rate * pace
        self.adam.step()
        self.adam.zero_grad()
        with torch.no_grad():
            for weight, momentum, size in zip(self.kernels, self.momenta, self.sizes, strict=True):
                momentum.lerp_(weight.grad, 0.1)
                update = _orthogonalised(weight.grad.lerp(momentum, 0.9))
                weight.mul_(1 - DECAY * self.rate * pace)
                weight.sub_(update, alpha=size * self.rate * pace)
                weight.grad = None
