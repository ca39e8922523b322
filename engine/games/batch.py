"""The states of several blocks joined into one set of arrays, and parted again."""

from collections.abc import Sequence

import numpy as np

from engine.games.game import Game, Indices
from engine.games.rounds import Block
from engine.randomness import restored, saved
from engine.report import Arrays
from engine.statistics import Floats

_OF_THE_BLOCK = ("rng", "sums")  # Every other array of a state has a row for each run.


def stacked(tables: Sequence[Arrays]) -> Arrays:
    names = [name for name in tables[0] if name not in _OF_THE_BLOCK]
    return {name: np.concatenate([table[name] for table in tables]) for name in names}


class Batch:
    def __init__(self, games: Sequence[Game], states: Sequence[Arrays]) -> None:
        self.sizes = [len(state["run"]) for state in states]
        self.blocks = list(map(Block, games, self.sizes, (restored(s["rng"]) for s in states)))
        self.runs = stacked(states)
        self._states = states
        self._starts = np.cumsum([0, *self.sizes[:-1]])
        self._sums = np.array([state["sums"] for state in states])  # Block, curve, sum, point.

    def tally_all(self, point: int, values: Floats) -> None:
        """Every run is at `point`, with `values` by curve and run."""
        self._sums[..., point] = np.add.reduceat(_terms(values), self._starts, 2).transpose(2, 0, 1)

    def tally_each(self, blocks: Indices, points: Indices, values: Floats) -> None:
        """Add runs one by one, so that the sums are the same wherever a stride ends."""
        terms = _terms(values)
        rows = np.arange(terms[..., 0].size)[:, None]
        places = (blocks * len(rows) + rows) * self._sums.shape[-1] + points
        np.add.at(self._sums.reshape(-1), places.ravel(), terms.ravel())

    def write_back(self) -> None:
        parts = zip(self._states, self.blocks, self._starts, self._sums, strict=True)
        for state, block, start, sums in parts:
            own = slice(start, start + block.runs)
            state.update({name: array[own].copy() for name, array in self.runs.items()})
            state.update(rng=saved(block.rng), sums=sums.copy())


def _terms(values: Floats) -> Floats:
    """What each run adds to the three rows of `Curve.sums`. NaN does not count."""
    present = ~np.isnan(values)
    values = np.where(present, values, 0.0)
    return np.stack([present, values, values**2], axis=1)
