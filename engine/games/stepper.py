"""What the game models share: cutting runs into blocks, and moving blocks on by a stride."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from engine.games.game import Game, Indices, Shape, Weights, without_floor
from engine.games.rounds import Block, Players
from engine.model import Model, P
from engine.randomness import generator, restored, saved
from engine.report import Arrays, Curve, Report
from engine.statistics import Floats

_BLOCK_RUNS = 1000
_BLOCK_WEIGHTS = 2**20  # 8 MB. Scratch is a few times that.
_BATCH_RUNS = 2000
_BATCH_BLOCKS = 200
_STRIDE_SECONDS = 0.05  # By the estimates below, never by the clock.
_SAMPLE_ROUNDS = 15  # A sample point costs about as much as this many rounds.
_POINTS = 100


class Phase(NamedTuple):
    rounds: int
    among: int | None = None  # Only this many of the first items are in play; None: all.


class GameModel(Model[P]):
    """A block's state holds its generator, its curves' sums, and arrays with a row for each run."""

    curves: ClassVar[tuple[str, ...]]
    shape: Shape
    runs: int
    phases: Sequence[Phase]

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @classmethod
    @abstractmethod
    def observe(cls, cells: Sequence[tuple[Self, int]], runs: Arrays, played: int) -> Arrays:
        """Each run's value for every curve, and more. Each cell comes with its count of runs."""

    @abstractmethod
    def units(self, state: Arrays) -> Arrays:
        """The columns that the metrics come from."""

    @property
    def rounds(self) -> int:
        return sum(phase.rounds for phase in self.phases)

    @cached_property
    def points(self) -> Indices:
        """The rounds at which curves are sampled, closest where a phase begins."""
        parts, start = [], 0
        for rounds, _ in self.phases:
            if len(self.phases) == 1:
                steps = np.geomspace(1, rounds, _POINTS)
            else:
                steps = 1 + (rounds - 1) * np.linspace(0, 1, _POINTS // 2) ** 3
            parts.append(start + np.rint(steps).astype(np.intp))
            start += rounds
        return np.unique(np.concatenate(parts))

    def phase_of(self, round_number: int) -> Phase:
        """The phase that a round, counted from 1, belongs to."""
        return self.phases[0 if round_number <= self.phases[0].rounds else -1]

    @property
    def blocks(self) -> int:
        return -(-self.runs // min(_BLOCK_RUNS, _BLOCK_WEIGHTS // self.shape.weights))

    def _runs_of(self, block: int) -> range:
        return range(self.runs * block // self.blocks, self.runs * (block + 1) // self.blocks)

    def _round_seconds(self, runs: int) -> float:
        """A rough guess, for one round of a batch."""
        states, signals, senders = self.shape
        choices = senders * signals + states
        spilled = self.shape.weights / 2 if self.game.rule.spills else 0
        return 15e-6 + runs * (15 + 4 * choices + spilled) * 1e-9

    def cost(self, block: int) -> float:
        return self.rounds * self._round_seconds(len(self._runs_of(block)))

    @property
    def batch_key(self) -> Hashable:
        return self.name, self.shape, tuple(self.phases), self.game.rule

    def batch_share(self, block: int) -> float:
        runs = len(self._runs_of(block))
        weights = self.shape.weights
        # A block also brings tables of payoffs and similarities.
        memory = (runs + min(weights, 128)) * weights / _BLOCK_WEIGHTS
        return min(1.0, max(runs / _BATCH_RUNS, memory, 1 / _BATCH_BLOCKS))

    def start(self, block: int) -> Arrays:
        numbers = self._runs_of(block)
        sender, receiver = self.game.fresh_weights(len(numbers), self.game.mirrored)
        state: Arrays = {
            "rng": saved(generator(self.parameters.seed, block)),
            "sums": np.zeros((len(self.curves), 3, len(self.points))),
            "run": np.arange(numbers.start, numbers.stop) + 1,
            "played": np.zeros(len(numbers), dtype=np.intp),
            "earned": np.zeros((len(numbers), 2)),  # Successes and payoffs.
            "sender": sender,
        }
        return state if receiver is None else state | {"receiver": receiver}

    @classmethod
    def advance(cls, batch: Sequence[tuple[Self, Arrays]]) -> None:
        first, states = batch[0][0], [state for _, state in batch]
        cells = [(cell, len(state["run"])) for cell, state in batch]
        blocks = [Block(c.game, len(s["run"]), restored(s["rng"])) for c, s in batch]
        starts = np.cumsum([0] + [block.runs for block in blocks])
        names = [name for name in states[0] if name not in ("rng", "sums")]
        runs = {name: np.concatenate([state[name] for state in states]) for name in names}
        sums = np.array([state["sums"] for state in states])

        played = int(runs["played"][0])
        phase = first.phase_of(played + 1)
        players = Players(blocks, weights_in(runs), phase.among)
        allowance = max(1, int(_STRIDE_SECONDS / first._round_seconds(starts[-1])))
        while allowance > 0 and played < first.rounds and first.phase_of(played + 1) is phase:
            point = int(first.points.searchsorted(played, side="right"))
            rounds = min(allowance, int(first.points[point]) - played)
            players.play(rounds, runs["earned"].T)
            played += rounds
            allowance -= rounds + _SAMPLE_ROUNDS
            if played == first.points[point]:
                seen = cls.observe(cells, runs, played)
                terms = sum_terms(np.array([seen[name] for name in cls.curves]))
                sums[..., point] = np.add.reduceat(terms, starts[:-1], axis=-1).transpose(2, 0, 1)
        runs["played"][:] = played

        for number, (state, block) in enumerate(zip(states, blocks, strict=True)):
            own = slice(starts[number], starts[number + 1])
            state.update({name: array[own].copy() for name, array in runs.items()})
            state.update(rng=saved(block.rng), sums=sums[number].copy())

    def progress(self, state: Arrays) -> float:
        return int(state["played"].min()) / self.rounds

    def report(self, state: Arrays) -> Report:
        x = self.points.astype(np.float64)
        reached = self.points <= state["played"].min()
        curves = {
            name: Curve(x, sums * reached)
            for name, sums in zip(self.curves, state["sums"], strict=True)
        }
        units = {"run": state["run"].copy(), "rounds": state["played"].copy(), **self.units(state)}
        if not reached[-1]:
            return Report(curves, units)
        weights = weights_in(state)
        tables = {"sender": weights.sender, "receiver": weights.receiver}
        final = {name: without_floor(table) for name, table in tables.items()}
        return Report(curves, units, {"run": units["run"], **final})

    def curve(self, report: Report, name: str) -> Curve:
        """The named curve, which has no points yet in an empty report."""
        x = self.points.astype(np.float64)
        return report.curves.get(name) or Curve(x, np.zeros((3, len(x))))


def weights_in(arrays: Arrays) -> Weights:
    return Weights(arrays["sender"], arrays.get("receiver"))


def sum_terms(values: Floats) -> Floats:
    """From values by curve and run, what each run adds to the three rows of `Curve.sums`."""
    present = ~np.isnan(values)
    values = np.where(present, values, 0.0)
    return np.stack([present, values, values**2], axis=1)
