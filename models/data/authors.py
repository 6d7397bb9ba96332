"""Convert the fit tables of the two papers' own scripts to our models and parameters."""

from collections.abc import Callable

import numpy as np

from sociometer.models.data.questions import Ambiguous, listed
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError

Values = dict[str, np.ndarray]
Column = Callable[[str], np.ndarray]

HEADERS = ("a0min", "a0max", "acc0min", "acc0max", "sensi", "sesh", "LR", "posLR", "negLR", "mix")


def _belief(column: Column, model: str) -> Values:
    lam = column("decayCoeffGroups")
    with np.errstate(divide="ignore", invalid="ignore"):  # a value that comes out wrong is refused by its bounds
        n0 = column("n0") if model == "belief-free-n0" else 2
        values = {"p_min": column("a0min") / n0, "p_max": column("a0max") / n0}
    values |= {
        "temperature": column("Tpred") / 2,
        "choice_bias": column("Bpred"),
        "lam": lam,
        "zeta": column("decayCoeffSelf"),
        "w": column("weightSelf"),
        "m": column("sensi"),
        "B": column("sesh"),
    }
    return values | ({"n0": column("n0")} if model == "belief-free-n0" else {})


def _values(column: Column, temperature: str, bias: str) -> Values:
    """What the associative, sigmoid and competence tables share."""
    return {
        "p_min": column("acc0min"),
        "p_max": column("acc0max"),
        "temperature": column(temperature),
        "choice_bias": column(bias) - 0.5,
        "eta": column("eta"),
        "gamma": column("gam"),
    }


def _associative(column: Column, model: str) -> Values:
    return _values(column, "Tresp", "Hresp") | {"w0": column("SEb"), "w1": 2 * column("wrpe"), "sigma": column("sig")}


def _sigmoid(column: Column, model: str) -> Values:
    own = {"m": 2 * column("sensi"), "B": column("sesh") / 2, "sigma": column("sig") / 2}
    return _values(column, "Tresp", "Hresp") | own


def _competence(column: Column, model: str) -> Values:
    own = {"w0": column("SEb"), "w1": column("wrpe"), "w3": column("wa"), "sigma": column("sig")}
    return _values(column, "Tau", "SSB") | own


def _two_rates(column: Column, model: str) -> Values:
    return {"alpha_pos": column("posLR"), "alpha_neg": column("negLR")}


# The headers that give a table away, the models that it can be of, and its conversion. The first match holds.
_LAYOUTS: list[tuple[tuple[str, ...], tuple[str, ...], Callable[[Column, str], Values]]] = [
    (("a0min", "n0"), ("belief-free-n0",), _belief),
    (("a0min",), ("belief-n2",), _belief),
    (("acc0min", "wa"), ("competence",), _competence),
    (("acc0min", "sensi"), ("sigmoid",), _sigmoid),
    (("acc0min",), ("associative",), _associative),
    (("posLR", "mix"), ("mixture",), lambda column, model: _two_rates(column, model) | {"phi": column("mix")}),
    (("posLR",), ("asymmetric", "overall", "forward", "backward"), _two_rates),
    (("LR",), ("base",), lambda column, model: {"alpha": column("LR")}),
]


def convert(table: Table, model: str | None) -> tuple[str, Values, set[str]] | None:
    """The model, its parameters and the headers that they came from, or None if this is not an authors' table."""
    headers = {key(header): header for header in table.columns}
    used = set()

    def column(name: str) -> np.ndarray:
        if key(name) not in headers:
            raise InputError(f"{table.name} has no column {name}. Its columns are {listed(table.columns)}.")
        used.add(headers[key(name)])
        return table.numbers(headers[key(name)])

    for marks, models, conversion in _LAYOUTS:
        if all(key(mark) in headers for mark in marks):
            if model is None and len(models) > 1:
                raise ask_for_model(table, models)
            if model not in (None, *models):
                raise InputError(f"{table.name} has the columns of {' or '.join(models)}, not of {model}.")
            return model or models[0], conversion(column, model or models[0]), used
    return None


def ask_for_model(table: Table, models: tuple[str, ...]) -> Ambiguous:
    return Ambiguous(
        f"{table.name} does not say which model it is of.",
        "Which model was fitted?",
        f"Add a model column, or pass --model with one of {', '.join(models)}.",
        {model: {"model": model} for model in models},
    )
