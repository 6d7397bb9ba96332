"""Recognise data that have to be labelled, even after they were saved and opened again."""

import pandas as pd

from sociometer.models.simulation import NAME_PREFIX

SIMULATED = "simulated"


def origin(trials: pd.DataFrame) -> str | None:
    """Whether trials or their fits are "simulated" or "gagne-beliefs", going by the names and shape we give those."""
    counts = trials["participant"].value_counts()
    if counts.index.str.fullmatch(rf"{NAME_PREFIX}\d{{3,}}").all():
        return SIMULATED
    named = set(counts.index) <= {f"g{number:02}" for number in range(1, 67)}
    plain = trials.reindex(columns=["group", "prediction", "trait"]).isna().all(axis=None)
    # Their fits have a row for each model, where their trials have a baseline and 20 more.
    shaped = (trials["n"] == 21).all() if "n" in trials else (counts == 21).all()
    return "gagne-beliefs" if named and plain and shaped else None
