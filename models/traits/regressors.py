"""First-level fMRI regressors from trait trials and their fits."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from sociometer.models.data.writing import Tables, make_folder, write_tables
from sociometer.models.errors import InputError
from sociometer.models.fitting.workers import Progress
from sociometer.models.pairing import check_same_trials
from sociometer.models.traits.collinearity import regressor_correlations
from sociometer.models.traits.designs import DESIGNS, check_designs, design_events
from sociometer.models.traits.event_files import event_files, label, labels, write_event_files
from sociometer.models.traits.findings import findings_table
from sociometer.models.traits.fitted import FittedCohort, typical

ONSETS = ["rating_onset", "feedback_onset"]
LONGEST_RUN = 4 * 3600  # seconds; later onsets are milliseconds or clock times
LONGEST_WAIT = 300  # seconds from a rating to its feedback


def regressors(
    trials: Any,
    fits: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    designs: str | Sequence[str] | None = None,
    parameters: str = "group",
    model: str | None = None,
    network: Any = None,
    task: str = "feedback",
    progress: Progress = None,
    **read: Any,
) -> Tables:
    """The paper's first-level designs, as the tables "events", "correlations", "parameters" and "findings".

    `parameters` is "group" (the mean rates and median φ of everyone in `fits`, as in the paper) or "own".
    With `output`, that folder gets a subfolder for each design, with BIDS events and FSL three-column files.
    """
    if parameters not in ("group", "own"):
        raise InputError(f"The parameters are 'group' or 'own', not {parameters!r}.")
    if label(task) != task:
        raise InputError(f"A BIDS task label holds only letters and digits, such as {label(task)!r}.")
    fitted = FittedCohort.read(trials, fits, model, network, read)
    chosen, skipped = _designs(designs, fitted.trials)
    labels(fitted.names)
    values = _values(fitted, parameters)
    events = design_events(_timed(fitted.trace(values)), chosen)
    correlations = regressor_correlations(events)
    used = values.reset_index().assign(model=fitted.model, parameters=parameters, network=fitted.network.label)
    findings = {
        "Regressors": [_summary(fitted, parameters, events), *skipped],
        "Correlations": _strongest(correlations),
    }
    tables = {"findings": findings_table(findings), "correlations": correlations, "parameters": used}
    if output is not None:
        _export(events, used, task, output, progress)
        write_tables(tables, output, [trials, fits, network])
    return tables | {"events": events}


def export_files(events: pd.DataFrame, parameters: pd.DataFrame, task: str = "feedback") -> Iterator[tuple[str, str]]:
    """The relative path and text of each BIDS and FSL file, from the tables that `regressors` returns."""
    sources: Any = parameters.assign(version=version("sociometer")).set_index("participant").to_dict("index")
    return event_files(events, task, sources)


def _export(events: pd.DataFrame, used: pd.DataFrame, task: str, output: Any, progress: Progress) -> None:
    def files() -> Iterator[tuple[str, str]]:
        designs = events.groupby("design", sort=False)
        for done, (_, design) in enumerate(designs, 1):
            yield from export_files(design, used, task)
            if progress:
                progress(done, designs.ngroups)

    folder = make_folder(output)
    try:
        write_event_files(files(), folder)
    except OSError as error:
        raise InputError(f"The files could not be written in {folder}: {error.strerror}.") from None


def _has(trials: pd.DataFrame, column: str) -> bool:
    return column in trials and bool(trials[column].notna().any())


def _designs(designs: str | Sequence[str] | None, trials: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The designs to write, and a sentence if the default set had to lose one."""
    if missing := [column for column in ONSETS if not _has(trials, column)]:
        raise InputError(
            f"The trials have no {' or '.join(missing)}. Regressors need the times at which each trait and its "
            "feedback appeared, in seconds from the start of the run, and these are never made up."
        )
    chosen = check_designs(designs or list(DESIGNS))
    if "change" not in chosen or _has(trials, "rerating"):
        return chosen, []
    if designs:
        raise InputError("The change design needs a rerating column, with each trait's second rating.")
    return [name for name in chosen if name != "change"], ["The change design was left out: there are no re-ratings."]


def _values(fitted: FittedCohort, parameters: str) -> pd.DataFrame:
    if parameters == "group":
        return pd.DataFrame(typical(fitted.values).to_dict(), index=fitted.names)
    check_same_trials(fitted.fits, fitted.people, "Fit these trials first, or use group parameters.")
    if len(unfitted := fitted.names.difference(fitted.values.index)):
        raise InputError(f"Participant {unfitted[0]} has no fit of {fitted.model}. Fit them, or use group parameters.")
    return fitted.values.loc[fitted.names]


def _timed(trace: pd.DataFrame) -> pd.DataFrame:
    """The trace with whole run numbers, once its onsets have proved usable."""
    run = pd.to_numeric(trace["run"], errors="coerce") if _has(trace, "run") else pd.Series(1, trace.index)
    rating, feedback = (trace[column] for column in ONSETS)
    since_last = rating.groupby([trace["participant"], run]).diff()
    faults = {
        "the run must be a whole number, as BIDS requires": ~((run >= 0) & (run % 1 == 0)),
        "rating_onset is empty, and onsets are never made up": rating.isna(),
        "feedback_onset is empty, and onsets are never made up": feedback.isna() & trace["feedback"].notna(),
        "feedback_onset must come after rating_onset": (feedback <= rating) & trace["feedback"].notna(),
        "onsets must be seconds from the start of the run, not milliseconds or clock times": (
            (trace[ONSETS].abs().max(axis="columns") > LONGEST_RUN) | (feedback - rating > LONGEST_WAIT)
        ),
        "rating_onset goes back in time; if a new run starts here, say so in the run column": since_last <= 0,
    }
    for fault, wrong in faults.items():
        if wrong.any():
            row = trace[wrong].iloc[0]
            raise InputError(f"Participant {row['participant']}, trial {row['trial']}: {fault}.")
    return trace.assign(run=run.astype(int))


def _summary(fitted: FittedCohort, parameters: str, events: pd.DataFrame) -> str:
    group = ", ".join(f"{name} = {value:.3f}" for name, value in typical(fitted.values).items())
    source = f"the parameters of a group of {len(fitted.values):,} ({group})"
    return (
        f"Designs: {', '.join(events['design'].unique())}. {len(fitted.names):,} people, the {fitted.model} model, "
        f"with {source if parameters == 'group' else 'their own parameters'}. {fitted.network.label}."
    )


def _strongest(correlations: pd.DataFrame) -> list[str]:
    """Only pairs with a modulator: how the two constants overlap follows from the timing, whatever the design."""
    modulators = {regressor.name for design in DESIGNS.values() for regressor in design if regressor.modulator}
    pairs = correlations[correlations[["first", "second"]].isin(modulators).any(axis="columns")]
    ranked = pairs.loc[pairs["mean_r"].abs().groupby(pairs["design"], sort=False).idxmax()]
    return [
        f"{row.design}: a modulator's strongest is {row.first} with {row.second}, mean r = {row.mean_r:z.2f}."
        for row in ranked.itertuples()
    ]
