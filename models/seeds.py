"""Random numbers come from explicit seeds, never from global state."""

from numbers import Integral

import numpy as np

from sociometer.models.errors import InputError


def generator(seed: int, *stream: int) -> np.random.Generator:
    """A generator for `seed`. Each `stream` is independent of the others."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed}.")
    return np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=stream))
