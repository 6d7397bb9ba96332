"""What a reader should know before trusting a fit, in plain words."""

import math
from typing import Any

import numpy as np

from sociometer.models.fitting.problem import Problem

RATINGS_PER_PARAMETER = 3
NEAR_BOUND = 1e-4
NEVER_VARY = "The ratings never vary, so they say nothing about learning."
NO_BETTER = "The model does no better than a constant rating."


def beats_constant(model: Any, person: Any) -> bool:
    """Whether the model's mean ratings follow the person's better than their own mean does.

    The test is BIC on the squared errors. Following feedback is charged two parameters, for how far and for how
    long, or fewer if the model has fewer to spare.
    """
    rated = ~np.isnan(person.trials["rating"])
    ratings = person.trials["rating"][rated]
    if len(ratings) < 2 or np.ptp(ratings) == 0:
        return False
    run = model.run(person, states=False)
    error = np.mean((ratings - model.mean_rating({name: run[name][rated] for name in model.likelihood.outputs})) ** 2)
    charge = min(len(model.free(person)) - 1, 2) * math.log(len(ratings))
    return bool(error < ratings.var() * math.exp(-charge / len(ratings)))


def notes(problem: Problem, unit: np.ndarray) -> str:
    """The sentences that apply to the fit at `unit`, or none."""
    ratings = problem.person.trials["rating"]
    ratings = ratings[~np.isnan(ratings)]
    found = []
    if len(ratings) < (needed := RATINGS_PER_PARAMETER * problem.k):
        found.append(f"Too few trials: this model needs {needed} ratings or more, and has {len(ratings)}.")
    if np.ptp(ratings) == 0:
        found.append(NEVER_VARY)
    elif not beats_constant(problem.model(unit), problem.person):
        found.append(NO_BETTER)
    for name, parameter, at in zip(problem.names, problem.parameters, unit, strict=True):
        if at < NEAR_BOUND:
            found.append(f"{name} is on its lower bound.")
        elif at > 1 - NEAR_BOUND:
            found.append(f"{name} is on its upper bound" + (f", {parameter.at_most}." if parameter.at_most else "."))
    return " ".join(found)
