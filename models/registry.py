"""Finding models by name, and listing them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

# isort: off
from sociometer.models.approval import belief, associative  # noqa: F401  (declaring a model registers it)
from sociometer.models.errors import InputError
from sociometer.models.model import REGISTRY, Model
from sociometer.models.traits import learning  # noqa: F401

# isort: on

#: Each paper's winning model, which is used when none is named.
WINNERS = {"approval": "belief", "traits": "mixture"}


def get_model(model: Any) -> Any:
    """A model's class, from its key, its class or an instance."""
    kind = type(model) if isinstance(model, Model) else model
    if isinstance(kind, type) and issubclass(kind, Model):
        if "key" not in vars(kind):  # its fits would bear its parent's name, and be traced by its parent's rule
            raise InputError(f'The model {kind.__name__} needs a key of its own. Add a line such as key = "mine".')
        return kind
    if model not in REGISTRY:
        raise InputError(f"There is no model {model}. Choose from {', '.join(m.key for m in all_models())}.")
    return REGISTRY[model]


def as_list(model: Any) -> list[Any]:
    """One model or several, as a list."""
    return [model] if isinstance(model, str) or not isinstance(model, Iterable) else list(model)


def all_models(family: str | None = None) -> list[Any]:
    """Every model, or those for the "approval" or the "traits" task."""
    chosen = [model for model in REGISTRY.values() if family in (None, model.family)]
    return sorted(chosen, key=lambda model: model.family)


def models() -> pd.DataFrame:
    """The models and their parameters, a row for each parameter."""
    rows = [
        (model.key, model.family, name, p.symbol, p.label, p.default, *p.bounds, p.doc)
        for model in all_models()
        for name, p in model.parameters().items()
    ]
    columns = ["model", "family", "parameter", "symbol", "name", "default", "low", "high", "meaning"]
    return pd.DataFrame(rows, columns=columns)
