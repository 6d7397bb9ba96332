"""The people, models and networks that a trait view plays."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sociometer.models.registry import WINNERS, all_models, get_model
from sociometer.models.seeds import generator
from sociometer.models.traits.layout import layout
from sociometer.models.traits.model import TraitModel
from sociometer.models.traits.network import DIRECTIONS, Network
from sociometer.models.traits.person import TraitPerson

PLAYED_CELLS = 4_000_000  # trials × traits, since a view holds every trait's state after every trial


def simulated_task(network: Network, seed: int = 0, trials: int | None = None) -> TraitPerson:
    """Feedback from the published task, as a typical learner would earn it. It stays the same as sliders move."""
    taken = get_model(WINNERS["traits"])().take_task(network, generator(seed), trials, noise=0.5)
    # The ratings were that learner's, and would be mistaken for those of the model on show.
    return TraitPerson.of(network, taken.trials["trait"], taken.trials["feedback"], name="Simulated")


class Given(NamedTuple):
    """Feedback by hand: the number of trials before it, the trait's position, and the mark."""

    after: int
    trait: int
    feedback: int


def with_given(person: TraitPerson, given: Iterable[Given]) -> TraitPerson:
    """The person, with a trial put in for each in turn. One that has no place or no trait here is passed over."""
    trials = person.trials.tolist()
    for after, trait, feedback in given:
        if after <= len(trials) and trait < person.units:
            trials.insert(after, (trait, np.nan, feedback))
    return replace(person, trials=np.array(trials, person.trials.dtype))


def playable(person: TraitPerson) -> TraitPerson:
    """The person, stopped early if all their trials would take too much memory to play."""
    most = PLAYED_CELLS // person.units
    return person if len(person.trials) <= most else person.head(most)


def with_values_of(model: type[TraitModel], other: TraitModel) -> TraitModel:
    """A model that takes from another the values of the parameters that they share."""
    # One rate stands for both, but a φ that the other model fixed is nobody's choice.
    chosen = {name: value for name, value in other.implied().items() if not isinstance(other.fixed.get(name), float)}
    return model(**{name: value for name, value in chosen.items() if name in model.parameters()})


def direction_models() -> list[type[TraitModel]]:
    """The plainest model for each direction of propagation."""
    return [next(model for model in all_models("traits") if model.direction == way) for way in DIRECTIONS]


def prepared(network: Network) -> Network:
    """The network, with its layout and matrices worked out. A job calls this, so that drawing it stalls nobody."""
    layout(network)
    simulated_task(network, trials=1)
    for model in direction_models():
        model.reach(network)
    return network
