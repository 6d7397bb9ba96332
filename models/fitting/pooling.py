"""Empirical Bayes: the cohort supplies each person's prior (after Huys et al., 2011)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from sociometer.models.data import read_fits
from sociometer.models.errors import InputError
from sociometer.models.fitting.optimum import Optimum, maximise
from sociometer.models.fitting.prior import Prior, weak_prior
from sociometer.models.fitting.problem import Problem
from sociometer.models.registry import get_model
from sociometer.models.seeds import generator

FEWEST_PEOPLE = 5
MOST_ROUNDS = 60
_PAIRS = 256
_TOLERANCE = 0.02  # in the group's SDs
# The weak prior counts as this many more people, so that a spread which the data cannot measure does not shrink to 0.
_EXTRA_PEOPLE = 1.0


@dataclass(frozen=True)
class Group:
    """A normal distribution for each parameter's unit coordinate, by name, cut off at the bounds."""

    mean: pd.Series
    sd: pd.Series
    settled: bool = False

    def prior(self, names: Sequence[str]) -> Prior:
        return Prior(self.mean[list(names)].to_numpy(), self.sd[list(names)].to_numpy())

    def distribution(self, names: Sequence[str]) -> Any:
        prior = self.prior(names)
        return stats.truncnorm(-prior.centre / prior.width, (1 - prior.centre) / prior.width, prior.centre, prior.width)

    def columns(self, problem: Problem) -> dict[str, Any]:
        """What this adds to a row of fits: the group's mean and SD, in each parameter's own units."""
        shares = stats.qmc.LatinHypercube(problem.k, scramble=False, rng=generator(0)).random(2000)
        values = problem.values(self.distribution(problem.names).ppf(shares))
        moments = {"group_mean": values.mean(axis=0), "group_sd": values.std(axis=0)}
        return {f"{name}_{kind}": moments[kind][j] for j, name in enumerate(problem.names) for kind in moments}


class _Person(NamedTuple):
    mode: Optimum
    mean: np.ndarray
    variance: np.ndarray


def pool(
    problems: Sequence[Problem], separate: Sequence[np.ndarray], run: Callable[..., list]
) -> tuple[Group, list[Optimum]] | None:
    """The group's distribution, and each person's most probable parameters under it. None if cancelled.

    This is expectation-maximisation. `separate` holds the unit coordinates of the separate fits, and
    `run(function, items)` maps over people.
    """
    if len(problems) < FEWEST_PEOPLE:
        raise InputError(f"Pooling needs at least {FEWEST_PEOPLE} people who can be fitted, not {len(problems)}.")
    weak = _weak_group(problems)
    group, starts = weak, separate
    for _ in range(MOST_ROUNDS):
        found = run(partial(_person, group=group), list(zip(problems, starts, strict=True)))
        if any(person is None for person in found):
            return None
        used, group = group, _update(group, weak, problems, found)
        if group.settled:
            break
        starts = [person.mode.unit for person in found]
    return Group(used.mean, used.sd, group.settled), [person.mode for person in found]


def _weak_group(problems: Sequence[Problem]) -> Group:
    kinds = {tuple(problem.names): problem for problem in problems}
    priors = [weak_prior(problem) for problem in kinds.values()]
    centres, widths = _by_name([*kinds], [p.centre for p in priors]), _by_name([*kinds], [p.width for p in priors])
    return Group(centres.mean(), widths.mean())


def _person(item: tuple[Problem, np.ndarray], group: Group) -> _Person:
    """One person's posterior, by importance sampling about its mode.

    Laplace's approximation alone takes the mode for the mean, which biases the group where posteriors are skewed.
    """
    problem, start = item
    prior = group.prior(problem.names)
    mode = maximise(problem, starts=[start, prior.centre], prior=(prior.centre, prior.width))
    offsets, log_chances = _offsets(problem.k)
    units = mode.unit + offsets @ np.linalg.cholesky(prior.covariance_after(problem.slope(mode.unit)[2])).T
    inside = ((units >= 0) & (units <= 1)).all(axis=1)
    units = units[inside]
    log_weights = problem.log_likelihood(units) + prior.log_density(units) - log_chances[inside]
    weights = special.softmax(np.where(np.isnan(log_weights), -np.inf, log_weights))
    mean = weights @ units
    return _Person(mode, mean, weights @ (units - mean) ** 2)


@cache
def _offsets(k: int) -> tuple[np.ndarray, np.ndarray]:
    """Heavy-tailed points in mirrored pairs, with their log densities. Every round uses the same, so rounds settle."""
    shape = stats.multivariate_t(np.zeros(k), df=5, seed=generator(0))
    half = shape.rvs(_PAIRS).reshape(-1, k)
    points = np.concatenate([np.zeros((1, k)), half, -half])  # the mode itself is always inside the bounds
    return points, shape.logpdf(points)


def _update(group: Group, weak: Group, problems: Sequence[Problem], found: Sequence[_Person]) -> Group:
    """Match the group's moments to the people's. MacKay's form has EM's fixed point, and crawls less on short data."""
    names = [problem.names for problem in problems]
    means = _by_name(names, [person.mean for person in found])[group.mean.index]
    variances = _by_name(names, [person.variance for person in found])[group.mean.index]
    centre, variance = group.distribution(list(group.mean.index)).stats()
    informed = (1 - variances / variance).sum().clip(lower=0) + _EXTRA_PEOPLE  # how many people the data amount to
    pull = (means - centre).sum() + _EXTRA_PEOPLE * (weak.mean - group.mean)
    mean = (group.mean + pull / ((informed + means.count() + _EXTRA_PEOPLE) / 2)).clip(0, 1)
    spread = (((means - centre) ** 2).sum() + _EXTRA_PEOPLE * weak.sd**2) / informed
    sd = (group.sd * (spread / variance) ** 0.5).clip(upper=1)
    change = np.maximum((mean - group.mean).abs(), (sd - group.sd).abs()) / sd
    return Group(mean, sd, bool(change.max() < _TOLERANCE))


def _by_name(names: Sequence[Sequence[str]], rows: Sequence[np.ndarray]) -> pd.DataFrame:
    """People may differ in which parameters apply to them."""
    return pd.DataFrame([dict(zip(own, row, strict=True)) for own, row in zip(names, rows, strict=True)])


def group_summary(fits: Any) -> pd.DataFrame:
    """The group's mean and SD of each parameter, from pooled fits."""
    rows = [
        (key, name, own[name].count(), own[f"{name}_group_mean"].mean(), own[f"{name}_group_sd"].mean())
        for key, own in read_fits(fits).groupby("model", sort=False)
        for name in get_model(key).parameters()
        if f"{name}_group_mean" in own and own[f"{name}_group_mean"].notna().any()
    ]
    if not rows:
        raise InputError("These fits were not pooled. Fit again with pooling to estimate the group.")
    return pd.DataFrame(rows, columns=["model", "parameter", "participants", "mean", "sd"])
