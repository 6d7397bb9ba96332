"""How a simulated person rates each trait again, once all the feedback is in."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sociometer.models.errors import InputError
from sociometer.models.traits.task import SCALE

if TYPE_CHECKING:
    from sociometer.models.traits.model import TraitModel
    from sociometer.models.traits.person import TraitPerson

PULL = (0.25, 0.08)  # mean and SD, over people, of the share of the way that a rating moves to the final expectation
UPTAKE = (0.25, 0.08)  # the same for the share of a trait's own prediction error that stays with the person
DRIFT = 0.25  # SD, over people, of a shift in all their ratings


def reratings(
    model: TraitModel, person: TraitPerson, rng: np.random.Generator, resistance: float = 0.0, noise: float = 0.5
) -> np.ndarray:
    """A second rating for each trial's trait, the same on every trial of that trait.

        rerating = rating + pull·(final expectation − rating) + uptake·(1 − resistance·centrality)·δ + drift + noise

    Centrality is outdegree over the largest outdegree. At a resistance of 1 the most central trait ignores its own
    prediction error δ, and at 0 outdegree plays no part. The paper estimates such change but gives no rule for
    generating it, so this one is ours.
    """
    if not 0 <= resistance <= 1:
        raise InputError(f"Resistance must lie between 0 and 1, not {resistance:g}.")
    traits, first, position = np.unique(person.trials["trait"], return_index=True, return_inverse=True)
    final = model.final_expectations(person)[traits]
    rating = person.trials["rating"][first]
    errors = np.nan_to_num(model.run(person, states=False)["prediction_error"])
    error = np.bincount(position, errors) / np.bincount(position)
    outdegree = person.network.outdegree
    centrality = outdegree[traits] / max(outdegree.max(), 1)

    change = rng.normal(*PULL) * (final - rating) + rng.normal(*UPTAKE) * (1 - resistance * centrality) * error
    second = rating + change + rng.normal(0, DRIFT) + rng.normal(0, noise, len(traits))
    return np.clip(np.rint(second), *SCALE)[position]
