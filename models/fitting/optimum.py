"""The search for a person's best parameters: seeded starts, in batches, until enough of them agree."""

from typing import Any, NamedTuple

import numpy as np

from sociometer.models.errors import InputError
from sociometer.models.fitting.climbing import climb
from sociometer.models.fitting.problem import Problem
from sociometer.models.fitting.workers import checkpoint
from sociometer.models.seeds import generator

BATCH, FEWEST_BATCHES, MOST_BATCHES = 8, 3, 10
AGREEING, AGREEMENT = 9, 0.05  # the search ends once this many climbs are this near the best log-likelihood
OVERHANG = 0.15  # starts are drawn past the cube and pulled back, because many optima lie on a bound
POLISHED = 5


class Effort(NamedTuple):
    """How a climb starts and when it stops."""

    damping: float
    steps: int
    tolerance: float
    afresh: bool


ROUGH = Effort(damping=30.0, steps=60, tolerance=2e-2, afresh=True)
FINE = Effort(damping=1.0, steps=300, tolerance=1e-5, afresh=False)


class Optimum(NamedTuple):
    """The best point of the unit cube, and the log-likelihood there, without any prior."""

    unit: np.ndarray
    log_likelihood: float


def maximise(
    problem: Problem, seed: int = 0, starts: Any = None, prior: Any = None, known: dict | None = None
) -> Optimum:
    """The highest point of the whole cube or, given `starts`, the highest that can be climbed to from them.

    `prior` is the mean and SD of a Gaussian over the cube. `known` collects this person's optima by model, so that
    a model nested in several others is searched once.
    """
    mean, sd = (0.5, np.inf) if prior is None else prior
    penalty = np.array([np.broadcast_to(mean, problem.k), np.broadcast_to(1 / np.square(sd), problem.k)], float)
    if starts is not None:
        return _polish(problem, problem.points(starts), penalty)
    known = {} if known is None or prior is not None else known
    if problem.model_class not in known:
        starts = [*_explore(problem, generator(seed), penalty), *_nested_optima(problem, seed, known)]
        known[problem.model_class] = _polish(problem, problem.points(starts), penalty)
    return known[problem.model_class]


def _climb(problem: Problem, units: np.ndarray, penalty: np.ndarray, effort: Effort) -> np.ndarray:
    heights = []
    for unit in units:
        checkpoint()
        heights.append(climb(*problem.compiled, unit, penalty, *effort))
    return np.array(heights)


def _explore(problem: Problem, rng: np.random.Generator, penalty: np.ndarray) -> np.ndarray:
    """The best few ends of rough climbs. Each batch starts from the better half of a Latin hypercube."""
    ends, heights = np.empty((0, problem.k)), np.empty(0)
    for batches in range(1, MOST_BATCHES + 1):
        strata = rng.permuted(np.tile(np.arange(2 * BATCH), (problem.k, 1)), axis=1).T
        units = problem.points((strata + rng.random(strata.shape)) / (2 * BATCH))
        units = (units * (1 + 2 * OVERHANG) - OVERHANG).clip(0, 1)
        units = units[np.argsort(-problem.log_likelihood(units), kind="stable")[:BATCH]]
        heights = np.append(heights, _climb(problem, units, penalty, ROUGH))
        ends = np.vstack([ends, units])
        if batches >= FEWEST_BATCHES and np.sum(heights >= heights.max() - AGREEMENT) >= AGREEING:
            break
    return ends[np.argsort(-heights, kind="stable")[:POLISHED]]


def _nested_optima(problem: Problem, seed: int, known: dict) -> list[np.ndarray]:
    """Where each special case of the model does best. A climb never goes down, so the model does no worse."""
    found = []
    for model in problem.model_class.nests:
        nested = Problem(model, problem.person, problem.ratings)
        found.append(problem.unit(nested.model(maximise(nested, seed, known=known).unit).implied()))
    return found


def _polish(problem: Problem, units: np.ndarray, penalty: np.ndarray) -> Optimum:
    heights = _climb(problem, units, penalty, FINE)
    if not np.isfinite(heights.max()):
        raise InputError("The model gives these trials no probability at any parameters tried.")
    unit = units[heights.argmax()]
    return Optimum(unit, float(problem.log_likelihood(unit)[0]))
