"""A row of menus and buttons as one component, which paints in a fraction of the time of a widget for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import param

from sociometer.explorer.controls.script import Script, component, stylesheet


@dataclass(frozen=True)
class Menu:
    """`options` maps each value to its words. `label` is the accessible name, and is printed if `captioned`."""

    label: str
    options: Mapping[Any, str]
    value: Any
    action: Callable[[Any], Any]
    captioned: bool = False

    def drawn(self) -> dict[str, Any]:
        chosen = list(self.options).index(self.value)
        return {
            "label": self.label,
            "options": list(self.options.values()),
            "chosen": chosen,
            "captioned": self.captioned,
        }


@dataclass(frozen=True)
class Button:
    """`text` is printed in place of a `label` that is too long for the row."""

    label: str
    action: Callable[[], Any]
    text: str = ""

    def drawn(self) -> dict[str, Any]:
        return {"label": self.label, "text": self.text or self.label}


class Bar(Script):
    items: Any = param.List(item_type=dict)
    badge: Any = param.Dict(default={}, doc="A letter and a colour to put first.")

    _esm = component("renderBar", "bar")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("bar")]

    def __init__(self, **params: Any) -> None:
        super().__init__(**{"sizing_mode": "stretch_width", "margin": (2, 4)} | params)
        self._controls: dict[str, Menu | Button] = {}

    def offer(self, controls: Sequence[Menu | Button]) -> None:
        self._controls = {control.label: control for control in controls}
        self.items = [control.drawn() for control in controls]

    def _handle_msg(self, message: Any) -> None:
        control = self._controls.get(message["label"])
        if isinstance(control, Button):
            control.action()
        elif control is not None:  # by its words, since the options may have changed while the choice was on its way
            for value in [value for value, words in control.options.items() if words == message["chosen"]][:1]:
                control.action(value)
