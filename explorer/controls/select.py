"""A menu of choices. Material's own Select opens only by pointer, so it cannot be used from the keyboard."""

from typing import Any

import param

from sociometer.explorer.controls.script import Script, component, stylesheet


class Select(Script):
    """The browser's own menu, dressed as a Material one. Labels are plain text.

    `options` is a list, or a dict from label to value. A `value` that is not among them becomes the first.
    """

    label = param.String()
    options: Any = param.ClassSelector(default=[], class_=(dict, list), precedence=-1)
    value: Any = param.Parameter(precedence=-1)
    disabled = param.Boolean(False)
    labels = param.List(item_type=str)
    index = param.Integer(-1)

    _esm = component("renderSelect", "select")
    _stylesheets = [stylesheet("select")]
    _rename = {"options": None, "value": None}

    def __init__(self, **params: Any) -> None:
        size = {} if "width" in params or "sizing_mode" in params else {"width": 220}
        super().__init__(**{"margin": (8, 4, 2, 4)} | size | params)
        self._follow()

    def _choices(self) -> list[tuple[Any, Any]]:
        return list(self.options.items()) if isinstance(self.options, dict) else [(each, each) for each in self.options]

    @param.depends("options", "value", watch=True)
    def _follow(self) -> None:
        values = [value for _, value in self._choices()]
        if values and self.value not in values:
            self.value = values[0]
        index = values.index(self.value) if values else -1
        self.param.update(labels=[str(label) for label, _ in self._choices()], index=index)

    def _handle_msg(self, data: str) -> None:
        # By label, since the options may have changed while the choice was on its way.
        for label, value in self._choices():
            if str(label) == data:
                self.value = value
                return
