"""The whole behavioural analysis of Elder et al. (2023)."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from sociometer.models.data.origin import SIMULATED, origin
from sociometer.models.data.writing import Tables, write_tables
from sociometer.models.errors import InputError
from sociometer.models.extras import require
from sociometer.models.fitting.workers import Progress, map_jobs
from sociometer.models.pairing import check_same_trials
from sociometer.models.traits.analysis_change import change_table, self_concept_change
from sociometer.models.traits.analysis_learning import (
    error_over_trials,
    leave_one_out,
    model_comparison,
    rate_asymmetry,
)
from sociometer.models.traits.findings import Result, findings_table
from sociometer.models.traits.fitted import FittedCohort


def analyse(
    trials: Any,
    fits: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    model: str | None = None,
    network: Any = None,
    seed: int = 0,
    progress: Progress = None,
    cancel: threading.Event | None = None,
    **read: Any,
) -> Tables:
    """Run the paper's analyses on trait trials and their fits, and return the tables by name.

    All the models in `fits` are compared. The rest uses `model`, by default the one with the lowest summed AIC.
    The table "findings" says in words what was found, simplified or skipped; a skipped part's tables are empty.
    With `output`, each table is also written to that folder as NAME.csv. Setting `cancel` raises `CancelledError`.
    """
    require("mixedlm", purpose="The analysis")
    fitted = FittedCohort.read(trials, fits, model, network, read)
    check_same_trials(fitted.fits, fitted.people)
    values = fitted.values.reindex(fitted.names).dropna()
    if values.empty:
        raise InputError(f"Nobody in the trials has a fit of {fitted.model}. Fit these trials first.")
    trace = fitted.trace(values)
    steps: dict[str, Callable[[], Result]] = {
        "Model comparison": lambda: model_comparison(fitted.fits[fitted.fits["participant"].isin(values.index)]),
        "Learning rates": lambda: rate_asymmetry(values, seed),
        "Prediction errors": lambda: error_over_trials(trace),
        "Leave one out": lambda: leave_one_out(fitted, values),
        "Self-concept change": lambda: self_concept_change(change_table(trace, fitted.final_expectations(values))),
    }
    tables: Tables = {}
    who = "simulated people" if origin(fitted.trials) == SIMULATED else "people"
    findings = {"Data": [f"{len(values):,} {who}, the {fitted.model} model. {fitted.network.label}."]}
    if unfitted := len(fitted.names) - len(values):
        findings["Data"].append(f"Left out for having no fit: {unfitted:,} of the people in the trials.")
    # The mixed models take nearly all the time, and release the GIL.
    results = map_jobs(lambda step: step(), list(steps.values()), progress=progress, cancel=cancel or threading.Event())
    if None in results:
        raise KeyboardInterrupt if cancel is None else CancelledError
    for name, result in zip(steps, results, strict=True):
        tables, findings[name] = tables | result.tables, result.findings
    tables = {"findings": findings_table(findings)} | tables
    if output is not None:
        write_tables(tables, output, [trials, fits, network])
    return tables
