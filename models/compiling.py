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
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from sociometer.models.errors import InputError

VECTOR, MATRIX = types.float64[::1], types.float64[:, ::1]

kernel: Any = numba.njit(cache=True, nogil=True, error_model="numpy")
helper: Any = register_jitable(error_model="numpy")

_lock = threading.Lock()
_compiled: dict[tuple, "Compiled"] = {}


class Fields(tuple[str, ...]):
    """An argument that the function sees as named floats, and a kernel as the address of a vector."""


class Compiled(types.WrapperAddressProtocol):
    """A C function that a kernel can call."""

    def __init__(self, function: Callable, arguments: tuple) -> None:
        seen = [numba.from_dtype(np.dtype([(n, "f8") for n in a])) if isinstance(a, Fields) else a for a in arguments]
        passed = [types.uintp if isinstance(a, Fields) else a for a in arguments]
        # A function typed into a notebook has no file to keep a cache beside.
        cache = function.__module__.startswith("sociometer.")
        try:
            self._function = numba.cfunc(types.void(*seen), cache=cache, error_model="numpy")(function)
        except NumbaError as error:
            raise InputError(f"{function.__qualname__} does not compile. {error}") from None
        self._numba_type_ = types.FunctionType(types.void(*passed))

    def __wrapper_address__(self) -> int:
        return self._function.address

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
