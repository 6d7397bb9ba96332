"""A page's settings, as the query of a link and as a small versioned file."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import param

from sociometer.models.errors import InputError

VERSION = 1
MAX_BYTES = 100_000


def _parse(parameter: param.Parameter, value: Any) -> Any:
    """A value from a link or a file, as the parameter's own type. Text stays text, so `007` is not 7."""
    if value is None and parameter.allow_None:
        return None
    text = str(value)
    if isinstance(parameter, param.Boolean):
        return {"true": True, "false": False}[text.lower()]
    if isinstance(parameter, param.Integer):
        return int(text)
    if isinstance(parameter, param.Number):
        if not math.isfinite(number := float(text)):
            raise ValueError(text)
        return number
    if isinstance(parameter, param.Selector) and parameter.objects:
        return {str(option): option for option in parameter.objects}[text]
    return text


class Settings:
    """The named parameters of a page, followed by those of its model. Nothing that is not named can be read or set.

    `model` returns the current model, which a named setting may replace. While `private()` is true the page shows a
    participant, whose fitted values are data about them, so the model's parameters are left out.
    """

    def __init__(
        self,
        page: Any,
        names: Sequence[str],
        model: Callable[[], Any] | None = None,
        private: Callable[[], bool] = lambda: False,
    ) -> None:
        self.page, self.names, self.model, self.private = page, tuple(names), model, private

    def values(self) -> dict[str, Any]:
        values = {name: getattr(self.page, name) for name in self.names}
        if self.model and not self.private():
            values |= self.model().values()
        # A model is saved by its key.
        return {name: getattr(value, "key", value) for name, value in values.items()}

    def apply(self, values: Mapping[str, Any]) -> str:
        """Take every usable value. Returns a sentence that names the others, or nothing if there are none."""
        refused = [name for name in self.names if name in values and not self._set(self.page, name, values[name])]
        if self.model:
            refused += self._set_model(self.model(), values)
        return f"These settings were not valid, and kept their values: {', '.join(refused)}." if refused else ""

    def _set_model(self, model: Any, values: Mapping[str, Any]) -> list[str]:
        before, parameters = model.values(), model.parameters()
        with param.parameterized.batch_call_watchers(model):
            refused = [name for name in parameters if name in values and not self._set(model, name, values[name])]
            for name, parameter in parameters.items():
                if parameter.at_most and getattr(model, name) > getattr(model, parameter.at_most):
                    pair = (name, parameter.at_most)
                    model.param.update({each: before[each] for each in pair})
                    refused += [each for each in pair if each in values and each not in refused]
        return refused

    @staticmethod
    def _set(owner: param.Parameterized, name: str, value: Any) -> bool:
        try:
            setattr(owner, name, _parse(owner.param[name], value))
        except (InputError, KeyError, ValueError):
            return False
        return True

    def link(self) -> str:
        """The page's address from the site's root, such as `self_esteem?model=belief&zeta=0.9`."""
        values = {name: value for name, value in self.values().items() if value not in (None, "")}
        return f"{self.page.key}?{urlencode(values, safe=':,')}"

    def dumps(self) -> str:
        return json.dumps({"sociometer": VERSION, "page": self.page.key, "settings": self.values()}, indent=2) + "\n"

    def loads(self, text: str) -> str:
        """Apply a settings file, as `apply` does. A file that is not one changes nothing."""
        if len(text) > MAX_BYTES:
            raise InputError("That file is too large to be a settings file: choose one made by Save settings.")
        try:
            saved = json.loads(text)
            version, page, values = saved["sociometer"], saved["page"], dict(saved["settings"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError("That is not a settings file: choose one made by Save settings.") from None
        if version != VERSION:
            raise InputError("Those settings are from another version of sociometer: update it to open them.")
        if page != self.page.key:
            raise InputError("Those settings are for another page: open them on the page that saved them.")
        return self.apply(values)
