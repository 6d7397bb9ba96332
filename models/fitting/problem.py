"""One model and one person, as a function to maximise or to sample."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sociometer.models.errors import InputError
from sociometer.models.fitting import objective
from sociometer.models.parameter import POLES
from sociometer.models.person import PREDICTION
from sociometer.models.registry import get_model


class Problem:
    """Each free parameter runs from 0 to 1 along its own scale, so the search space is the unit cube."""

    def __init__(self, model: Any, person: Any, ratings: str = "step") -> None:
        self.model_class = kind = get_model(model)
        self.person, self.ratings = person, ratings
        if objection := kind.objection(person):
            raise InputError(objection)
        self.observations = person.observations(ratings)
        if np.all(self.observations["kind"] == PREDICTION):
            raise InputError("There are no ratings to fit.")
        self.names: list[str] = kind.free(person)
        self.parameters = [kind.parameters()[name] for name in self.names]
        self.k, self.n = len(self.names), len(self.observations)
        self._ceilings = [self._position(p.at_most) for p in self.parameters]
        axes = [(*p.bounds, POLES[p.scale], c) for p, c in zip(self.parameters, self._ceilings, strict=True)]
        packed = objective.Packed(
            axes=np.array(axes, objective.AXIS),
            sources=np.array([self._position(kind.fixed.get(name, name)) for name in kind.input_names()], np.int64),
            constants=kind().inputs(),
            rule_inputs=len(kind.input_names()) - len(kind.likelihood.inputs),
            outputs=len(kind.likelihood.outputs),
            state_shape=(len(kind.state), person.units),
            trials=person.steps,
            extras=kind.extras(person),
            observations=self.observations,
        )
        #: The first arguments of every compiled function over this problem.
        self.compiled = (*kind.program(), packed)

    def __reduce__(self) -> tuple:
        return type(self), (self.model_class, self.person, self.ratings)

    def _position(self, name: object) -> int:
        return self.names.index(name) if name in self.names else -1

    def values(self, units: Any) -> np.ndarray:
        """The parameters at points of the cube, in the order of `names` along the last axis."""
        values = np.array(units, float)
        for j, (p, ceiling) in enumerate(zip(self.parameters, self._ceilings, strict=True)):
            high = values[..., ceiling] if ceiling >= 0 else p.bounds[1]
            values[..., j] = p.from_unit(values[..., j], (p.bounds[0], high))
        return values

    def unit(self, values: Mapping[str, Any]) -> np.ndarray:
        """The point of the cube that has these parameters."""
        units = [
            p.to_unit(values[name], (p.bounds[0], values[p.at_most] if ceiling >= 0 else p.bounds[1]))
            for name, p, ceiling in zip(self.names, self.parameters, self._ceilings, strict=True)
        ]
        return np.stack(units, axis=-1)

    def model(self, unit: np.ndarray) -> Any:
        """The model at a point of the cube."""
        return self.model_class.from_row(dict(zip(self.names, self.values(unit), strict=True)), self.person)

    def log_likelihood(self, units: np.ndarray) -> np.ndarray:
        """The log-likelihood at each row of `units`."""
        return objective.log_likelihoods(*self.compiled, self.points(units))

    def slope(self, unit: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood at a point, its gradient, and the outer-product estimate of the information."""
        return objective.slope(*self.compiled, self.points(unit)[0])

    def points(self, units: Any) -> np.ndarray:
        """A copy of `units` in the layout that compiled code takes."""
        return np.array(units, float, order="C").reshape(-1, self.k)
