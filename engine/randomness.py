"""Generators that follow from the seed alone, and whose state is a plain array."""

import zlib

import numpy as np
from numpy.typing import NDArray


def generator(seed: int, *keys: int | str) -> np.random.Generator:
    """The stream for `keys`, such as a block's number, or a fold and a condition's name."""
    spawn_key = [zlib.crc32(key.encode()) if isinstance(key, str) else key for key in keys]
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=spawn_key)))


def saved(rng: np.random.Generator) -> NDArray[np.uint64]:
    state = rng.bit_generator.state
    spare = np.array([state["has_uint32"], state["uinteger"]], dtype=np.uint64)
    return np.concatenate([state["state"]["state"], spare])


def restored(words: NDArray[np.uint64]) -> np.random.Generator:
    bits = np.random.SFC64(0)
    bits.state = {
        "bit_generator": "SFC64",
        "state": {"state": words[:4]},
        "has_uint32": int(words[4]),
        "uinteger": int(words[5]),
    }
    return np.random.Generator(bits)
