"""A pinned model as text, for a link or a settings file."""

from typing import Any

import param

from sociometer.models.errors import InputError
from sociometer.models.registry import get_model


def to_text(model: Any) -> str:
    """Such as `belief,zeta:0.9,w:12`. Nothing pinned is empty."""
    return (
        "" if model is None else ",".join([model.key, *(f"{name}:{value}" for name, value in model.values().items())])
    )


def from_text(text: str) -> Any:
    if not text:
        return None
    key, *pairs = text.split(",")
    try:
        model = get_model(key)(**{name: float(value) for name, value in (pair.split(":") for pair in pairs)})
    except (TypeError, ValueError):
        model = None
    if model is None or model.family != "approval":
        raise InputError("Write a pinned run as an approval model and its values, such as 'belief,zeta:0.9'.")
    return model


class PinnedText(param.String):
    def _validate(self, val: Any) -> None:
        super()._validate(val)
        from_text(val)
