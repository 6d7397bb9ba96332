"""The trial loop that every model shares."""

from typing import Any

import numpy as np

from sociometer.models.compiling import kernel


@kernel
def advance(
    step: Any, inputs: np.ndarray, trials: Any, extras: Any, state: np.ndarray, out: np.ndarray, history: np.ndarray
) -> None:
    """Carry on from `state` and `out[0]`, leaving trial t's outputs in `out[t + 1]`.

    `history`, unless it is empty, receives the state in the same way.
    """
    values, row, stride = inputs.ctypes.data, np.uintp(out.ctypes.data), np.uintp(out.strides[0])
    for t in range(len(trials)):
        for column in range(out.shape[1]):
            out[t + 1, column] = out[t, column]
        row += stride
        if trials[t][0] >= 0:  # a row with no rater changes nothing
            step(values, trials[t], state, row, *extras)
        if len(history):
            for i in range(state.shape[0]):
                for j in range(state.shape[1]):
                    history[t + 1, i, j] = state[i, j]


@kernel
def begin(start: Any, inputs: np.ndarray, state: np.ndarray, out: np.ndarray) -> None:
    """Set `state` and `out[0]` to what they are before the first trial."""
    state.fill(0.0)
    out[0].fill(0.0)
    start(inputs.ctypes.data, state, out.ctypes.data)


@kernel
def score(function: Any, inputs: np.ndarray, observations: Any, out: Any, terms: Any, slopes: Any) -> None:
    """Call a compiled likelihood, which Python cannot do directly."""
    function(inputs, observations, out, terms, slopes)


NO_HISTORY = np.empty((0, 0, 0))
