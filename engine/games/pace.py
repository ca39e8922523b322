"""Rough guesses of what work costs. They stand in for the clock, on which no number may depend.

`first_leap` decides how a block uses its random numbers, so a change to it or to the guesses under
it changes the results of a seed, though not their distribution.
"""

import numpy as np

from engine.games.game import Game, Indices, Shape
from engine.statistics import Floats

STRIDE_SECONDS = 0.04


def _basic_round_seconds(shape: Shape, runs: int) -> float:
    choices = shape.senders * (shape.signals + 8) + shape.states
    return 15e-6 + runs * 3e-9 * choices


def round_seconds(game: Game, runs: int) -> float:
    """For one round of a batch."""
    rule, shape = game.rule, game.shape
    seconds = _basic_round_seconds(shape, runs) * (1 if rule.only_successes_count else 1.5)
    return seconds + runs * 1.5e-9 * game.most_spilled_cells


def leap_seconds(shape: Shape, runs: int, blocks: int = 1) -> float:
    """For one leap of a batch."""
    return 100e-6 + blocks * 20e-6 + runs * (100e-9 * shape.states + 30e-9 * shape.cells)


def rounds_in_stride(game: Game, runs: int) -> int:
    return max(1, int(STRIDE_SECONDS / round_seconds(game, runs)))


def rounds_in_sample(game: Game, runs: int) -> int:
    """How many rounds cost as much as the values of the curves at one point."""
    return int((200e-6 + runs * 8e-9 * game.shape.weights) / round_seconds(game, runs))


def _leap_scale(shape: Shape) -> float:
    """After n rounds, a leap decides about this times √n more."""
    return 0.5


def first_leap(shape: Shape, runs: int) -> int:
    """The round from which leaping is cheaper than playing."""
    rounds_in_leap = leap_seconds(shape, runs) / _basic_round_seconds(shape, runs)
    return int((rounds_in_leap / _leap_scale(shape)) ** 2)


def seconds(game: Game, runs: int, leaps_from: int, rounds: Indices) -> Floats:
    """For a block to reach each of `rounds`."""
    played = np.minimum(rounds, leaps_from)
    leaps = 2 * (np.sqrt(rounds) - np.sqrt(played)) / _leap_scale(game.shape)
    return np.asarray(played * round_seconds(game, runs) + leaps * leap_seconds(game.shape, runs))
