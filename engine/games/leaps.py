"""Many rounds of a game decided at once, with the same distribution as playing them.

While no cell has more successes than its cap, each outcome's chance stays above a fixed low. So a
round is either sure, and drawn from the lows whatever the weights, or else doubtful, and played at
the true weights. A stretch is a multinomial draw of sure rounds and the doubtful round after them.
A leap is one or more stretches, cut short at its horizon or at the first success past a cap.
docs/games.md has the argument.

Arrays have three axes: the outcome (each cell, then failure), the stretch, and the run.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games.bounds import Tables
from engine.games.game import Indices
from engine.statistics import Floats

# These tune speed alone: leaps are exact at any values.
SURE_FROM = 0.05  # A cell with fewer successes expected in a horizon is left to doubtful rounds.
_CAP_MARGIN = 2.5  # Standard deviations above the successes expected.


class Plan(NamedTuple):
    caps: Floats
    low: Floats
    doubt: Floats  # By run: the chance that a round is doubtful.
    drift: Floats  # By run: the part of the doubt that a shorter horizon would shrink.


class Leap(NamedTuple):
    rounds: Indices
    successes: Floats
    chances: Floats  # Of the cells, near the leap's end.


def plan(tables: Tables, chances: Floats, horizon: Floats) -> Plan:
    """Caps and lows for `horizon` rounds. The `chances` need only be about right."""
    expected = chances * horizon
    sure = (expected > SURE_FROM).astype(np.float64)
    caps = np.sqrt(expected)
    caps *= _CAP_MARGIN
    caps += expected
    caps += 1
    caps *= sure
    least, most, ordered = tables.bounds(caps)
    low = np.empty((len(caps) + 1, *caps.shape[1:]))
    np.multiply(least, sure, out=low[:-1])
    np.maximum(1 - np.add.reduce(most), 0, out=low[-1])
    most *= sure
    most -= low[:-1]
    if ordered is not None:
        caps[ordered] = low[:-1][ordered] = 0
    doubt = np.minimum(np.maximum(1 - np.add.reduce(low)[0], 1e-18), 1 - 1e-16)
    return Plan(caps, low, doubt, np.add.reduce(most)[0])


def leap(
    tables: Tables, planned: Plan, horizon: Floats, stretches: int, rng: np.random.Generator
) -> Leap:
    """Decide from 1 to `horizon` rounds of each run, and reinforce `tables`."""
    caps, low, doubt, _ = planned
    size = stretches, len(horizon)
    waits = np.floor(rng.standard_exponential(size) / -np.log1p(-doubt))  # Geometric, from 0.
    np.minimum(waits, horizon, out=waits)
    left_after = horizon - np.add.accumulate(waits + 1)
    doubtful = left_after >= 0
    sure_rounds = np.maximum(np.minimum(waits, left_after + waits + 1), 0).astype(np.intp)
    odds = low / np.maximum(np.add.reduce(low), 1e-300)
    drawn = rng.multinomial(sure_rounds, odds[:, 0].T)
    counts = drawn.transpose(2, 0, 1).astype(np.float64, order="C")
    luck = rng.random(size) * doubt

    before = counts if stretches == 1 else np.add.accumulate(counts, 1)
    chances = tables.chances(before[:-1])
    outcome = _doubtful_outcome(chances, low, luck)
    if stretches > 1:
        # That guess left out the earlier doubtful rounds. With the guesses put in, each stretch is
        # right up to and including the first whose outcome changes, and the leap ends there.
        guess = outcome
        guessed = np.add.accumulate(_marked(guess, len(low)), 1)
        ends = np.logical_or.reduce(before[:-1] + guessed[:-1] > caps) | ~doubtful
        before[:, 1:] += guessed[:, :-1]
        chances = tables.chances(before[:-1])
        outcome = _doubtful_outcome(chances, low, luck)
        ends |= outcome != guess
        ends[-1] = True
        last = ends.argmax(0) * size[1] + np.arange(size[1])
        before, counts, chances = (
            each.reshape(len(each), 1, -1).take(last, -1) for each in (before, counts, chances)
        )
        outcome, doubtful = outcome.take(last)[None], doubtful.take(last)[None]

    (cut,) = np.logical_or.reduce(before[:-1, 0] > caps[:, 0]).nonzero()
    if len(cut):
        stretch = counts[:, 0, cut]
        earlier = before[:, 0, cut] - stretch
        kept, outcome[0, cut] = before_excess(stretch, caps[:, 0, cut] - earlier[:-1], rng)
        before[:, 0, cut], doubtful[0, cut] = earlier + kept, True

    won = doubtful & (outcome < len(caps))
    tables.reinforce(before[:-1], _marked(outcome, len(caps), won))
    successes = np.add.reduce(before[:-1])
    rounds = (successes + before[-1] + doubtful)[0].astype(np.intp)
    return Leap(rounds, (successes + won)[0], chances)


def next_horizon(planned: Plan, horizon: Floats, stretches: int) -> Floats:
    """The horizon that should just hold the stretches. Drift grows in proportion to it.

    The doubt of rare cells is left out: only a longer horizon makes them sure, so they must not
    keep it short.
    """
    return np.sqrt((stretches + 0.3) * horizon / np.maximum(planned.drift, 1e-18))


def _doubtful_outcome(chances: Floats, low: Floats, luck: Floats) -> Indices:
    running = chances - low[:-1]
    if luck.size < 256:
        np.add.accumulate(running, 0, None, running)
    else:  # The same, and quicker for long rows.
        for earlier, later in pairwise(running):
            later += earlier
    outcome: Indices = np.add.reduce(running <= luck, 0, np.intp)
    return outcome


def _marked(outcome: Indices, outcomes: int, where: NDArray[np.bool_] | bool = True) -> Floats:
    """A count of 1 for each outcome. One that is out of range must be masked by `where`."""
    marks = np.zeros((outcomes, *outcome.shape))
    marks.put(outcome.ravel() * outcome.size + np.arange(outcome.size), where, "wrap")
    return marks


def before_excess(
    counts: Floats, caps: Floats, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """The counts before the first success past a cap, and its cell, with rounds in random order.

    If every round gets a uniform time, the k-th of n falls at a Beta(k, n − k + 1) time, and the
    k − 1 before it are uniform up to there.
    """
    allowed = counts.astype(np.intp)
    allowed[:-1] = np.minimum(counts[:-1], caps)
    excess = counts > allowed
    times = np.ones(counts.shape)
    times[excess] = rng.beta(allowed[excess] + 1, (counts - allowed)[excess])
    return rng.binomial(allowed, times.min(axis=0) / times), times.argmin(axis=0)
