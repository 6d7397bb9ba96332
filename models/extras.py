"""Importing the libraries that only an extra installs."""

import importlib
from types import ModuleType

from sociometer.models.errors import InputError


def require(module: str, extra: str = "analysis", purpose: str = "This") -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise InputError(
            f"{purpose} needs {module.partition('.')[0]}, which comes with the {extra} extra: "
            f'run `pip install ".[{extra}]"` in the folder that sociometer was installed from.'
        ) from None
