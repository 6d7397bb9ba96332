"""One person's trials in the trait task."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from sociometer.models.errors import InputError
from sociometer.models.person import DENSITY, OBSERVATION, Person, records
from sociometer.models.traits.network import Network
from sociometer.models.traits.retrieval import Memory

TRIAL = np.dtype([("trait", "i8"), ("rating", "f8"), ("feedback", "f8")])
STEP = np.dtype([*TRIAL.descr, ("simse", "f8")])


@dataclass(frozen=True, eq=False)
class TraitPerson(Person):
    """`trials["trait"]` indexes the network's traits. Ratings and feedback run from 1 to 7."""

    network: Network

    family: ClassVar[str] = "traits"

    @classmethod
    def of(cls, network: Network, trait: Any, feedback: Any = None, rating: Any = None, name: str = "") -> Self:
        """A person from columns, with traits by index."""
        return cls(name, records(TRIAL, len(trait), trait=trait, rating=rating, feedback=feedback), network)

    @property
    def units(self) -> int:
        return len(self.network.traits)

    def _memory(self) -> Memory:
        trait, feedback = self.trials["trait"], self.trials["feedback"]
        if np.any((trait < 0) | (trait >= self.units)):  # compiled rules do not check their indices
            raise InputError(f"A trial names a trait beyond the network's {self.units}.")
        return Memory(self.network.similarity, np.unique(feedback[~np.isnan(feedback)]))

    def retrieve(self, asked: np.ndarray) -> dict[str, np.ndarray]:
        """SimSE, familiarity and uncertainty for the traits in `asked[t]`, after t trials."""
        return self._memory().go_through(self.trials["trait"], self.trials["feedback"], asked)

    def final_simse(self) -> np.ndarray:
        """Every trait's SimSE after the last trial."""
        memory, nothing = self._memory(), np.empty(0)
        memory.go_through(self.trials["trait"], self.trials["feedback"], np.empty((0, 0)))
        return memory.go_through(nothing, nothing, np.arange(self.units)[None])["simse"][0]

    @cached_property
    def retrieved(self) -> dict[str, np.ndarray]:
        """SimSE, familiarity and uncertainty on each trial."""
        return {name: values[:, 0] for name, values in self.retrieve(self.trials["trait"][:, None]).items()}

    @cached_property
    def retrieved_for_all(self) -> dict[str, np.ndarray]:
        """The same for every trait: before trial 1, and after each trial."""
        return self.retrieve(np.broadcast_to(np.arange(self.units), (len(self.trials) + 1, self.units)))

    @property
    def steps(self) -> np.ndarray:
        columns = {name: self.trials[name] for name in ("trait", "rating", "feedback")}
        return records(STEP, len(self.trials), **columns, simse=self.retrieved["simse"])

    def observations(self, ratings: str) -> np.ndarray:
        rated = np.flatnonzero(~np.isnan(self.trials["rating"]))
        return records(OBSERVATION, len(rated), row=rated + 1, kind=DENSITY, value=self.trials["rating"][rated])

    def settings(self, ratings: str) -> dict[str, str]:
        return {"network": self.network.name, "network_digest": f"n{self.network.digest}"}

    def columns(self) -> dict[str, np.ndarray]:
        words = np.array(self.network.traits, object)[self.trials["trait"]]
        return {"trait": words, "rating": self.trials["rating"], "feedback": self.trials["feedback"]}
