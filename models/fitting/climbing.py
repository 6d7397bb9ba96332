"""A local search inside the unit cube, compiled so that threads can run it side by side.

SciPy's bounded optimisers go back to Python at every step, which costs more than our likelihood and holds the GIL.
This is Levenberg-Marquardt. Its curvature is the outer-product information at the current point, which follows a
curved ridge well, corrected by BFGS updates from the last few steps, which mend it where the model fits badly.
"""

from typing import Any

import numpy as np

from sociometer.models.compiling import helper, kernel
from sociometer.models.fitting.objective import Packed, differentiate, evaluate, scratch_for

REMEMBERED = 3  # steps that correct the curvature


@helper
def _correct(curvature: np.ndarray, move: np.ndarray, change: np.ndarray, product: np.ndarray) -> None:
    """Powell's damped BFGS update, which keeps the curvature positive."""
    k, expected, found = len(move), 0.0, 0.0
    for a in range(k):
        product[a] = 0.0
        for b in range(k):
            product[a] += curvature[a, b] * move[b]
        expected += move[a] * product[a]
        found += move[a] * change[a]
    if expected > 1e-14:
        share = 1.0 if found > 0.2 * expected else 0.8 * expected / (expected - found)
        per_found, per_expected = 1 / (share * found + (1 - share) * expected), 1 / expected
        for a in range(k):
            along = (share * change[a] + (1 - share) * product[a]) * per_found
            for b in range(k):
                curvature[a, b] += along * (share * change[b] + (1 - share) * product[b])
                curvature[a, b] -= product[a] * product[b] * per_expected


@helper
def _solve(system: np.ndarray, solution: np.ndarray) -> None:
    """Gaussian elimination of a positive definite system, with its right-hand side as the last column."""
    k = len(solution)
    for a in range(k):
        for b in range(a + 1, k):
            factor = system[b, a] / system[a, a]
            for c in range(a, k + 1):
                system[b, c] -= factor * system[a, c]
    for a in range(k - 1, -1, -1):
        total = system[a, k]
        for b in range(a + 1, k):
            total -= system[a, b] * solution[b]
        solution[a] = total / system[a, a]


@helper
def _propose(unit: np.ndarray, gradient: np.ndarray, curvature: np.ndarray, damping: float, move: np.ndarray) -> float:
    """Set `move` to the damped Newton step that stays in the cube, and return the gain that it promises."""
    k = len(unit)
    system, held = np.zeros((k, k + 1)), np.zeros(k)
    for a in range(k):
        held[a] = (unit[a] <= 0 and gradient[a] <= 0) or (unit[a] >= 1 and gradient[a] >= 0)
        move[a] = 0.0
    for _ in range(k + 1):
        for a in range(k):
            for b in range(k):
                system[a, b] = 0.0 if held[a] else curvature[a, b]
            system[a, a] += 1.0 if held[a] else damping
            system[a, k] = move[a] if held[a] else gradient[a]
        _solve(system, move)
        first, soonest = -1, 1.0  # hold the parameter that meets its bound first, and solve again for the others
        for a in range(k):
            room = 1 - unit[a] if move[a] > 0 else unit[a]
            if not held[a] and room < soonest * abs(move[a]):
                first, soonest = a, room / abs(move[a])
        if first < 0:
            break
        held[first], move[first] = 1.0, 1 - unit[first] if move[first] > 0 else -unit[first]
    gain = 0.0
    for a in range(k):
        gain += gradient[a] * move[a]
        for b in range(k):
            gain -= 0.5 * move[a] * curvature[a, b] * move[b]
    return gain


@helper
def _penalty(unit: np.ndarray, prior: np.ndarray) -> float:
    total = 0.0
    for a in range(len(unit)):
        total += 0.5 * prior[1, a] * (unit[a] - prior[0, a]) ** 2
    return total


@kernel
def climb(
    start: Any,
    step: Any,
    score: Any,
    packed: Packed,
    unit: np.ndarray,
    prior: np.ndarray,
    damping: float,
    steps: int,
    tolerance: float,
    afresh: bool,
) -> float:
    """Move `unit` uphill until steps gain less than `tolerance`, and return the height reached.

    `prior` holds the mean and the precision of a Gaussian penalty. Taking the curvature `afresh` from the
    information at every step is quickest from far away. BFGS alone finishes better, because the information is
    blind to a parameter whose ratings are fitted exactly.
    """
    k, work = len(unit), scratch_for(packed)
    gradient, trial, move, spare = np.zeros(k), np.zeros(k), np.zeros(k), np.zeros(k)
    curvature, information = np.zeros((k, k)), np.zeros((k, k))
    moves, changes = np.zeros((REMEMBERED, k)), np.zeros((REMEMBERED, k))
    height = evaluate(start, step, score, packed, work, unit) - _penalty(unit, prior)
    taken, moved, stalled = 0, True, 0
    for _ in range(steps if np.isfinite(height) else 0):
        if moved:
            differentiate(start, step, packed, work, unit, spare, information)
            for a in range(k):
                spare[a] -= prior[1, a] * (unit[a] - prior[0, a])
                information[a, a] += prior[1, a]
                moves[taken % REMEMBERED, a], changes[taken % REMEMBERED, a] = move[a], gradient[a] - spare[a]
                gradient[a] = spare[a]
            if afresh or taken == 0:
                curvature, information = information, curvature
            for past in range(max(taken - REMEMBERED, 0) + 1 if afresh else taken, taken + 1):
                _correct(curvature, moves[past % REMEMBERED], changes[past % REMEMBERED], spare)
            taken += 1
        promised, gain = _propose(unit, gradient, curvature, damping, move), -1.0
        if promised > 0:
            for a in range(k):
                trial[a] = min(max(unit[a] + move[a], 0.0), 1.0)
            gain = evaluate(start, step, score, packed, work, trial) - _penalty(trial, prior) - height
        moved = gain > 0
        if moved:
            height += gain
            damping = max(damping * max(0.2, 1 - (2 * gain / promised - 1) ** 3), 1e-6)  # Nielsen's rule
            for a in range(k):
                unit[a] = trial[a]
        else:
            damping = max(damping, 0.05) * 6
        stalled = stalled + 1 if max(abs(promised), gain) < tolerance else 0
        if stalled == 3:
            break
    return height
