"""The search for a person's best parameters: many seeded starts, of which the better ones climb further."""

from typing import Any, NamedTuple

import numpy as np

from sociometer.models.errors import InputError
from sociometer.models.fitting.climbing import climb
from sociometer.models.fitting.problem import Problem
from sociometer.models.seeds import generator

SCREENED = 128
#: Each round's number of climbers, their most steps, and the gain in log-likelihood at which they stop.
ROUNDS = ((32, 10, 1e-2), (10, 25, 1e-3), (3, 200, 1e-5))


class Optimum(NamedTuple):
    """The best point of the unit cube, and the log-likelihood there, without any prior."""

    unit: np.ndarray
    log_likelihood: float


def maximise(
    problem: Problem, seed: int = 0, starts: Any = None, prior: Any = None, known: dict | None = None
) -> Optimum:
    """The highest point, searching the whole cube or only from `starts`."""
    mean, sd = (0.5, np.inf) if prior is None else prior
    penalty = np.array([np.broadcast_to(mean, problem.k), np.broadcast_to(1 / np.square(sd), problem.k)], float)
    if starts is None:
        units = generator(seed).random((SCREENED, problem.k))
        heights, rounds = problem.log_likelihood(units), ROUNDS
    else:
        units = problem.points(starts)
        heights, rounds = np.zeros(len(units)), ((len(units), *ROUNDS[-1][1:]),)
    dampings = np.full(len(units), 30.0)
    for count, steps, tolerance in rounds:
        best = np.argsort(-heights)[:count]
        units, dampings = units[best], dampings[best]
        heights = climb(*problem.compiled, units, dampings, penalty, steps, tolerance, 4)
    if not np.isfinite(heights.max()):
        raise InputError("The model gives these trials no probability at any parameters tried.")
    unit = units[heights.argmax()]
    return Optimum(unit, float(problem.log_likelihood(unit)[0]))
