"""Packing blocks into batches. How they are packed changes no number."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import ceil

from sigtui.runs.tasks import Block

# More blocks than this make a batch's reports too slow to show live.
MAX_BLOCKS = 256


def packed(blocks: Iterable[Block], slots: int) -> list[list[Block]]:
    """Batches of about an efficient size, and enough of them to keep `slots` workers busy."""
    kinds: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        key = block.model.batch_key
        kinds[(block.cell, block.number) if key is None else ("shared", key)].append(block)
    spread_over = slots if len(kinds) < slots else 1
    return [batch for kind in kinds.values() for batch in _split(kind, spread_over)]


def _split(blocks: list[Block], multiple: int) -> list[list[Block]]:
    shares = [max(block.model.batch_share(block.number), 1 / MAX_BLOCKS) for block in blocks]
    total = sum(shares)
    count = ceil(max(round(total, 6), 1) / multiple) * multiple
    batches: dict[int, list[Block]] = defaultdict(list)
    filled = 0.0
    for block, share in zip(blocks, shares, strict=True):
        batches[int((filled + share / 2) / total * count)].append(block)
        filled += share
    return list(batches.values())
