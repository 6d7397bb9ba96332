"""The loader's face in the browser."""

from collections.abc import Callable
from typing import Any, ClassVar

import param

from sociometer.explorer.controls.downloads import FileSender
from sociometer.explorer.controls.script import component, stylesheet


class LoaderPanel(FileSender):
    """Draws what it is given as plain text, and passes on what the user does."""

    offers: Any = param.Dict(default={}, doc="The samples, templates and limits of this page.")
    held: Any = param.Dict(default={}, doc="The data on the page, and the models that can be fitted to them.")
    review: Any = param.Dict(default={}, doc="Dropped files that have not been taken yet.")

    _esm = component("renderLoader", "table", "upload-typing", "upload-review", "upload")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("table", "upload")]

    def __init__(self, on_action: Callable[[dict[str, Any]], None], **params: Any) -> None:
        super().__init__(**params)
        self._on_action = on_action

    def _handle_msg(self, message: Any) -> None:
        self._on_action(message)

    def acknowledge(self, go_on: bool) -> None:
        """The browser sends a file's next piece only after this, so a slow server is never flooded."""
        self._send_msg({"received": go_on})
