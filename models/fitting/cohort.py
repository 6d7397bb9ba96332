"""Fitting everyone in a table."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from sociometer.models import __version__
from sociometer.models.errors import InputError
from sociometer.models.fitting.notes import notes
from sociometer.models.fitting.optimum import Optimum, maximise
from sociometer.models.fitting.problem import Problem
from sociometer.models.fitting.workers import Progress, map_jobs
from sociometer.models.participants import Groups, Scale, people
from sociometer.models.person import check_rating_rule
from sociometer.models.registry import WINNERS, all_models, as_list, get_model
from sociometer.models.seeds import generator

SCORES = ("log_likelihood", "rss", "k", "n", "aic", "bic", "notes")


def fit(
    trials: Any,
    model: Any = None,
    *,
    ratings: str = "step",
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    pool: bool = False,
    intervals: bool = False,
    on_draws: Callable[[pd.DataFrame], Any] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    executor: Any = None,
    progress: Progress = None,
    cancel: threading.Event | None = None,
    **read: Any,
) -> pd.DataFrame:
    """Each person's best parameters under each model, with scores, notes, and what is needed to repeat the fit.

    `model` is a key, several, or "all"; the default is the paper's winner for the task. Someone who cannot be fitted
    gets a row that says why. After `cancel` or Ctrl-C, the table holds the people who were finished.

    `pool` draws each estimate toward the cohort by empirical Bayes, and adds the group's mean and SD. `intervals`
    adds 90 % posterior intervals, and gives each table of draws to `on_draws`.
    """
    cohort = people(trials, groups, scale, network, **read)
    chosen = check_request(cohort, model, ratings, seed)
    job = partial(fit_person, models=chosen, ratings=ratings, seed=seed)
    run = partial(map_jobs, jobs=jobs, executor=executor, progress=progress, cancel=cancel)
    finished = run(job, cohort)
    if pool or intervals:
        from sociometer.models.fitting.uncertainty import refine  # the sampler is slow to import

        finished = refine(cohort, chosen, finished, ratings, run, pool, intervals, on_draws)
    return fits_table([row for rows in finished if rows for row in rows], chosen)


def check_request(cohort: Sequence[Any], model: Any, ratings: str, seed: int) -> list[Any]:
    """The models to fit. A mistake in the call is refused here, instead of becoming a note on every person."""
    chosen = choose_models(model, cohort)
    check_rating_rule(ratings)
    generator(seed)
    return chosen


def choose_models(model: Any, cohort: Sequence[Any]) -> list[Any]:
    """The classes that `model` names. One that applies to nobody is refused, or left out of "all"."""
    family = cohort[0].family
    named = as_list(model)
    if named in ([None], []):
        named = [WINNERS[family]]
    if named == ["all"]:
        named = [kind for kind in all_models(family) if not all(kind.objection(person) for person in cohort)]
    chosen = list(dict.fromkeys(map(get_model, named)))
    for kind in chosen:
        if all(kind.objection(person) for person in cohort):
            raise InputError(kind.objection(cohort[0]))
        kind.program()
    return chosen


def fit_person(person: Any, models: Sequence[Any], ratings: str = "step", seed: int = 0) -> list[dict[str, Any]]:
    """A row for each model."""
    rows = []
    known: dict[type, Optimum] = {}
    for model in models:
        try:
            problem = Problem(model, person, ratings)
            rows.append(fit_row(problem, maximise(problem, seed, known=known), seed))
        except InputError as error:
            rows.append(_record(model, person, ratings, seed) | {"notes": f"Not fitted. {error}"})
    return rows


def _record(model: Any, person: Any, ratings: str, seed: int) -> dict[str, Any]:
    made = {"data": person.digest(), "seed": seed, "version": __version__}
    return {"participant": person.name, "model": model.key, **person.settings(ratings), **made}


def fit_row(problem: Problem, optimum: Optimum, seed: int) -> dict[str, Any]:
    """A row of the fits table."""
    return {
        **_record(problem.model_class, problem.person, problem.ratings, seed),
        **dict(zip(problem.names, problem.values(optimum.unit).tolist(), strict=True)),
        "log_likelihood": optimum.log_likelihood,
        **problem.model_class.criteria(optimum.log_likelihood, problem.k, problem.n),
        "notes": notes(problem, optimum.unit),
    }


def fits_table(rows: list[dict[str, Any]], models: Sequence[Any]) -> pd.DataFrame:
    """The rows as a table, with a column for every parameter of these models."""
    table = pd.DataFrame(rows)
    scores = [name for name in SCORES if name != "rss" or name in table]
    first = ["participant", "model", *(name for model in models for name in model.parameters()), *scores]
    return table.reindex(columns=list(dict.fromkeys([*first, *table]))).astype({"k": "Int64", "n": "Int64"})
