"""The base of the components that are drawn by our own scripts."""

from functools import cache
from typing import Any

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc

from sociometer.assets import ASSETS


@cache
def script(*names: str) -> str:
    """The named files of assets/scripts as one text. They are joined, not imported, so they also run inline."""
    return "\n".join((ASSETS / "scripts" / f"{name}.js").read_text(encoding="utf-8") for name in names)


@cache
def stylesheet(*names: str) -> str:
    """The named files of assets/styles as one text, after the rules that all components share."""
    return "\n".join((ASSETS / "styles" / f"{name}.css").read_text(encoding="utf-8") for name in ("base", *names))


def component(call: str, *names: str) -> str:
    """A module for Panel, which renders by the function `call` of the named scripts."""
    return f"{script('dom', *names)}\nexport const render = {call};"


class Script(pn.custom.JSComponent):
    """A component in plain JavaScript that answers without delay."""

    __abstract = True
    _debounce = 0

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        properties = super()._get_properties(doc)
        # Naming a bundle skips the browser's JSX compiler, which would run once for each instance.
        properties["bundle"] = f"sociometer-{type(self).__name__}-{hash(self._esm)}"
        if doc is not None and doc.session_context and pn.state.loaded:
            # Panel tells only one open tab about a class imported late, and pages are imported on demand.
            properties["_defs"] = [type(self)._data_model]
        return properties

    def _process_bokeh_event(self, doc: Document, event: Any) -> None:
        # Panel's version flips the process-wide busy flag, which sends two messages to every visitor.
        with set_curdoc(doc):
            self._process_event(event)
