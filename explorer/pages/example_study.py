"""The simulated study that the Participants and Study pages open on when no data are loaded."""

import threading
from typing import Any

import numpy as np
import pandas as pd
import panel as pn

from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.provenance import SIMULATED
from sociometer.explorer.workspace import EMPTY, Workspace
from sociometer.models import fit, get_model
from sociometer.models.data import read_trials
from sociometer.models.fitting.workers import Progress
from sociometer.models.seeds import generator
from sociometer.models.simulation import NAME_PREFIX, simulate_person

MADE_BY = ("belief", "belief", "associative", "belief") * 9
FITTED = ("belief", "associative", "sigmoid")
ABOUT = (
    "An example, until you load your own data: 27 people simulated with the belief model and 9 with the associative "
    "model. Their made-up rumination score follows how long surprises linger, and their site is random."
)

_made: dict[str, pd.DataFrame] = {}  # the same for every visitor, so it is fitted once


def example(progress: Progress = None, cancel: threading.Event | None = None) -> dict[str, Any] | None:
    """What to put in a workspace, or None if cancelled."""
    if not _made:
        trials, people = _simulate()
        fits = fit(trials, FITTED, progress=progress, cancel=cancel)
        if cancel is not None and cancel.is_set():
            return None
        _made.update(trials=trials, fits=fits, people=people)
    return EMPTY | {name: table.copy() for name, table in _made.items()} | {"label": SIMULATED.label}


def offer(workspace: Workspace, job: JobPanel) -> bool:
    """Put the example in a workspace that is empty. True if that was done at once, in time for the first paint."""

    def take(data: dict[str, Any] | None) -> None:
        if data and workspace.is_empty:
            workspace.param.update(**data)

    if not workspace.is_empty:
        return False
    if is_ready():
        take(example())
    else:
        pn.state.onload(lambda: job.start(example, take, "Fitting a simulated cohort"))
    return not workspace.is_empty


def is_ready() -> bool:
    return bool(_made)


def is_example(trials: pd.DataFrame | None) -> bool:
    return trials is not None and is_ready() and trials.equals(_made["trials"])


def _simulate() -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = generator(0)
    truths = [get_model(key).sample(rng) for key in MADE_BY]
    cohort = [simulate_person(truth, rng, name=f"{NAME_PREFIX}{n:03}") for n, truth in enumerate(truths, 1)]
    lingering = np.array(
        [getattr(truth, name) for truth in truths for name, p in truth.parameters().items() if p.role == "retention"]
    )
    people = {
        "participant": [person.name for person in cohort],
        "rumination": (40 * lingering + rng.normal(0, 5, len(cohort))).round(),
        "site": rng.permutation(np.resize(["North", "South"], len(cohort))),
    }
    return read_trials(pd.concat(person.table() for person in cohort)), pd.DataFrame(people)
