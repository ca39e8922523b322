"""The chance of each success in the basic game, and how far it can move during a leap.

A success is a cell: a state and a message. Arrays have the run on their last axis.
"""

from typing import NamedTuple

import numpy as np

from engine.games.chances import over_messages, shares, total
from engine.games.game import Indices
from engine.statistics import Floats


class Tables(NamedTuple):
    priors: Floats  # State, 1, run.
    receiver: Floats  # Act, message, run: transposed, so that its entries are the cells.
    own_sender: Floats | None  # Sender, state, signal, run. None where it equals `receiver`.

    @property
    def sender(self) -> Floats:
        return self.receiver[None] if self.own_sender is None else self.own_sender

    def chances(self) -> Floats:
        """Each cell's chance of a success in the next round."""
        return self._joint(shares(self.sender), self.receiver / total(self.receiver))

    def bounds(self, gains: Floats) -> tuple[Floats, Floats]:
        """The least and the most of `chances` while each cell gains at most its `gains`."""
        sender_low, sender_high = _share_bounds(self.sender, self._by_sender(gains), 2)
        receiver_low, receiver_high = _share_bounds(self.receiver, gains, 0)
        return self._joint(sender_low, receiver_low), self._joint(sender_high, receiver_high)

    def reinforce(self, gains: Floats) -> None:
        np.add(self.receiver, gains, out=self.receiver)
        if self.own_sender is not None:
            np.add(self.own_sender, self._by_sender(gains), out=self.own_sender)

    def reinforce_one(self, cells: Indices, runs: Indices, gains: Floats) -> None:
        """As `reinforce`, for one cell in each of some runs."""
        self.receiver.reshape(-1, self.receiver.shape[-1])[cells, runs] += gains
        if self.own_sender is not None:
            senders, states, signals, _ = self.own_sender.shape
            state, *sent = np.unravel_index(cells, (states, *[signals] * senders))
            self.own_sender[np.arange(senders)[:, None], state, sent, runs] += gains

    def _joint(self, sender_shares: Floats, receiver_shares: Floats) -> Floats:
        receiver_shares *= over_messages(sender_shares)
        receiver_shares *= self.priors
        return receiver_shares

    def _by_sender(self, gains: Floats) -> Floats:
        """What each weight of each sender gains, when the cells gain this."""
        senders, states, signals, runs = self.sender.shape
        if senders == 1:
            return gains[None]
        split = (gains.reshape(states, signals**k, signals, -1, runs) for k in range(senders))
        return np.array([total(total(digits, 3), 1) for digits in split])


def _share_bounds(weights: Floats, gains: Floats, axis: int) -> tuple[Floats, Floats]:
    """A share is least if only its rivals along `axis` gain, and most if only it gains."""
    keep_axis = (slice(None),) * axis + (None,)
    urns = total(weights, axis)[keep_axis]
    # Rivals' gains first: a tiny urn would be lost in rounding beside the share's own gain.
    low = total(gains, axis)[keep_axis] - gains
    low += urns
    np.divide(weights, low, out=low)
    high = weights + gains
    high /= urns + gains
    return low, high
