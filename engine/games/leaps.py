"""Many rounds of the basic game decided at once, with the same distribution as playing them.

While no cell has more successes than its cap, each outcome's chance stays above a fixed `low`. So
a round is either sure, and drawn from the lows whatever the weights, or with the remaining chance
doubtful. A leap decides sure rounds by one multinomial draw. It ends at the first doubtful round,
which is played at the true weights, or at the first success past a cap, or at its horizon.
docs/games.md has the argument. Arrays have the run on their last axis.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.games.bounds import Tables
from engine.games.chances import run_last, total
from engine.games.game import Indices
from engine.games.rounds import Block
from engine.report import Arrays
from engine.statistics import Floats

# These tune speed alone: leaps are exact at any values.
SURE_FROM = 0.05  # A cell with fewer successes expected in a horizon is left to doubtful rounds.
CAP_MARGIN = 2.5  # Standard deviations above the successes expected.
_DOUBTS_IN_HORIZON = 1.3
_FIRST_HORIZON = 16.0


class Leapers:
    """The unfinished runs of a batch. Each leaps at its own pace, and `runs` is kept by `store`."""

    def __init__(self, blocks: Sequence[Block], runs: Arrays) -> None:
        sizes = [block.runs for block in blocks]
        self._runs = runs
        self._rngs = [block.rng for block in blocks]
        self.places = np.arange(sum(sizes))  # In `runs`.
        self.block_of = np.arange(len(blocks)).repeat(sizes)
        self.played: Indices = runs["played"].copy()
        self._successes: Floats = runs["earned"][:, 0].copy()
        self._reward = np.array([block.game.reward for block in blocks]).repeat(sizes)
        priors = np.array([block.game.state_chances for block in blocks]).T.repeat(sizes, 1)
        sender = run_last(runs["sender"])
        if "receiver" in runs:
            self._tables = Tables(priors[:, None], runs["receiver"].T.copy(), sender)
        else:
            self._tables = Tables(priors[:, None], sender[0], None)
        if "horizon" not in runs:
            runs["horizon"] = np.full(sum(sizes), _FIRST_HORIZON)
            runs["recent"] = self._tables.chances().T.copy()
        self._horizon: Floats = runs["horizon"].copy()
        self._recent: Floats = runs["recent"].T.copy()  # Chances at most one round old.
        self._parts = list(self._by_block(self.block_of))

    def weights(self, chosen: Indices) -> Arrays:
        """Copies of some runs' weights, laid out as in a block's state."""
        tables = self._tables
        weights = {"sender": tables.sender.take(chosen, -1).transpose(3, 0, 1, 2)}
        if tables.own_sender is not None:
            weights["receiver"] = tables.receiver.take(chosen, -1).T
        return weights

    def store(self, chosen: Indices) -> None:
        """Write some runs back to `runs`, and leap on without them."""
        values = self.weights(chosen) | {
            "played": self.played[chosen],
            "earned": self._successes[chosen, None],
            "horizon": self._horizon[chosen],
            "recent": self._recent.take(chosen, -1).T,
        }
        for name, value in values.items():
            self._runs[name][self.places[chosen]] = value
        others = np.delete(np.arange(len(self.places)), chosen)

        def kept(array: NDArray[Any]) -> NDArray[Any]:
            return array.take(others, -1)

        priors, receiver, sender = self._tables
        self._tables = Tables(kept(priors), kept(receiver), None if sender is None else kept(sender))
        self.places, self.block_of = kept(self.places), kept(self.block_of)
        self.played, self._successes = kept(self.played), kept(self._successes)
        self._reward, self._horizon = kept(self._reward), kept(self._horizon)
        self._recent = kept(self._recent)
        self._parts = list(self._by_block(self.block_of))

    def leap(self, until: Indices) -> None:
        """Move every run on by at least one round, and at most to its round in `until`."""
        tables, count = self._tables, len(self.places)
        room = until - self.played
        horizon = np.minimum(np.ceil(self._horizon), room)
        caps, low, doubt, drift = self._plan(horizon)

        luck = np.concatenate([rng.random((own.stop - own.start, 2)) for rng, own in self._parts])
        before_doubt = np.log1p(-luck[:, 0]) / np.log1p(-doubt)  # Geometric, once rounded down.
        doubtful = before_doubt < horizon
        rounds = np.minimum(before_doubt, horizon).astype(np.intp)

        odds = (low / np.maximum(total(low), 1e-300)).T
        drawn = [rng.multinomial(rounds[own], odds[own]) for rng, own in self._parts]
        counts = drawn[0] if len(drawn) == 1 else np.concatenate(drawn)
        successes = counts.T[:-1].astype(np.float64, order="C")
        if (past_cap := successes > caps).any():
            (cut,) = past_cap.any(axis=0).nonzero()
            for rng, own in self._by_block(self.block_of[cut]):
                counts[cut[own]] = up_to_first_excess(counts[cut[own]], caps[:, cut[own]].T, rng)
            successes[:, cut] = counts[cut, :-1].T
            rounds[cut], doubtful[cut] = counts[cut].sum(axis=1), False
        self._successes += rounds - counts[:, -1]
        successes *= self._reward
        tables.reinforce(successes.reshape(tables.receiver.shape))

        self._recent = tables.chances()
        running = self._recent.reshape(-1, count) - low[:-1]
        np.add.accumulate(running, 0, None, running)
        cell = np.add.reduce(running <= luck[:, 1] * doubt, 0)
        (won,) = (doubtful & (cell < len(running))).nonzero()
        tables.reinforce_one(cell[won], won, self._reward[won])
        self._successes[won] += 1
        self.played += rounds
        self.played += doubtful

        # Drift grows with the horizon, so their product grows with its square. The doubt of rare
        # cells is left out: it falls as the horizon grows, and must not keep the horizon small.
        longer = np.sqrt(_DOUBTS_IN_HORIZON / np.maximum(drift * horizon, 1e-9)) * horizon
        self._horizon = np.minimum(longer, 2 * np.minimum(self._horizon, self.played))

    def _plan(self, horizon: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The cells' caps; the lows of the cells and then of failure; the doubt, and the part of
        it that comes from sure cells."""
        expected = self._recent * horizon
        sure = (expected > SURE_FROM).astype(np.float64)
        caps = np.sqrt(expected)
        caps *= CAP_MARGIN
        caps += expected
        caps += 1
        caps *= sure
        least, most = self._tables.bounds(caps * self._reward)
        count = len(horizon)
        caps, sure, least, most = (each.reshape(-1, count) for each in (caps, sure, least, most))
        low = np.empty((len(caps) + 1, count))
        np.multiply(least, sure, out=low[:-1])
        np.maximum(1 - total(most), 0, out=low[-1])
        doubt = np.minimum(np.maximum(1 - total(low), 1e-18), 1 - 1e-16)
        most -= least
        most *= sure
        return caps, low, doubt, total(most)

    def _by_block(self, block_of: Indices) -> Iterator[tuple[np.random.Generator, slice]]:
        borders = block_of.searchsorted(np.arange(len(self._rngs) + 1)).tolist()
        for rng, (start, stop) in zip(self._rngs, pairwise(borders), strict=True):
            if stop > start:
                yield rng, slice(start, stop)


def up_to_first_excess(counts: Indices, caps: Floats, rng: np.random.Generator) -> Indices:
    """The counts up to and including the first success past a cap, with rounds in random order.

    Rows are runs, and the last column of `counts` is failure, which has no cap. If every round
    gets a uniform time, the k-th of n falls at a Beta(k, n − k + 1) time, with the k − 1 before it
    uniform up to there.
    """
    allowed = counts.copy()
    allowed[:, :-1] = np.minimum(counts[:, :-1], caps)
    excess = counts > allowed
    times = np.ones(counts.shape)
    times[excess] = rng.beta(allowed[excess] + 1, (counts - allowed)[excess])
    kept = rng.binomial(allowed, times.min(axis=1, keepdims=True) / times)
    kept[np.arange(len(kept)), times.argmin(axis=1)] += 1
    return kept
