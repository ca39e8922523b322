"""The dyad's update as others would write it: one subnetwork and one word at a time.

Each function trains one linked subnetwork on the words given. The benchmark scales its time.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_RATE = 0.01


def _weights(dimensions: int, hidden: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    rng = np.random.default_rng(0)
    return (
        rng.uniform(-0.5, 0.5, (hidden, dimensions + 2 * hidden + 1)).astype(np.float32),
        rng.uniform(-0.5, 0.5, (dimensions, hidden + 1)).astype(np.float32),
    )


def in_numpy(words: NDArray[np.float32], hidden: int, learn: bool = True) -> None:
    dimensions = words.shape[1]
    inward, outward = _weights(dimensions, hidden)
    inputs, state = np.ones(inward.shape[1], np.float32), np.ones(hidden + 1, np.float32)
    word_input, context = inputs[:dimensions], inputs[dimensions : dimensions + hidden]
    units, unit_weights = state[:hidden], outward[:, :hidden]
    one, rate = np.ones(1, np.float32), np.full(1, _RATE, np.float32)
    for word, target in pairwise(words):
        word_input[:] = word
        np.reciprocal(one + np.exp(-inward.dot(inputs)), units)
        output = np.tanh(outward.dot(state))
        if learn:
            error = rate * (target - output) * (one - output * output)
            hidden_error = error.dot(unit_weights) * units * (one - units)
            outward += error[:, None] * state
            inward += hidden_error[:, None] * inputs
        context[:] = units


def in_pytorch(words: NDArray[np.float32], hidden: int, learn: bool = True) -> None:
    import torch

    torch.set_num_threads(1)
    dimensions = words.shape[1]
    inward = torch.nn.Linear(dimensions + 2 * hidden, hidden)
    outward = torch.nn.Linear(hidden, dimensions)
    optimizer = torch.optim.SGD([*inward.parameters(), *outward.parameters()], lr=_RATE)
    context, link = torch.full((2, hidden), 0.5)
    vectors = torch.from_numpy(words)
    with torch.set_grad_enabled(learn):
        for word, target in pairwise(vectors):
            units = torch.sigmoid(inward(torch.cat([word, context, link])))
            output = torch.tanh(outward(units))
            if learn:
                optimizer.zero_grad()
                (torch.nn.functional.mse_loss(output, target, reduction="sum") / 2).backward()
                optimizer.step()
            context = units.detach()
