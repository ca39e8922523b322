"""What the game models share: cutting runs into blocks, and moving blocks on by a stride."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from engine.games import pace
from engine.games.batch import Batch, stacked
from engine.games.leaps import Leapers
from engine.games.game import Game, Indices, Shape, Weights, without_floor
from engine.games.rounds import Players
from engine.model import Model, P
from engine.randomness import generator, saved
from engine.report import Arrays, Curve, Report

_BLOCK_RUNS = 1000
_BLOCK_WEIGHTS = 2**20  # 8 MB. Scratch is a few times that.
_BATCH_RUNS = 2000
_BATCH_BLOCKS = 200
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

    def cost(self, block: int) -> float:
        runs = len(self._runs_of(block))
        return float(pace.seconds(self.game, runs, self.leaps_from(runs), np.array(self.rounds)))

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

    def leaps_from(self, runs: int) -> int:
        """The round after which a block of this many runs leaps; its last, if it never does."""
        if not self.game.rule.can_leap:
            return self.rounds
        return min(self.rounds, pace.first_leap(self.shape, runs))

    @classmethod
    def advance(cls, batch: Sequence[tuple[Self, Arrays]]) -> None:
        early, late = [], []
        for cell, state in batch:
            played = state["played"].min()
            if played < cell.leaps_from(len(state["run"])):
                early.append((cell, state))
            elif played < cell.rounds:
                late.append((cell, state))
        for members, move in (early, cls._play), (late, cls._leap):
            if members:
                joined = Batch([cell.game for cell, _ in members], [state for _, state in members])
                move([cell for cell, _ in members], joined)
                joined.write_back()

    @classmethod
    def _play(cls, cells: Sequence[Self], batch: Batch) -> None:
        """Round by round, with all runs in step."""
        first, runs = cells[0], batch.runs
        sized = list(zip(cells, batch.sizes, strict=True))
        played = int(runs["played"][0])
        phase = first.phase_of(played + 1)
        end = min(cell.leaps_from(size) for cell, size in sized)
        players = Players(batch.blocks, weights_in(runs), phase.among)
        allowance = pace.rounds_in_stride(first.game, sum(batch.sizes))
        while allowance > 0 and played < end and first.phase_of(played + 1) is phase:
            point = int(first.points.searchsorted(played, side="right"))
            rounds = min(allowance, min(int(first.points[point]), end) - played)
            players.play(rounds, runs["earned"].T)
            played += rounds
            allowance -= rounds
            if played == first.points[point]:
                seen = cls.observe(sized, runs, played)
                batch.tally_all(point, np.array([seen[name] for name in cls.curves]))
                allowance -= pace.rounds_in_sample(first.game, sum(batch.sizes))
        runs["played"][:] = played

    @classmethod
    def _leap(cls, cells: Sequence[Self], batch: Batch) -> None:
        """By leaps. A run that reaches a sample point leaves a copy of its weights and goes on."""
        first, points = cells[0], cells[0].points
        leapers = Leapers(batch.blocks, batch.runs)
        leapers.store(np.flatnonzero(leapers.played == first.rounds))
        arrivals: list[Arrays] = []
        allowance = pace.STRIDE_SECONDS
        while allowance > 0 and len(leapers.places):
            allowance -= pace.leap_seconds(first.shape, len(leapers.places), len(cells))
            point = points.searchsorted(leapers.played, side="right")
            until = points[point]
            leapers.leap(until)
            (arrived,) = (leapers.played == until).nonzero()
            if len(arrived):
                where = {"block": leapers.block_of[arrived], "point": point[arrived]}
                arrivals.append(leapers.weights(arrived) | where)
                if len(finished := arrived[until[arrived] == first.rounds]):
                    leapers.store(finished)
        leapers.store(np.arange(len(leapers.places)))
        if arrivals:
            copies = stacked(arrivals)
            by_block = copies["block"].argsort(kind="stable")
            copies = {name: array[by_block] for name, array in copies.items()}
            counts = np.bincount(copies["block"], minlength=len(cells)).tolist()
            seen = cls.observe(list(zip(cells, counts, strict=True)), copies, first.rounds)
            values = np.array([seen[name] for name in cls.curves])
            batch.tally_each(copies["block"], copies["point"], values)

    def progress(self, state: Arrays) -> float:
        played = state["played"]
        slowest = int(played.min())
        if slowest == self.rounds:
            return 1.0
        # The work of a leap is partly for each run, and partly for the batch while any run is left.
        runs, leaps_from = len(played), self.leaps_from(len(played))
        work = pace.seconds(self.game, runs, leaps_from, np.append(played, [slowest, self.rounds]))
        return min(float((work[:-2].mean() + work[-2]) / 2 / work[-1]), 1 - 1e-12)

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


