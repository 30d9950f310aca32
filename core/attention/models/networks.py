"""The papers' networks. Each takes its family's encoding as it is, and gives one logit a row."""

import math

import numpy as np
import torch
from torch import nn

LEAST_SPREAD = 1e-6  # an input that varies less is constant, and is not scaled


class Standardise(nn.Module):
    """Scales the last axis by the training part's mean and spread, which then travel in the graph."""

    def __init__(self, inputs: np.ndarray) -> None:
        super().__init__()
        columns = inputs.reshape(-1, inputs.shape[-1]).astype(np.float64)
        spread = columns.std(axis=0)
        self.register_buffer("mean", torch.tensor(columns.mean(axis=0)).float())
        self.register_buffer("spread", torch.tensor(np.where(spread > LEAST_SPREAD, spread, 1)).float())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return (inputs - self.mean) / self.spread


def _head(width: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Dropout(dropout), nn.Linear(width, 1), nn.Flatten(0))


def feed_forward(inputs: np.ndarray, units: int, dropout: float) -> nn.Module:
    """A network with one hidden layer."""
    hidden = nn.Linear(inputs.shape[1], units)
    nn.init.xavier_uniform_(hidden.weight)
    nn.init.zeros_(hidden.bias)
    return nn.Sequential(Standardise(inputs), hidden, nn.ReLU(), _head(units, dropout))


class Recurrent(nn.Module):
    """One recurrent layer, whose last state in each direction goes through dropout to one output."""

    def __init__(self, inputs: np.ndarray, cell: str, units: int, dropout: float) -> None:
        super().__init__()
        width, self.both_ways = inputs.shape[2], cell == "blstm"
        self.standardise = Standardise(inputs)
        if cell == "simplernn":
            self.layer = nn.RNN(width, units, nonlinearity="relu", batch_first=True)
        elif cell == "gru":
            self.layer = nn.GRU(width, units, batch_first=True)
        else:
            self.layer = nn.LSTM(width, units, batch_first=True, bidirectional=self.both_ways)
        self.head = _head(2 * units if self.both_ways else units, dropout)
        for name, values in self.layer.named_parameters():
            if name.startswith("weight_ih"):
                nn.init.xavier_uniform_(values)
            elif name.startswith("bias"):
                nn.init.zeros_(values)
                if cell != "simplernn" and name.startswith("bias_hh"):
                    values.data[units : 2 * units] = 1  # the gate that keeps the state starts open

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        _, state = self.layer(self.standardise(inputs))
        last = state[0] if isinstance(state, tuple) else state
        return self.head(torch.cat([last[0], last[1]], 1) if self.both_ways else last[0])


class Convolutional(nn.Module):
    """A torchvision network with a new last layer, over uint8 images."""

    def __init__(self, network: nn.Module, name: str) -> None:
        super().__init__()
        if name == "resnet50":
            network.fc = nn.Linear(network.fc.in_features, 1)
        elif name == "squeezenet":
            # Without the original's last ReLU, under which a single logit could never be negative.
            network.classifier = nn.Sequential(nn.Dropout(), nn.Conv2d(512, 1, 1), nn.AdaptiveAvgPool2d(1))
        else:
            network.classifier[-1] = nn.Linear(network.classifier[-1].in_features, 1)
            network.avgpool = _Pool(network.avgpool.output_size[0])
        self.network = network.to(memory_format=torch.channels_last)
        # ImageNet's channel statistics, which the pretrained layers expect.
        self.register_buffer("mean", 255 * torch.tensor([0.485, 0.456, 0.406]))
        self.register_buffer("spread", 255 * torch.tensor([0.229, 0.224, 0.225]))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.network(((images.float() - self.mean) / self.spread).permute(0, 3, 1, 2)).flatten()


class _Pool(nn.Module):
    """Adaptive average pooling of squares as two matrix products, which export at any image size."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        given = int(maps.shape[-1])
        if given == self.side:
            return maps
        means = np.zeros((given, self.side), np.float32)
        for index in range(self.side):
            first, end = index * given // self.side, math.ceil((index + 1) * given / self.side)
            means[first:end, index] = 1 / (end - first)
        right = torch.tensor(means, device=maps.device)
        return right.T @ maps @ right
