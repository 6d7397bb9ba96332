"""The base of the components that are drawn by our own scripts."""

from functools import cache
from typing import Any, ClassVar

import panel as pn
from bokeh.core.serialization import Serializable, Serializer
from bokeh.document import Document
from panel.io import unlocked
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
    return f"{script('dom', *names)}\nexport const render = (context) => {call}(known(context));"


class _Definition(Serializable):
    """A data model's definition, always in full: a browser cannot resolve a second mention in the same message."""

    def __init__(self, data_model: type) -> None:
        self.data_model = data_model

    def to_serializable(self, serializer: Serializer) -> Any:
        # Reading it registers the class. The second entry then drops it, since the browser cannot send a class back.
        return {"type": "map", "entries": [["model", Serializer().encode(self.data_model)], ["model", None]]}


class Script(pn.custom.JSComponent):
    """A component in plain JavaScript that answers without delay."""

    __abstract = True
    _debounce = 0
    #: Parameters that only Python sets, and that hold no components. They skip Panel's checks for either.
    _one_way: ClassVar[frozenset[str]] = frozenset()

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        properties = super()._get_properties(doc)
        # Naming a bundle skips the browser's JSX compiler, which would run once for each instance.
        properties["bundle"] = f"sociometer-{type(self).__name__}-{hash(self._esm)}"
        # A tab knows the classes that existed when it opened, and pages are imported on demand. Panel tells only one
        # tab about a later class, and may choose a tab that has yet to open, which then fails.
        already_open = doc is not None and doc.session_context and pn.state.loaded
        properties["_defs"] = [_Definition(self._data_model)] if already_open else []  # type: ignore[attr-defined]
        return properties

    @classmethod
    def _patch_datamodel_ref(cls, props: Any, ref: str) -> None:
        # Panel's version searches every plot inside the component on each update. Children tag their own models.
        if f"__ref:{ref}" not in props.tags:
            props.tags.append(f"__ref:{ref}")

    def _update_model(self, events: dict[str, Any], msg: Any, root: Any, model: Any, doc: Document, comm: Any) -> None:
        if msg.keys() <= self._one_way:
            self._set_on_model(msg, root, model.data)
        else:
            super()._update_model(events, msg, root, model, doc, comm)

    def _process_bokeh_event(self, doc: Document, event: Any) -> None:
        # Panel's version flips the process-wide busy flag, which sends two messages to every visitor.
        # Whatever the event changes goes back as one message.
        with set_curdoc(doc), unlocked():
            self._process_event(event)


def served_document() -> Document | None:
    """The visitor's document, or None in a notebook or a script."""
    document = pn.state.curdoc
    return document if document is not None and document.session_context is not None else None
