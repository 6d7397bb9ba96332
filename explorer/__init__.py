"""Everything a person sees: pages, plots, the report and the command line.

Names load on first use, so that commands which only compute never import Panel.
"""

from importlib import import_module
from typing import Any

from sociometer.explorer.pages import PAGES

_EXPORTS = {
    **{entry.class_name: f"pages.{key}" for key, entry in PAGES.items()},
    "ApprovalView": "live.approval_view",
    "Page": "pages.base",
    "ParameterSliders": "controls.sliders",
    "Player": "controls.player",
    "TraitView": "live.trait_view",
    "network_plot": "plots.network",
    "Workspace": "workspace",
}

__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sociometer.explorer.notebook import keeping_defaults

    with keeping_defaults():
        return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
