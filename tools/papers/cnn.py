"""The first paper's CNNs. It states the maps and the global pooling; the rest is chosen here."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

_KERNEL = 7
_EPOCHS = 40
_BATCH = 24
_PEAK_RATE = 0.02


def guesses(
    layers: int, maps: int, learned: NDArray[Any], classes: NDArray[Any], tested: NDArray[Any]
) -> NDArray[Any]:
    """Trains on crops (crop, channel, frame), with `maps` feature maps in the last layer."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    known, unseen = _centred(learned), _centred(tested)
    network = _network(layers, maps, learned.shape[1], len(set(classes)))
    _fit(network, known / known.std(), torch.tensor(classes))
    with torch.no_grad():
        return np.array(network.eval()(unseen / known.std()).argmax(dim=1).tolist())


def _centred(crops: NDArray[Any]) -> torch.Tensor:
    """The sensor's tilt gives the texture away, and the CMB features do not see it either."""
    return torch.tensor(crops - crops.mean(axis=2, keepdims=True), dtype=torch.float32)


def _network(layers: int, maps: int, channels: int, classes: int) -> nn.Module:
    """From layer to layer the maps double, and by its stride so does the receptive field."""
    parts: list[nn.Module] = []
    for layers_left in reversed(range(layers)):
        width = maps >> layers_left
        parts += nn.Conv1d(channels, width, _KERNEL, stride=2), nn.BatchNorm1d(width), nn.ReLU()
        channels = width
    return nn.Sequential(*parts, nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(maps, classes))


def _fit(network: nn.Module, crops: torch.Tensor, classes: torch.Tensor) -> None:
    batches = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(crops)).split(_BATCH)]
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, len(batches))
    for rows in batches:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(crops[rows]), classes[rows]).backward()
        optimiser.step()
        schedule.step()
