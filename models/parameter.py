"""A model's parameter, declared once for sliders, help, simulating and fitting."""

import math
from numbers import Real
from typing import Any, Literal

import numpy as np
import param

from sociometer.models.errors import InputError

Range = tuple[float, float]
Scale = Literal["linear", "log", "near-zero", "near-one"]

# Each scale is logarithmic in the distance from a pole. A pole just outside the bounds spreads out the values
# near that end, and still reaches the end itself.
POLES: dict[Scale, float] = {"linear": math.inf, "log": 0.0, "near-zero": -0.02, "near-one": 1.05}


def along(unit: Any, low: Any, high: Any, pole: float) -> Any:
    """The value that lies a share `unit` of the way from `low` to `high`."""
    if pole == math.inf:
        value = low + unit * (high - low)
    else:
        value = pole + (low - pole) * np.exp(unit * np.log((high - pole) / (low - pole)))
    return np.minimum(np.maximum(value, low), high)


class Parameter(param.Number):
    """A number with a plain name (`label`), a `symbol` and one sentence of help (`doc`).

    `bounds` hold for fitting and `softbounds` for the slider. Simulated people are drawn from `plausible`.
    A parameter that is not `primary` folds away. `at_most` names a parameter, declared earlier, that it may not
    exceed. `needs` names what the data must have for it to mean anything: "groups" or "predictions". A `role`
    of "retention", "forgetting" or "reaction" tells the clinic's what-ifs which parameter to change.
    """

    __slots__ = ["at_most", "needs", "plausible", "primary", "role", "scale", "symbol"]

    bounds: Range
    softbounds: Range

    def __init__(
        self,
        default: float,
        bounds: Range,
        *,
        symbol: str = "",
        softbounds: Range | None = None,
        plausible: Range | None = None,
        scale: Scale = "linear",
        primary: bool = True,
        at_most: str | None = None,
        needs: str | None = None,
        role: str | None = None,
        **params: Any,
    ) -> None:
        if not bounds[0] < bounds[1] or bounds[0] <= POLES[scale] <= bounds[1]:
            raise InputError(f"The bounds {bounds} do not suit the {scale} scale.")
        super().__init__(default=default, bounds=bounds, softbounds=softbounds or bounds, **params)
        self.symbol = symbol
        self.plausible = plausible or softbounds or bounds
        self.scale = scale
        self.primary = primary
        self.at_most = at_most
        self.needs = needs
        self.role = role

    def from_unit(self, unit: Any, bounds: Range | None = None) -> Any:
        """The value at `unit`, from 0 to 1, along this parameter's scale."""
        low, high = bounds or self.bounds
        return along(unit, low, high, POLES[self.scale])

    def to_unit(self, value: Any, bounds: Range | None = None) -> Any:
        """The inverse of `from_unit`. Values past the bounds give 0 or 1."""
        low, high = bounds or self.bounds
        value, pole = np.clip(value, low, high), POLES[self.scale]
        if pole == math.inf:
            return (value - low) / np.maximum(high - low, 1e-300)
        return np.log((value - pole) / (low - pole)) / np.log((high - pole) / (low - pole))

    def _validate(self, val: Any) -> None:
        low, high = self.bounds
        if not isinstance(val, Real) or not low <= float(val) <= high:
            raise InputError(f"{self.name or 'The default'} must be a number from {low:g} to {high:g}, not {val}.")
