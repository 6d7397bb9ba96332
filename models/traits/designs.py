"""The seven first-level designs of Elder et al. (2023), and the events that they make of a trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError

DURATIONS = {"rating": 3.0, "feedback": 2.0}  # seconds
EVENT_COLUMNS = ["participant", "design", "run", "onset", "duration", "trial_type", "modulation"]


@dataclass(frozen=True)
class Regressor:
    """One explanatory variable. `value` gives a height for each trial of a trace, or NaN where there is no event."""

    name: str
    phase: str
    description: str
    value: Callable[[pd.DataFrame], pd.Series]
    modulator: bool = True


def scaled(values: pd.Series, trace: pd.DataFrame) -> pd.Series:
    """Divided by the person's SD and centred within each run. NaN for a run in which the values never vary."""
    by_run = values.groupby(trace["scan"])
    centred = (values - by_run.transform("mean")) / values.groupby(trace["person"]).transform("std")
    return centred.where(by_run.transform("std") > 1e-12)


def _column(name: str, phase: str, description: str) -> Regressor:
    return Regressor(name, phase, description, lambda trace: trace[name])


def _indicator(name: str, phase: str, description: str, test: Callable[[pd.DataFrame], pd.Series]) -> Regressor:
    return Regressor(name, phase, description, lambda trace: test(trace).astype(float).replace(0, np.nan), False)


def _signed(name: str, value: Callable[[pd.DataFrame], pd.Series]) -> tuple[Regressor, Regressor]:
    """Both parts are sizes, and are 0 on trials of the other sign, so that together they span the signed value."""
    about = f"The size of the {name.replace('_', ' ')} where it is {{}}, and 0 elsewhere."
    return (
        Regressor(f"positive_{name}", "feedback", about.format("positive"), lambda t: value(t).clip(lower=0)),
        Regressor(f"negative_{name}", "feedback", about.format("negative"), lambda t: (-value(t)).clip(lower=0)),
    )


def _change(trace: pd.DataFrame) -> pd.Series:
    return trace["rerating"] - trace["rating"]


def _feedback_by_outdegree(trace: pd.DataFrame) -> pd.Series:
    return scaled(trace["feedback"], trace) * scaled(trace["outdegree"], trace)


_CONSTANTS = (
    _indicator("rating_event", "rating", "A trait is shown for rating.", lambda t: t["trait"].notna()),
    _indicator("feedback_event", "feedback", "Feedback is shown.", lambda t: t["feedback"].notna()),
)
_MISSED_RATING, _MISSED_FEEDBACK = (
    _indicator(f"missed_at_{phase}", phase, "No rating was given on this trial.", lambda t: t["rating"].isna())
    for phase in DURATIONS
)
_FEEDBACK = _column("feedback", "feedback", "The feedback shown.")
_OUTDEGREE = _column("outdegree", "feedback", "How many traits depend on this one.")

DESIGNS: dict[str, tuple[Regressor, ...]] = {
    name: (*_CONSTANTS, *regressors)
    for name, regressors in {
        "pe": (_column("prediction_error", "feedback", "The feedback minus the RLSE."), _MISSED_FEEDBACK),
        "components": (
            _FEEDBACK,
            _column("rlse", "rating", "The feedback expected from earlier prediction errors."),
            _MISSED_RATING,
            _MISSED_FEEDBACK,
        ),
        "signed-pe": (*_signed("prediction_error", lambda t: t["prediction_error"]), _MISSED_FEEDBACK),
        "outdegree": (
            _FEEDBACK,
            _OUTDEGREE,
            Regressor("feedback_x_outdegree", "feedback", "Centred feedback times outdegree.", _feedback_by_outdegree),
            _MISSED_FEEDBACK,
        ),
        "change": (
            *_signed("change", _change),
            _indicator("no_change", "feedback", "The re-rating equals the rating.", lambda t: _change(t) == 0),
            _OUTDEGREE,
            Regressor(
                "no_change_x_outdegree",
                "feedback",
                "Outdegree, on trials with no change.",
                lambda t: t["outdegree"].where(_change(t) == 0),
            ),
            _indicator(
                "missed_at_feedback", "feedback", "A rating or re-rating is missing.", lambda t: _change(t).isna()
            ),
        ),
        "familiarity": (_column("familiarity", "rating", "Summed similarity to the earlier traits."), _MISSED_RATING),
        "uncertainty": (
            _column("uncertainty", "rating", "Entropy of earlier feedback, weighted by similarity."),
            _MISSED_RATING,
        ),
    }.items()
}


def check_designs(designs: str | Sequence[str]) -> list[str]:
    """The names asked for, each once."""
    names = list(dict.fromkeys([designs] if isinstance(designs, str) else designs))
    for name in names:
        if name not in DESIGNS:
            raise InputError(f"There is no design {name!r}; choose from {', '.join(DESIGNS)}.")
    return names


def design_events(trace: pd.DataFrame, designs: Sequence[str]) -> pd.DataFrame:
    """A row for each event of each regressor, by design, person, run and onset.

    `trace` is a trait trace with `run`, `outdegree` and both onsets. A trial without feedback has no feedback events.
    """
    trace = trace.assign(
        person=pd.factorize(trace["participant"])[0], scan=trace.groupby(["participant", "run"], sort=False).ngroup()
    )
    shown = {"rating": trace, "feedback": trace[trace["feedback"].notna()]}
    tables = []
    for design in designs:
        events = pd.concat([_events(regressor, shown[regressor.phase]) for regressor in DESIGNS[design]])
        tables.append(events.sort_values(["person", "run", "onset"], kind="stable").assign(design=design))
    return pd.concat(tables, ignore_index=True)[EVENT_COLUMNS]


def _events(regressor: Regressor, trace: pd.DataFrame) -> pd.DataFrame:
    values = regressor.value(trace)
    events = trace[["participant", "person", "run"]].assign(
        onset=trace[f"{regressor.phase}_onset"],
        duration=DURATIONS[regressor.phase],
        trial_type=regressor.name,
        modulation=scaled(values, trace) if regressor.modulator else values,
    )
    return events[events["modulation"].notna()]
