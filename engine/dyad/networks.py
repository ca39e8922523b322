"""The subnetworks of many dyads, advanced together one step of talk at a time.

numpy is slow per call and fast per element, which shapes everything here:

- Only a speaker's production and a listener's comprehension work in a step. Call them a *shift*.
  The working shifts of all lanes and conditions are the columns of one buffer, and a lane's
  columns are exchanged for its other shift when the speaker changes.
- Input weights are kept by diagonals: entry (d, unit) weighs input d + unit, counted round the
  end. A sliding window on the inputs then lines up with a whole diagonal of every subnetwork,
  so the two largest products run over long contiguous rows.

No operation mixes the columns of different dyads, and each unit adds its inputs in an order that
absent links do not alter. So a dyad's numbers do not depend on what else is in the batch.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.dyad.feed import Feed
from engine.dyad.vectors import Singles
from engine.dyad.wiring import Weights, Wiring, stacked
from engine.report import Arrays

_RESTING = 0.5  # Every hidden unit, when a conversation starts.
_PRODUCTION, _COMPREHENSION = np.s_[:, 0::2], np.s_[:, 1::2]


def _rows(wiring: Wiring) -> dict[str, slice]:
    """Where each part of a subnetwork lies in its column."""
    p = wiring.parameters
    return stacked(
        {
            "diagonals": wiring.input_size * p.hidden,
            "output_weights": (p.hidden + 1) * wiring.output_size,
            "inputs": wiring.input_size,
            "own_again": p.hidden,  # The first inputs once more, for the window to slide onto.
            "last_output": p.dimensions * (p.listener_hears == "output"),
        }
    )


def _diagonals(wiring: Wiring) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The input and the unit of each weight, in the order in which they are kept."""
    diagonal, unit = np.indices((wiring.input_size, wiring.parameters.hidden)).reshape(2, -1)
    return (diagonal + unit) % wiring.input_size, unit


# Indexes (agent, role) by (shift, role), and the reverse: in shift s, agent s speaks.
_BY_SHIFT = (np.array([[0, 1], [1, 0]]), np.array([[0, 1], [0, 1]]))


def packed(wiring: Wiring, weights: Weights) -> Arrays:
    """The state of networks with these weights, whose leading axes are (lane, condition)."""
    rows = _rows(wiring)
    lanes, conditions, *dyad = weights.hidden.shape[:4]
    columns = np.zeros((lanes, conditions, *dyad, rows["last_output"].stop), np.float32)
    columns[..., rows["diagonals"]] = weights.hidden[..., *_diagonals(wiring)]
    columns[..., rows["output_weights"]] = weights.output.reshape(*columns.shape[:-1], -1)
    columns[..., rows["inputs"].stop - 1] = 1
    return {
        # (lane, shift, row, condition, role)
        "shifts": columns[:, :, *_BY_SHIFT].transpose(0, 2, 4, 1, 3).copy(),
        "speakers": np.zeros(lanes, np.int8),
        "ground": np.zeros((wiring.parameters.dimensions, lanes), np.float32),
    }


def unpacked(wiring: Wiring, state: Arrays) -> Weights:
    rows, units = _rows(wiring), wiring.parameters.hidden
    columns = state["shifts"].transpose(0, 3, 1, 4, 2)[:, :, *_BY_SHIFT]
    hidden = np.empty((*columns.shape[:-1], wiring.input_size, units), np.float32)
    hidden[..., *_diagonals(wiring)] = columns[..., rows["diagonals"]]
    output = columns[..., rows["output_weights"]].reshape(*columns.shape[:-1], units + 1, -1)
    return Weights(hidden, output.copy())


def run(wiring: Wiring, state: Arrays, feed: Feed, rates: Singles) -> Singles:
    """Take the feed's steps, at a learning rate for each (step, lane). Changes `state` in place.

    Returns the outputs: (step, output, lane, condition, role).
    """
    p = wiring.parameters
    rows, units, outs = _rows(wiring), p.hidden, wiring.output_size
    shifts = state["shifts"]
    lanes, _, height, *group = shifts.shape
    group_size = shifts[0, 0, 0].size
    width = lanes * group_size

    def buffer(*shape: int) -> Singles:
        return np.empty((*shape, width), np.float32)

    working = buffer(height)
    by_lane = working.reshape(height, lanes, *group).swapaxes(0, 1)
    by_lane[...] = shifts[np.arange(lanes), state["speakers"]]
    handovers = _handovers(wiring, state, feed, by_lane)

    changes = buffer(rows["output_weights"].stop)
    weights = working[: len(changes)]
    diagonals, diagonal_changes = (
        each[rows["diagonals"]].reshape(-1, units * width) for each in (weights, changes)
    )
    output_weights, output_changes = (
        each[rows["output_weights"]].reshape(-1, outs, width) for each in (weights, changes)
    )
    unit_weights = output_weights[:units]

    inputs = working[rows["inputs"].start : rows["own_again"].stop]
    window = sliding_window_view(inputs.reshape(-1), units * width)[:-1:width]
    own, own_again = inputs[wiring.inputs["own"]], working[rows["own_again"]]
    given = inputs[wiring.inputs["word"].start : wiring.inputs["bias"].start]
    heard, last_output = inputs[wiring.inputs["word"]], working[rows["last_output"]]
    shared = inputs[wiring.inputs["speaker"]][_COMPREHENSION]
    reads_speaker = np.tile(wiring.readers("speaker")[:, 1], lanes)

    hidden_and_bias = np.ones((units + 1, width), np.float32)
    hidden, senders = hidden_and_bias[:units], hidden_and_bias[:, None]
    hidden_row = hidden.reshape(-1)
    error, slope = buffer(2, outs)
    hidden_error, hidden_slope = buffer(2, units)
    hidden_error_row = hidden_error.reshape(-1)
    outputs = buffer(len(rates), outs)

    # Arrays and local names: the loop would notice a scalar's conversion or a module's look-up.
    half, one = np.array(0.5, np.float32), np.array(1, np.float32)
    add, subtract, multiply, tanh, einsum = np.add, np.subtract, np.multiply, np.tanh, np.einsum
    shares_state, hears_output = bool(shared.size), bool(last_output.size)
    printed = p.output_delta == "printed"

    def activate() -> None:
        einsum("dk,dk->k", diagonals, window, out=hidden_row)
        # The logistic function, in a form that cannot overflow.
        tanh(multiply(hidden, half, hidden), hidden)
        add(multiply(hidden, half, hidden), half, hidden)

    for due, known, target, rate, learns, output in zip(
        handovers,
        _known_inputs(wiring, state, feed),
        feed.targets.repeat(group_size, axis=-1),
        rates.repeat(group_size, axis=-1),
        (rates.max(axis=1) > 0).tolist(),
        outputs,
        strict=True,
    ):
        for hand_over in due:
            hand_over()
        given[...] = known
        if hears_output:
            heard[_COMPREHENSION] = last_output[_PRODUCTION]
        activate()
        if shares_state:
            multiply(hidden[_PRODUCTION], reads_speaker, shared)
            activate()
        tanh(einsum("hon,hn->on", output_weights, hidden_and_bias, out=output), output)

        if learns:
            subtract(one, multiply(output, output, slope), slope)
            multiply(subtract(target, output, error), slope, error)
            if printed:
                multiply(error, output, error)
            multiply(error, rate, error)
            einsum("hon,on->hn", unit_weights, error, out=hidden_error)
            multiply(subtract(one, hidden, hidden_slope), hidden, hidden_slope)
            multiply(hidden_error, hidden_slope, hidden_error)
            multiply(senders, error, output_changes)
            multiply(window, hidden_error_row, diagonal_changes)
            add(weights, changes, weights)

        own[...] = own_again[...] = hidden
        if hears_output:
            last_output[...] = output[: len(last_output)]

    state["speakers"] = feed.speakers[-1].copy()
    shifts[np.arange(lanes), state["speakers"]] = by_lane
    return outputs.reshape(-1, outs, lanes, *group)


def _known_inputs(wiring: Wiring, state: Arrays, feed: Feed) -> Singles:
    """The inputs that follow from the talk alone: the word, its channels, the common ground."""
    readers = wiring.readers("ground").reshape(-1)
    known = [feed.words, feed.channels]
    if readers.any():
        rate = np.float32(wiring.parameters.ground_rate)
        grounds, kept = rate * feed.words, (1 - rate) * ~feed.opens
        for ground, share in zip(grounds, kept, strict=True):
            ground += share * state["ground"]
            state["ground"] = ground
        state["ground"] = grounds[-1].copy()
        known.append(grounds)
    inputs = np.concatenate(known, axis=1).repeat(readers.size, axis=-1)
    if readers.any():
        inputs[:, -feed.words.shape[1] :] *= np.tile(readers, feed.words.shape[-1])
    return inputs


def _handovers(
    wiring: Wiring, state: Arrays, feed: Feed, working: Singles
) -> list[list[Callable[[], None]]]:
    """For each step, what must happen first in lanes where a turn or a conversation starts."""
    rows, shifts = _rows(wiring), state["shifts"]
    own, sibling = (
        slice(rows["inputs"].start + part.start, rows["inputs"].start + part.stop)
        for part in (wiring.inputs["own"], wiring.inputs["sibling"])
    )
    readers = wiring.readers("sibling")

    def whole(columns: Singles) -> NDArray[np.void]:
        """A lane's subnetworks as one item to a row, which numpy copies several times faster."""
        return columns.reshape(len(columns), -1).view(f"V{readers.nbytes}")[:, 0]

    def handover(lane: int, speaker: int) -> Callable[[], None]:
        outgoing, incoming = shifts[lane, 1 - speaker], shifts[lane, speaker]
        at_work, to_rest, to_work = whole(working[lane]), whole(outgoing), whole(incoming)
        # The siblings of a shift's subnetworks are the other shift's, in the opposite roles.
        links = incoming[sibling]
        siblings = outgoing[own][: len(links), :, ::-1]

        def hand_over() -> None:
            to_rest[...] = at_work
            np.multiply(siblings, readers, links)
            at_work[...] = to_work

        return hand_over

    def open_conversation(lane: int) -> None:
        for columns in (working[lane], *shifts[lane]):
            columns[own] = columns[rows["own_again"]] = _RESTING
            columns[sibling] = _RESTING * readers
            columns[rows["last_output"]] = 0

    actions = [[handover(lane, speaker) for speaker in (0, 1)] for lane in range(len(shifts))]
    due: list[list[Callable[[], None]]] = [[] for _ in feed.speakers]
    changed = np.diff(feed.speakers, axis=0, prepend=state["speakers"][None]).nonzero()
    for step, lane, speaker in np.transpose([*changed, feed.speakers[changed]]).tolist():
        due[step].append(actions[lane][speaker])
    for step, lane in np.argwhere(feed.opens).tolist():
        due[step].append(partial(open_conversation, lane))
    return due
