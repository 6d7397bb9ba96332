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
    if kind.family == "traits":
        if scenario is not None:
            raise InputError("Scenarios are for approval models. Trait models get the published trait task.")
        network = get_network(network)
    elif network is not None or noise or resistance:
        raise InputError("A network, noise and resistance are for trait models.")
    if participants < 1 or not 0 <= noise < np.inf or not (trials is None or 1 <= trials <= limits.TRIALS):
        raise InputError(f"Ask for at least one participant, 1 to {limits.TRIALS:,} trials, and noise of 0 or more.")

    names, columns = [], []
    for number in range(1, participants + 1):
        rng = generator(seed, number)
        own = kind.sample(rng, **given) if vary else kind(**given)
        person = simulate_person(own, rng, scenario=scenario, trials=trials, network=network, noise=noise)
        limits.check(participants * len(person.trials), limits.ROWS, "This simulation", "rows", "Ask for fewer")
        second = {"rerating": reratings(own, person, rng, resistance)} if kind.family == "traits" else {}
        names.append(f"{NAME_PREFIX}{number:03}")
        columns.append({"trial": np.arange(1, len(person.trials) + 1), **person.columns(), **second})
    joined = {name: np.concatenate([own[name] for own in columns]) for name in columns[0]}
    return pd.DataFrame({"participant": np.repeat(np.array(names, object), len(person.trials)), **joined})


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
