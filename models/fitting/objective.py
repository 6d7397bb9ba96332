"""The compiled log-likelihood of any model, over the unit cube of its free parameters.

Slopes come in two parts. The likelihood, where the time goes, gives its own exactly. The trial rule is cheap and
is written once, without slopes, so it is run again with each of its parameters nudged.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from sociometer.models.compiling import helper, kernel
from sociometer.models.loop import advance, begin
from sociometer.models.parameter import along

NUDGE = 1e-7

#: A free parameter's range and scale. `ceiling` is the position of the parameter that it may not exceed, or -1.
AXIS = np.dtype([("low", "f8"), ("high", "f8"), ("pole", "f8"), ("ceiling", "i8")])

_along = helper(along)


class Packed(NamedTuple):
    """All that the compiled code needs of one model and one person."""

    axes: np.ndarray
    sources: np.ndarray  # for each input, the free parameter that it takes, or -1 to keep its constant
    constants: np.ndarray
    rule_inputs: int  # how many of the inputs, from the first, go to the rule
    outputs: int
    state_shape: tuple[int, int]
    trials: np.ndarray
    extras: tuple
    observations: np.ndarray


class Scratch(NamedTuple):
    """Working arrays, made once for a whole search. Row 1 of `inputs` and `out` holds the nudged run."""

    values: np.ndarray
    inputs: np.ndarray
    state: np.ndarray
    out: np.ndarray
    history: np.ndarray
    terms: np.ndarray
    slopes: np.ndarray
    scores: np.ndarray


@helper
def scratch_for(packed: Packed) -> Scratch:
    k, n, inputs = len(packed.axes), len(packed.observations), len(packed.sources)
    return Scratch(
        np.zeros(k),
        np.zeros((2, inputs)),
        np.zeros(packed.state_shape),
        np.zeros((2, len(packed.trials) + 1, packed.outputs)),
        np.zeros((0, 0, 0)),
        np.zeros(n),
        np.zeros((n, packed.outputs + inputs - packed.rule_inputs)),
        np.zeros((k, n)),
    )


@helper
def _decode(packed: Packed, unit: np.ndarray, values: np.ndarray, inputs: np.ndarray) -> None:
    for j in range(len(unit)):
        axis = packed.axes[j]
        values[j] = _along(unit[j], axis.low, values[axis.ceiling] if axis.ceiling >= 0 else axis.high, axis.pole)
    for i in range(len(inputs)):
        inputs[i] = values[packed.sources[i]] if packed.sources[i] >= 0 else packed.constants[i]


@helper
def _roll(start: Any, step: Any, packed: Packed, work: Scratch, which: int) -> None:
    begin(start, work.inputs[which], work.state, work.out[which])
    advance(step, work.inputs[which], packed.trials, packed.extras, work.state, work.out[which], work.history)


@helper
def evaluate(start: Any, step: Any, score: Any, packed: Packed, work: Scratch, unit: np.ndarray) -> float:
    """The log-likelihood at `unit`, or minus infinity where the model gives no number."""
    _decode(packed, unit, work.values, work.inputs[0])
    _roll(start, step, packed, work, 0)
    score(work.inputs[0, packed.rule_inputs :], packed.observations, work.out[0], work.terms, work.slopes)
    total = 0.0
    for term in work.terms:
        total += term
    return total if np.isfinite(total) else -np.inf


@register_jitable(fastmath={"reassoc", "contract"})  # lets the sums use vector instructions
def _moments(scores: np.ndarray, gradient: np.ndarray, information: np.ndarray) -> None:
    for a in range(len(scores)):
        total = 0.0
        for i in range(scores.shape[1]):
            total += scores[a, i]
        gradient[a] = total
        for b in range(a + 1):
            total = 0.0
            for i in range(scores.shape[1]):
                total += scores[a, i] * scores[b, i]
            information[a, b] = information[b, a] = total


@helper
def differentiate(
    start: Any,
    step: Any,
    packed: Packed,
    work: Scratch,
    unit: np.ndarray,
    gradient: np.ndarray,
    information: np.ndarray,
) -> None:
    """After `evaluate` at `unit`: the gradient, and the sum of each observation's gradient times itself."""
    inputs, out, slopes, scores, seen = work.inputs, work.out, work.slopes, work.scores, packed.observations
    scores.fill(0.0)
    for j in range(len(unit)):
        here = unit[j]
        nudge = NUDGE if here < 0.5 else -NUDGE
        unit[j] = here + nudge
        _decode(packed, unit, work.values, inputs[1])
        unit[j] = here
        per_nudge, moves_rule = 1 / nudge, False
        for i in range(inputs.shape[1]):
            change = (inputs[1, i] - inputs[0, i]) * per_nudge
            if change != 0 and i < packed.rule_inputs:
                moves_rule = True
            elif change != 0:
                column = packed.outputs + i - packed.rule_inputs
                for o in range(len(seen)):
                    scores[j, o] += slopes[o, column] * change
        if moves_rule:
            _roll(start, step, packed, work, 1)
            for o in range(len(seen)):
                row, total = seen[o].row, 0.0
                for column in range(packed.outputs):
                    if slopes[o, column] != 0:  # an output that nothing scores may be missing
                        total += slopes[o, column] * (out[1, row, column] - out[0, row, column])
                scores[j, o] += total * per_nudge
    _moments(scores, gradient, information)


@kernel
def log_likelihoods(start: Any, step: Any, score: Any, packed: Packed, units: np.ndarray) -> np.ndarray:
    """The log-likelihood at each row of `units`."""
    work, found = scratch_for(packed), np.empty(len(units))
    for row in range(len(units)):
        found[row] = evaluate(start, step, score, packed, work, units[row])
    return found


@kernel
def slope(start: Any, step: Any, score: Any, packed: Packed, unit: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood at `unit`, its gradient and the information."""
    work, gradient, information = scratch_for(packed), np.zeros(len(unit)), np.zeros((len(unit), len(unit)))
    value = evaluate(start, step, score, packed, work, unit)
    differentiate(start, step, packed, work, unit, gradient, information)
    return value, gradient, information
