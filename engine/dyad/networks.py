"""The subnetworks of many dyads, advanced together one step of talk at a time.

numpy is slow per call and fast per element. So the working shifts (see `layout`) of all lanes and
conditions are the columns of one buffer, and a step is some twenty calls that allocate nothing.

No operation mixes the columns of different dyads, and each unit adds its inputs in an order that
absent links do not alter. So a dyad's numbers do not depend on what else is in the batch.
"""

from collections.abc import Iterator
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.dyad import handovers, layout
from engine.dyad.feed import Feed
from engine.dyad.vectors import Singles
from engine.dyad.wiring import Wiring
from engine.report import Arrays

_CACHE_LINE = 64
_STEPS_AHEAD = 32
_PRODUCTION, _COMPREHENSION = np.s_[:, 0::2], np.s_[:, 1::2]


@np.errstate()  # Restores numpy's buffer size.
def run(wiring: Wiring, state: Arrays, feed: Feed, rates: Singles) -> Singles:
    """Take the feed's steps, at a learning rate for each (step, lane). Changes `state` in place.

    Returns the outputs: (step, output, lane, condition, role).
    """
    p = wiring.parameters
    part, units, outs = layout.rows(wiring), p.hidden, wiring.output_size
    shifts = state["shifts"] = np.ascontiguousarray(state["shifts"])
    lanes, _, height, *group = shifts.shape
    width = lanes * prod(group)

    working = _aligned(height, width)
    by_lane = working.reshape(height, lanes, *group).swapaxes(0, 1)
    by_lane[...] = shifts[np.arange(lanes), state["speakers"]]

    changes = _aligned(part["output_weights"].stop, width)
    weights = working[: len(changes)]
    diagonals, diagonal_changes = (
        each[part["diagonals"]].reshape(-1, units * width) for each in (weights, changes)
    )
    output_weights, output_changes = (
        each[part["output_weights"]].reshape(-1, outs, width) for each in (weights, changes)
    )
    unit_weights = output_weights[:units]

    inputs = working[part["own"].start : part["own_again"].stop]
    window = sliding_window_view(inputs.reshape(-1), units * width)[:-1:width]
    given = working[part["word"].start : part["bias"].start]
    own, own_again, shared, heard, last_output = (
        working[part[name]] for name in ("own", "own_again", "speaker", "word", "last_output")
    )
    reads_speaker = np.tile(wiring.readers("speaker")[:, 1], lanes)

    hidden_and_bias = _aligned(units + 1, width)
    hidden_and_bias[units] = 1
    hidden, senders = hidden_and_bias[:units], hidden_and_bias[:, None]
    error, slope = _aligned(2, outs, width)
    hidden_error, hidden_slope = _aligned(2, units, width)
    hidden_row, hidden_error_row = hidden.reshape(-1), hidden_error.reshape(-1)
    outputs = _aligned(len(rates), outs, width)

    # Arrays and local names: the loop would notice a scalar's conversion or a module's look-up.
    half, one = np.array(0.5, np.float32), np.array(1, np.float32)
    add, subtract, multiply, tanh, einsum = np.add, np.subtract, np.multiply, np.tanh, np.einsum
    shares_state, hears_output = bool(shared.size), bool(last_output.size)
    printed = p.output_delta == "printed"
    # With more room, numpy would copy the window's rows to a buffer before it multiplies them.
    np.setbufsize(16 * (units * width // 16 + 1))

    def activate() -> None:
        einsum("dk,dk->k", diagonals, window, out=hidden_row)
        # The logistic function, in a form that cannot overflow.
        tanh(multiply(hidden, half, hidden), hidden)
        add(multiply(hidden, half, hidden), half, hidden)

    for due, known, target, rate, learns, output in zip(
        handovers.schedule(wiring, state, feed, by_lane),
        _known_inputs(wiring, state, feed),
        _by_column(feed.targets, width),
        _by_column(np.broadcast_to(rates[:, None], feed.targets.shape), width),
        (rates.max(axis=1) > 0).tolist(),
        outputs,
        strict=True,
    ):
        for action in due:
            action()
        given[...] = known
        if hears_output:
            heard[_COMPREHENSION] = last_output[_PRODUCTION]
        activate()
        if shares_state:  # Production's state is right by now, and the listener can read it.
            multiply(hidden[_PRODUCTION], reads_speaker, shared[_COMPREHENSION])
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


def _aligned(*shape: int) -> Singles:
    """An empty array that starts on a cache line, where long rows are added twice as fast."""
    size = prod(shape)
    spare = np.empty(size + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + size].reshape(shape)


def _by_column(values: Singles, width: int, mask: Singles | None = None) -> Iterator[Singles]:
    """Each step's values, with a lane's repeated for its columns. A few at a time stay in cache."""
    for start in range(0, len(values), _STEPS_AHEAD):
        ahead = values[start : start + _STEPS_AHEAD].repeat(width // values.shape[-1], axis=-1)
        yield from ahead if mask is None else ahead * mask


def _known_inputs(wiring: Wiring, state: Arrays, feed: Feed) -> Iterator[Singles]:
    """The inputs that follow from the talk alone: the word, its channels, the common ground."""
    p = wiring.parameters
    readers = np.tile(wiring.readers("ground").reshape(-1), feed.words.shape[-1])
    known = np.concatenate([feed.words, feed.channels], axis=1)
    if not readers.any():
        return _by_column(known, readers.size)
    rate = np.float32(p.ground_rate)
    grounds, earlier = rate * feed.words, state["ground"]
    for ground, kept in zip(grounds, (1 - rate) * ~feed.opens, strict=True):
        ground += kept * earlier
        earlier = ground
    state["ground"] = earlier.copy()
    known = np.concatenate([known, grounds], axis=1)
    mask = np.ones((known.shape[1], readers.size), np.float32)
    mask[-p.dimensions :] = readers
    return _by_column(known, readers.size, mask)
