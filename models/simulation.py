"""Simulated people, as a trials table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.model import Model
from sociometer.models.registry import get_model
from sociometer.models.seeds import generator
from sociometer.models.traits.change import reratings
from sociometer.models.traits.network_choice import get_network

NAME_PREFIX = "sim"


def simulate(
    model: Any = "belief",
    parameters: Mapping[str, float] | None = None,
    *,
    scenario: Any = None,
    participants: int = 1,
    trials: int | None = None,
    seed: int = 0,
    vary: bool = False,
    network: Any = None,
    noise: float = 0.0,
    resistance: float = 0.0,
) -> pd.DataFrame:
    """Simulated people's trials, named sim001 and so on. Each person has their own feedback.

    Parameters that are not given keep their defaults or, with `vary`, are drawn for each person from their plausible
    ranges. `scenario` is for approval models. Trait models take a `network`, the SD of the `noise` in ratings, and
    the `resistance` of central traits to change in the second ratings.
    """
    kind = get_model(model)
    given = (model.values() if isinstance(model, Model) else {}) | dict(parameters or {})
    task = task_settings(kind.family, scenario, trials, network, noise, resistance)
    if participants < 1:
        raise InputError("Ask for at least one participant.")

    names, columns = [], []
    for number in range(1, participants + 1):
        rng = generator(seed, number)
        own = kind.sample(rng, **given) if vary else kind(**given)
        person = simulate_person(own, rng, **task)
        limits.check(participants * len(person.trials), limits.ROWS, "This simulation", "rows", "Ask for fewer")
        second = {"rerating": reratings(own, person, rng, resistance)} if kind.family == "traits" else {}
        names.append(f"{NAME_PREFIX}{number:03}")
        columns.append({"trial": np.arange(1, len(person.trials) + 1), **person.columns(), **second})
    joined = {name: np.concatenate([own[name] for own in columns]) for name in columns[0]}
    return pd.DataFrame({"participant": np.repeat(np.array(names, object), len(person.trials)), **joined})


def task_settings(
    family: str, scenario: Any, trials: int | None, network: Any, noise: float, resistance: float = 0.0
) -> dict[str, Any]:
    """What to give `simulate_person`. Settings of the other family's task are refused."""
    if trials is not None and not 1 <= trials <= limits.TRIALS:
        raise InputError(f"A simulated person does from 1 to {limits.TRIALS:,} trials, not {trials:,}.")
    if family == "approval":
        if network is not None or noise or resistance:
            raise InputError("A network, noise and resistance are for trait models.")
        return {"trials": trials, "scenario": get_scenario("published" if scenario is None else scenario)}
    if scenario is not None:
        raise InputError("Scenarios are for approval models. Trait models get the published trait task.")
    if not 0 <= noise < np.inf:
        raise InputError(f"The noise must be 0 or more, not {noise}.")
    return {"trials": trials, "network": get_network(network), "noise": noise}


def simulate_person(
    model: Any,
    rng: np.random.Generator,
    *,
    scenario: Any = None,
    trials: int | None = None,
    network: Any = None,
    noise: float = 0.0,
    name: str = "",
) -> Any:
    """One person with this model's parameters, who does its family's task."""
    if model.family == "traits":
        return model.take_task(get_network(network), rng, trials, noise, name)
    dealt = get_scenario("published" if scenario is None else scenario).deal(rng, trials)
    return model.simulate(replace(dealt, name=name), rng)


def simulate_like(model: Any, person: Any, rng: np.random.Generator, noise: float = 0.0) -> Any:
    """A real person's feedback, with this model's responses wherever they gave one. `noise` is for trait models."""
    if model.family == "traits":
        return model.simulate(person, rng, noise)
    simulated = model.simulate(person, rng)
    simulated.trials["prediction"][np.isnan(person.trials["prediction"])] = np.nan
    return simulated
