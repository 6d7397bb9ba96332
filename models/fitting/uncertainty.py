"""The stages of `fit` that follow the separate fits: pooling over the cohort, and posterior intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from sociometer.models.fitting import pooling
from sociometer.models.fitting.cohort import fit, fit_row
from sociometer.models.fitting.optimum import Optimum
from sociometer.models.fitting.posterior import sample_posterior
from sociometer.models.fitting.prior import Prior
from sociometer.models.fitting.problem import Problem

Row = dict[str, Any]
Run = Callable[..., list]  # `map_jobs`, with the caller's workers, progress and cancelling

UNSAMPLED = "Stopped before the intervals were found."
UNSETTLED = "The group's estimates were still moving when pooling stopped."


@dataclass(frozen=True)
class _Fit:
    """A row of fits, with what it takes to carry on from it."""

    row: Row
    model: Any
    person: Any
    ratings: str
    prior: Prior | None = None

    def problem(self) -> Problem:
        return Problem(self.model, self.person, self.ratings)


def fit_with_draws(trials: Any, model: Any = None, **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of `fit(..., intervals=True)`, and the draws behind it, by participant, model, chain and draw."""
    draws: list[pd.DataFrame] = []
    options.update(intervals=True, on_draws=draws.append)
    fits = fit(trials, model, **options)
    return fits, pd.concat(draws, ignore_index=True) if draws else pd.DataFrame(columns=["participant", "model"])


def refine(
    cohort: Sequence[Any],
    models: Sequence[Any],
    separate: Sequence[list[Row] | None],
    ratings: str,
    run: Run,
    pool: bool,
    intervals: bool,
    on_draws: Callable[[pd.DataFrame], Any] | None,
) -> list[list[Row]]:
    """Each person's rows, taken through the stages asked for. After a cancel, a row keeps what it had so far."""
    rows = [list(own or ()) for own in separate]
    fits = {
        (i, j): _Fit(row, models[j], cohort[i], ratings)
        for i, own in enumerate(rows)
        for j, row in enumerate(own)
        if "log_likelihood" in row
    }
    stopped = None in separate
    for model in models if pool else ():
        places = [place for place, each in fits.items() if each.model is model]
        pooled = None if stopped else _pooled([fits[place] for place in places], run)
        stopped = pooled is None
        unpooled = [replace(fits[place], row=fits[place].row | {"pooled": False}) for place in places]
        fits.update(zip(places, pooled or unpooled, strict=True))
    sampled = run(partial(_sample, keep=bool(on_draws)), [*fits.values()]) if intervals and not stopped else []
    for ((i, j), each), result in zip(fits.items(), sampled or [None] * len(fits), strict=True):
        rows[i][j], draws = result or (_noted(each.row, UNSAMPLED, intervals), None)
        if on_draws and draws is not None:
            on_draws(draws)
    return rows


def _pooled(fits: list[_Fit], run: Run) -> list[_Fit] | None:
    problems = [each.problem() for each in fits]
    found = pooling.pool(problems, [p.unit(each.row) for p, each in zip(problems, fits, strict=True)], run)
    if found is None:
        return None
    group, modes = found
    columns = {names: group.columns(problem) for names, problem in {tuple(p.names): p for p in problems}.items()}
    pooled = []
    for each, problem, mode in zip(fits, problems, modes, strict=True):
        row = fit_row(problem, mode, each.row["seed"]) | {"pooled": True} | columns[tuple(problem.names)]
        pooled.append(replace(each, row=_noted(row, UNSETTLED, not group.settled), prior=group.prior(problem.names)))
    return pooled


def _sample(each: _Fit, keep: bool) -> tuple[Row, pd.DataFrame | None]:
    problem, row = each.problem(), each.row
    found = sample_posterior(problem, Optimum(problem.unit(row), row["log_likelihood"]), row["seed"], each.prior)
    return _noted(row | found.columns(), " ".join(found.cautions), True), found.table() if keep else None


def _noted(row: Row, note: str, applies: bool) -> Row:
    return row | {"notes": f"{row['notes']} {note}".strip()} if applies else row
