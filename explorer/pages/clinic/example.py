"""The simulated person whom the Clinic opens on."""

from functools import cache
from typing import Any

import pandas as pd

from sociometer.explorer.provenance import SIMULATED
from sociometer.explorer.report.case import Case, case_of
from sociometer.models.data import read_trials
from sociometer.models.simulation import simulate

# By the second visit this person rests higher, and is as easily moved as before.
VISITS = {
    "Simulated person, first visit": {"B": 0.9, "zeta": 0.85, "w": 25, "m": 1.1},
    "Simulated person, second visit": {"B": 1.7, "zeta": 0.85, "w": 25, "m": 1.1},
}
SCALE = (0, 100)


@cache
def example_cases() -> dict[str, Case]:
    cases = {}
    for seed, (name, values) in enumerate(VISITS.items()):
        trials: pd.DataFrame = simulate("belief", values, seed=seed)
        trials = read_trials(trials.assign(participant=name, rating=(100 * trials["rating"]).round()), scale=SCALE)
        case = case_of(trials, name, scale=SCALE)
        cases[name] = Case(case.person, case.rows, SIMULATED)
    return cases


@cache
def _explained(name: str, model: Any) -> Any:
    return example_cases()[name].explain(model)


def explain(case: Case, model: Any) -> Any:
    """`case.explain`, which is remembered only for the example: a class all opens on it, and it is nobody's data."""
    name = case.person.name
    return _explained(name, model) if example_cases().get(name) is case else case.explain(model)
