"""Sliders for any model, made from its declared parameters."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import param

from sociometer.explorer.controls.model_choice import follow_model
from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.models.model import Model

STOPS = 101


@cache
def _spec(model: type[Model], name: str) -> dict[str, Any]:
    parameter = model.parameters()[name]
    span = parameter.get_soft_bounds()
    values = np.asarray(parameter.from_unit(np.linspace(0, 1, STOPS), span))
    stops = np.clip([float(f"{value:.3g}") for value in values.round(9)], *span)
    return {
        "name": name,
        "label": parameter.label,
        "symbol": parameter.symbol,
        "help": parameter.doc or "",
        "primary": parameter.primary,
        "bounds": list(parameter.bounds),
        "stops": np.unique(stops).tolist(),
    }


class ParameterSliders(Script):
    """Sliders that set a model's parameters, and follow them when Python sets them.

    `only` names the sliders to show, all unfolded. `without` hides some, such as those that do not apply to a person.
    """

    model: Any = param.ClassSelector(class_=Model, precedence=-1)
    only = param.List(None, item_type=str, precedence=-1)
    without = param.List(item_type=str, precedence=-1)
    specs = param.List(item_type=dict)
    state = param.Dict({"values": {}, "serial": 0})

    _one_way = frozenset({"state"})
    _esm = component("renderSliders", "sliders")
    _stylesheets = [stylesheet("sliders")]
    _rename = {"model": None, "only": None, "without": None}

    def __init__(self, model: Model, only: Sequence[str] | None = None, **params: Any) -> None:
        self._answering = False
        params = {"sizing_mode": "stretch_width", "margin": 4} | params
        super().__init__(model=model, only=None if only is None else list(only), **params)
        follow_model(self, self._report, ["model"])
        self._rebuild()

    @param.depends("model", "only", "without", watch=True)
    def _rebuild(self) -> None:
        model: Any = type(self.model)
        if self.only is None:
            specs = [_spec(model, name) for name in model.parameters()]
        else:
            specs = [_spec(model, name) | {"primary": True} for name in self.only if name in model.parameters()]
        self.specs = [spec for spec in specs if spec["name"] not in self.without]
        self._report()

    def _report(self, *events: param.parameterized.Event) -> None:
        if not self._answering:
            self.state = self.state | {"values": self.model.values()}

    def _handle_msg(self, data: dict[str, Any]) -> None:
        self._answering = True
        try:
            self.model.param.update(self._ordered(data["values"]))
        finally:
            # Sent after the plots' data and whatever happened, since the browser waits for it to send the next move.
            self._answering = False
            self.state = {"values": self.model.values(), "serial": data["serial"]}

    def _ordered(self, moved: dict[str, float]) -> dict[str, float]:
        """The moved values, and any that they push along: raising p_min past p_max takes p_max with it."""
        parameters, current = self.model.parameters(), self.model.values()
        # The model may have been changed for another while the move was on its way.
        changes = {name: parameters[name].crop_to_bounds(value) for name, value in moved.items() if name in parameters}
        for name, parameter in parameters.items():
            values = current | changes
            if parameter.at_most and values[name] > values[parameter.at_most]:
                changes |= {parameter.at_most: values[name]} if name in moved else {name: values[parameter.at_most]}
        return changes
