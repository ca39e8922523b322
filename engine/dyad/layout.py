"""How subnetworks lie in memory while they work: each is one column of numbers.

Only a speaker's production and a listener's comprehension work in a step. Call the two a *shift*:
in shift 0 agent A speaks, and in shift 1 agent B does.

Input weights are kept by diagonals: entry (d, unit) weighs input d + unit, counted round the end.
A window that slides over the inputs then lines up with one diagonal of every subnetwork at once,
so the two largest products of a step run over long contiguous rows.
"""

import numpy as np
from numpy.typing import NDArray

from engine.dyad.wiring import Weights, Wiring, stacked
from engine.report import Arrays

# Turns the axes (agent, role) into (shift, role), and back.
_BY_SHIFT = (np.array([[0, 1], [1, 0]]), np.array([[0, 1], [0, 1]]))


def rows(wiring: Wiring) -> dict[str, slice]:
    """Where each part of a subnetwork lies in its column."""
    p = wiring.parameters
    return stacked(
        {
            "diagonals": wiring.input_size * p.hidden,
            "output_weights": (p.hidden + 1) * wiring.output_size,
            **{name: part.stop - part.start for name, part in wiring.inputs.items()},
            "own_again": p.hidden,  # The first inputs once more, for the window to slide onto.
            "last_output": p.dimensions * (p.listener_hears == "output"),
            "zero": 1,  # What a subnetwork reads in place of a link that it lacks.
        }
    )


def _diagonals(wiring: Wiring) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The input and the unit of each weight, in the order in which they are kept."""
    diagonal, unit = np.indices((wiring.input_size, wiring.parameters.hidden)).reshape(2, -1)
    return (diagonal + unit) % wiring.input_size, unit


def packed(wiring: Wiring, weights: Weights) -> Arrays:
    """The state of networks with these weights, whose leading axes are (lane, condition)."""
    part = rows(wiring)
    subnetworks = weights.hidden.shape[:4]
    columns = np.zeros((*subnetworks, part["zero"].stop), np.float32)
    columns[..., part["diagonals"]] = weights.hidden[..., *_diagonals(wiring)]
    columns[..., part["output_weights"]] = weights.output.reshape(*subnetworks, -1)
    columns[..., part["bias"]] = 1
    return {
        # (lane, shift, row, condition, role)
        "shifts": columns[:, :, *_BY_SHIFT].transpose(0, 2, 4, 1, 3).copy(),
        "speakers": np.zeros(len(columns), np.int8),
        "ground": np.zeros((wiring.parameters.dimensions, len(columns)), np.float32),
    }


def unpacked(wiring: Wiring, state: Arrays) -> Weights:
    part, units = rows(wiring), wiring.parameters.hidden
    columns = state["shifts"].transpose(0, 3, 1, 4, 2)[:, :, *_BY_SHIFT]
    subnetworks = columns.shape[:-1]
    hidden = np.empty((*subnetworks, wiring.input_size, units), np.float32)
    hidden[..., *_diagonals(wiring)] = columns[..., part["diagonals"]]
    output = columns[..., part["output_weights"]].reshape(*subnetworks, units + 1, -1)
    return Weights(hidden, output.copy())
