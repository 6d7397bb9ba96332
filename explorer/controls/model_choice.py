"""A parameter that holds a model, and a way to follow that model's own parameters."""

from collections.abc import Callable, Sequence
from typing import Any

import param

from sociometer.models.errors import InputError
from sociometer.models.model import Model
from sociometer.models.registry import get_model


class ModelChoice(param.Parameter):
    """An instance of a model of one family. A key or a class may be assigned too, and gives its default values."""

    __slots__ = ["family"]

    def __init__(self, family: str, **params: Any) -> None:
        super().__init__(**params)
        self.family = family

    def __set__(self, owner: Any, value: Any) -> None:
        model = value if isinstance(value, Model) else get_model(value)()
        if model.family != self.family:
            raise InputError(f"The {model.key} model is for {model.family} data, and this is for {self.family} data.")
        super().__set__(owner, model)


def follow_model(owner: Any, callback: Callable[..., None], names: Sequence[str]) -> None:
    """Call back once for each change to the owner's named parameters, or to those of whichever model it holds."""

    def watch() -> param.parameterized.Watcher:
        return owner.model.param.watch(callback, list(owner.model.parameters()))

    watcher = watch()

    def changed(*events: param.parameterized.Event) -> None:
        nonlocal watcher
        if watcher.inst is not owner.model:
            watcher.inst.param.unwatch(watcher)
            watcher = watch()
        callback(*events)

    owner.param.watch(changed, list(names))
