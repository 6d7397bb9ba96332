"""Empirical Bayes: the cohort supplies each person's prior (after Huys et al., 2011)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import read_fits
from sociometer.models.errors import InputError
from sociometer.models.fitting.optimum import Optimum, maximise
from sociometer.models.fitting.prior import Prior, weak_prior
from sociometer.models.fitting.problem import Problem
from sociometer.models.registry import get_model
from sociometer.models.seeds import generator

FEWEST_PEOPLE = 5
MOST_ROUNDS = 60
_TOLERANCE = 0.01  # in the group's SDs
# The weak prior counts as this many more people, so that a spread which the data cannot measure does not shrink to 0.
_EXTRA_PEOPLE = 1.0


@dataclass(frozen=True)
class Group:
    """A normal distribution for each parameter's unit coordinate, by name."""

    mean: pd.Series
    sd: pd.Series
    settled: bool = False

    def prior(self, names: Sequence[str]) -> Prior:
        return Prior(self.mean[list(names)].to_numpy(), self.sd[list(names)].to_numpy())

    def columns(self, problem: Problem) -> dict[str, Any]:
        """What this adds to a row of fits: the group's mean and SD, in each parameter's own units."""
        prior = self.prior(problem.names)
        spread = generator(0).standard_normal((2000, problem.k))
        values = problem.values((prior.centre + prior.width * np.concatenate([spread, -spread])).clip(0, 1))
        moments = {"group_mean": values.mean(axis=0), "group_sd": values.std(axis=0)}
        return {f"{name}_{kind}": moments[kind][j] for j, name in enumerate(problem.names) for kind in moments}


def pool(
    problems: Sequence[Problem], separate: Sequence[np.ndarray], run: Callable[..., list]
) -> tuple[Group, list[Optimum]] | None:
    """The group's distribution, and each person's most probable parameters under it. None if cancelled.

    Expectation-maximisation, in which a person's posterior is Laplace's approximation. `separate` holds the unit
    coordinates of the separate fits, and `run(function, items)` maps over people.
    """
    if len(problems) < FEWEST_PEOPLE:
        raise InputError(f"Pooling needs at least {FEWEST_PEOPLE} people who can be fitted, not {len(problems)}.")
    weak = _weak_group(problems)
    group, starts = weak, [[unit] for unit in separate]
    for _ in range(MOST_ROUNDS):
        found = run(partial(_mode, group=group), list(zip(problems, starts, strict=True)))
        if None in found:
            return None
        used, group = group, _update(group, weak, problems, found)
        if group.settled:
            break
        starts = [[mode.unit] for mode, _ in found]
    return Group(used.mean, used.sd, group.settled), [mode for mode, _ in found]


def _weak_group(problems: Sequence[Problem]) -> Group:
    kinds = {tuple(problem.names): problem for problem in problems}
    priors = [weak_prior(problem) for problem in kinds.values()]
    centres, widths = _by_name([*kinds], [p.centre for p in priors]), _by_name([*kinds], [p.width for p in priors])
    return Group(centres.mean(), widths.mean())


def _mode(item: tuple[Problem, list[np.ndarray]], group: Group) -> tuple[Optimum, np.ndarray]:
    """One person's most probable point, and the variance about it."""
    problem, starts = item
    prior = group.prior(problem.names)
    mode = maximise(problem, starts=[*starts, prior.centre], prior=(prior.centre, prior.width))
    return mode, np.diag(prior.covariance_after(problem.slope(mode.unit)[2]))


def _update(group: Group, weak: Group, problems: Sequence[Problem], found: list[tuple[Optimum, np.ndarray]]) -> Group:
    """MacKay's form of the update. It has the fixed point of plain EM, and does not crawl where data are few."""
    names = [problem.names for problem in problems]
    modes = _by_name(names, [mode.unit for mode, _ in found]).reindex(columns=group.mean.index)
    variances = _by_name(names, [variance for _, variance in found]).reindex(columns=group.mean.index)
    informed = (1 - variances / group.sd**2).sum() + _EXTRA_PEOPLE  # how many people the data amount to
    pull = (modes - group.mean).sum() + _EXTRA_PEOPLE * (weak.mean - group.mean)
    mean = group.mean + pull / ((informed + modes.count() + _EXTRA_PEOPLE) / 2)
    sd = ((((modes - group.mean) ** 2).sum() + _EXTRA_PEOPLE * weak.sd**2) / informed) ** 0.5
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
