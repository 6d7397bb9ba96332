"""Compiles a model's functions so that one cached kernel can call those of any model.

Each becomes a C function, which kernels take as an argument. Records pass by address, so a kernel needs to know
nothing of a model's fields and is compiled once per family, not once per model.
"""

import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, TypingError
from numba.extending import models, register_jitable, register_model

from sociometer.models.errors import InputError

VECTOR, MATRIX = types.float64[::1], types.float64[:, ::1]

kernel: Any = numba.njit(cache=True, nogil=True, error_model="numpy")
helper: Any = register_jitable(error_model="numpy")

_lock = threading.Lock()
_compiled: dict[tuple, "Compiled"] = {}


class Fields(tuple[str, ...]):
    """An argument that the function sees as named floats, and a kernel as the address of a vector."""


class _NamedFloats(types.Record):
    """numba names compiled code by a counter for each record type. Two layouts that were cached by different
    processes can then share a name, and one is linked in place of the other. This names it by its fields."""

    @classmethod
    def of(cls, names: Fields) -> "_NamedFloats":
        fields: Any = [(name, {"type": types.float64, "offset": 8 * i}) for i, name in enumerate(names)]
        return cls(fields, 8 * len(names), False)

    def typeof(self, key: str) -> Any:
        if key not in self.fields:
            raise TypingError(f"There is no {key} here, only {', '.join(self.fields)}.")
        return super().typeof(key)

    @property
    def mangling_args(self) -> tuple[str, tuple]:
        return "Fields", tuple(self.fields)


register_model(_NamedFloats)(models.RecordModel)


class Compiled(types.WrapperAddressProtocol):
    """A C function that a kernel can call."""

    def __init__(self, function: Callable, arguments: tuple) -> None:
        seen = [_NamedFloats.of(a) if isinstance(a, Fields) else a for a in arguments]
        passed = [types.uintp if isinstance(a, Fields) else a for a in arguments]
        # A user's function may have no file to keep a cache beside, and may reach past the end of an array.
        ours = function.__module__.startswith("sociometer.")
        options: dict[str, Any] = {"cache": ours, "boundscheck": not ours, "error_model": "numpy"}
        try:
            self._function = numba.cfunc(types.void(*seen), **options)(function)
        except NumbaError as error:
            raise InputError(f"{function.__qualname__} does not compile. {error}") from None
        self._numba_type_ = types.FunctionType(types.void(*passed))

    def __wrapper_address__(self) -> int:
        return int(self._function.address or 0)

    def signature(self) -> Any:
        return self._numba_type_.signature


def compiled(function: Callable, *arguments: Any) -> Compiled:
    """`function` compiled for these argument types, once in a process."""
    # Dask sends a user's function again with every task. The mark travels with it, where its identity does not.
    mark = function.__dict__.setdefault("mark", np.random.default_rng().bytes(16))
    with _lock:
        if (mark, arguments) not in _compiled:
            _compiled[mark, arguments] = Compiled(function, arguments)
        return _compiled[mark, arguments]
