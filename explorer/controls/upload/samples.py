"""Data for someone who has none yet: the open data set, simulated cohorts and templates."""

from typing import Any

import numpy as np

from sociometer.explorer.provenance import provenance
from sociometer.explorer.workspace import EMPTY
from sociometer.models import data, get_network, simulate
from sociometer.models.registry import WINNERS

OPEN_DATA = "gagne-beliefs"
COHORT = 24


def open_data() -> dict[str, Any]:
    tables = data.fetch(OPEN_DATA)
    trials = data.read_trials(tables["trials"])
    return EMPTY | {"trials": trials, "people": tables["people"], "label": provenance(trials).label}


def simulated(family: str) -> dict[str, Any]:
    extra: dict[str, Any] = {"network": get_network(), "noise": 0.5} if family == "traits" else {}
    trials = data.read_trials(simulate(WINNERS[family], participants=COHORT, vary=True, **extra))
    return EMPTY | {"trials": trials, "network": extra.get("network"), "label": provenance(trials).label}


# A few made-up rows each, which show a missed prediction, a trial with no feedback, and ratings on only some trials.
TEMPLATES = {
    "Approval trials": {
        "participant": ["p01"] * 4 + ["p02"] * 4,
        "trial": [1, 2, 3, 4] * 2,
        "group": ["1", "3", "2", "4", "2", "4", "1", "3"],
        "prediction": [1, 0, np.nan, 0, 1, 1, 1, 0],
        "feedback": [1, 0, 1, np.nan, 1, 0, 1, 0],
        "rating": [np.nan, 0.55, np.nan, 0.62, np.nan, 0.4, np.nan, 0.35],
    },
    "Trait trials": {
        "participant": ["p01"] * 3 + ["p02"] * 3,
        "trial": [1, 2, 3] * 2,
        "trait": ["Friendly", "Capable", "Accurate", "Capable", "Accurate", "Friendly"],
        "rating": [5, 4, 6, 3, 5, 6],
        "feedback": [7, 2, 6, 6, 2, 7],
        "rerating": [6, 4, 6, 4, 4, 6],
    },
    "People": {"participant": ["p01", "p02"], "condition": ["control", "patient"], "questionnaire_score": [24, 13]},
}
