"""A signaling game with its learning rule, and the weights of a batch of its runs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Floats

Indices = NDArray[np.intp]

# Weights are floored here and not at 0. It vanishes in any sum with a real weight, and a row of
# nothing else is uniform, which is the rule for an empty row, at no cost in the inner loop.
EMPTY = 1e-100


class Shape(NamedTuple):
    states: int
    signals: int
    senders: int = 1

    @property
    def messages(self) -> int:
        """How many tuples of signals there are. The first sender's is the leading digit."""
        return int(self.signals**self.senders)

    @property
    def cells(self) -> int:
        """How many pairs of a state and a message there are."""
        return self.states * self.messages

    @property
    def weights(self) -> int:
        return self.senders * self.states * self.signals + self.cells


class Rule(NamedTuple):
    """Which parts of the learning rule are at work. Games that agree here run the same code."""

    bush_mosteller: bool
    forgets: bool
    punishes: bool
    pays_by_table: bool
    spills: bool

    @property
    def only_successes_count(self) -> bool:
        """Whether weights change only when the act is the state, and alike for both players."""
        return not (self.bush_mosteller or self.forgets or self.punishes or self.pays_by_table)

    @property
    def can_leap(self) -> bool:
        """Whether a success adds one fixed amount to the weights used, and nothing else moves."""
        return self.only_successes_count and not self.spills


@dataclass(frozen=True, eq=False)
class Game:
    shape: Shape
    initial_weight: float = 1.0
    priors: Floats | None = None  # None: all states are equally likely.
    payoffs: Floats | None = None  # None: 1 where the act is the state, else 0.
    reward: float = 1.0
    punishment: float = 0.0
    forgetting: float = 0.0
    learning_rate: float | None = None  # Given for Bush–Mosteller learning only.
    # Both or neither. Acts are as similar as the states that they answer.
    state_similarity: Floats | None = None
    signal_similarity: Floats | None = None
    inhibition: float = 0.0

    @cached_property
    def rule(self) -> Rule:
        return Rule(
            bush_mosteller=self.learning_rate is not None,
            forgets=self.forgetting > 0,
            punishes=self.punishment > 0,
            pays_by_table=self.payoffs is not None,
            spills=self.state_similarity is not None,
        )

    @property
    def mirrored(self) -> bool:
        """Whether the receiver's table always equals the transpose of the sender's."""
        return self.shape.senders == 1 and self.rule.only_successes_count

    @property
    def state_chances(self) -> Floats:
        states = self.shape.states
        return np.full(states, 1 / states) if self.priors is None else self.priors

    @property
    def payoff_table(self) -> Floats:
        return np.eye(self.shape.states) if self.payoffs is None else self.payoffs

    @property
    def success_table(self) -> Floats:
        """1 where an act pays, and no other pays more in that state."""
        payoffs = self.payoff_table
        best = (payoffs > 0) & (payoffs == payoffs.max(axis=1, keepdims=True))
        return np.asarray(best, dtype=np.float64)

    @cached_property
    def most_spilled_cells(self) -> int:
        """How many weights one reward can reach through similarity."""
        if self.state_similarity is None or self.signal_similarity is None:
            return 0
        tables = self.state_similarity, self.signal_similarity
        states, signals = (int(np.count_nonzero(table, axis=1).max()) for table in tables)
        return states * int(signals**self.shape.senders + signals * self.shape.senders)

    def fresh_weights(self, runs: int, mirrored: bool) -> "Weights":
        states, signals, senders = self.shape

        def table(*size: int) -> Floats:
            start = 1 / size[-1] if self.rule.bush_mosteller else self.initial_weight
            return np.full((runs, *size), start)

        receiver = None if mirrored else table(self.shape.messages, states)
        return Weights(table(senders, states, signals), receiver)


class Weights(NamedTuple):
    sender: Floats  # Run, sender, state, signal.
    own_receiver: Floats | None  # Run, message, act. None where it mirrors the sender.

    @property
    def receiver(self) -> Floats:
        mirror = self.sender[:, 0].swapaxes(1, 2)
        return mirror if self.own_receiver is None else self.own_receiver


def without_floor(weights: Floats) -> Floats:
    """A copy to show or store, in which an emptied weight reads 0."""
    return np.where(weights > EMPTY, weights, 0.0)
