"""Held-out prediction: fit the first part of a person's trials, and score the rest."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError
from sociometer.models.fitting.cohort import check_request, fit_person, fits_table
from sociometer.models.fitting.problem import Problem
from sociometer.models.fitting.workers import Progress, map_jobs
from sociometer.models.participants import Groups, Scale, people

_SCORES = ["held_out", "held_out_n", "rating_error", "constant_error", "training_trials"]


def held_out(
    trials: Any,
    model: Any = None,
    *,
    train: float = 0.75,
    ratings: str = "step",
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    seed: int = 0,
    jobs: int | None = None,
    executor: Any = None,
    progress: Progress = None,
    cancel: threading.Event | None = None,
    **read: Any,
) -> pd.DataFrame:
    """Fits to the first `train` of each person's trials, with how well they predict the remaining responses.

    `held_out` is minus twice the log-likelihood of those `held_out_n` responses, so lower is better and
    `compare(table, by="held_out")` ranks the models. `rating_error` is the root mean squared error of the later
    ratings on the person's own scale, and `constant_error` is that of guessing the mean of their earlier ones.
    """
    if not 0 < train < 1:
        raise InputError(f"The share of trials to fit must lie between 0 and 1, such as 0.75, not {train}.")
    cohort = people(trials, groups, scale, network, **read)
    chosen = check_request(cohort, model, ratings, seed)
    job = partial(_predict, models=chosen, train=train, ratings=ratings, seed=seed)
    finished = map_jobs(job, cohort, jobs=jobs, executor=executor, progress=progress, cancel=cancel)
    table = fits_table([row for rows in finished if rows for row in rows], chosen)
    # The criteria of a part of the trials would pass for those of the whole.
    rest = table.columns.drop(["log_likelihood", "rss", "n", "aic", "bic"], errors="ignore")
    return table.reindex(columns=list(dict.fromkeys(["participant", "model", *_SCORES, *rest])))


def _predict(person: Any, models: Sequence[Any], train: float, ratings: str, seed: int) -> list[dict[str, Any]]:
    count = max(1, round(train * len(person.trials)))
    rows = fit_person(person.head(count), models, ratings, seed)
    for model, row in zip(models, rows, strict=True):
        row |= {"training_trials": count, "data": person.digest()}
        if "log_likelihood" in row:
            try:
                row |= _scores(Problem(model, person, ratings), row, count)
            except InputError as error:
                row["notes"] = f"Not scored. {error}"
    return rows


def _scores(whole: Problem, row: dict[str, Any], count: int) -> dict[str, Any]:
    """The model runs on through the later trials, learning from their feedback, with its parameters left as fitted."""
    person, given = whole.person, whole.person.trials["rating"]
    if np.isnan(given[count:]).all():
        raise InputError("There is no rating in the held-out trials.")
    if unfitted := [name for name in whole.names if name not in row]:
        raise InputError(f"The first trials say nothing about {', '.join(unfitted)}.")
    unit = whole.unit(row)
    model = whole.model(unit)
    errors = (given - model.mean_rating(model.run(person, states=False)))[count:]
    low, high = getattr(person, "scale", (0, 1))  # trait ratings are held on their own scale already
    return {
        "held_out": -2 * (whole.log_likelihood(unit)[0] - row["log_likelihood"]),
        "held_out_n": whole.n - row["n"],
        "rating_error": (high - low) * np.sqrt(np.nanmean(errors**2)),
        "constant_error": (high - low) * np.sqrt(np.nanmean((given[count:] - np.nanmean(given[:count])) ** 2)),
    }
