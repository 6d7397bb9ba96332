"""The menu that gives a page's settings, run and tables back to the user."""

from collections.abc import Callable, Mapping
from typing import Any

import param

from sociometer.explorer.controls.downloads import Content, FileSender
from sociometer.explorer.controls.script import component, served_document, stylesheet
from sociometer.explorer.controls.settings import MAX_BYTES, Settings
from sociometer.models.errors import InputError

Download = tuple[str, Callable[[], Content]]


class Share(FileSender):
    """A menu with a link to the settings, their file, and any other downloads.

    `downloads` maps a label to a file name and a function that makes the file, which is called only on request.
    """

    files = param.List(item_type=str)
    has_settings = param.Boolean()
    has_link = param.Boolean()
    notice = param.String(doc="A sentence to show under the menu, such as what `Settings.apply` returned.")

    _esm = component("renderShare", "share")
    _stylesheets = [stylesheet("share")]
    _constants = {"max_bytes": MAX_BYTES}

    def __init__(
        self, settings: Settings | None, downloads: Mapping[str, Download] | None = None, **params: Any
    ) -> None:
        self._settings, self._downloads = settings, dict(downloads or {})
        if settings:
            self._downloads["Save settings"] = (f"{settings.page.key}-settings.json", settings.dumps)
        super().__init__(
            files=list(self._downloads),
            has_settings=settings is not None,
            has_link=settings is not None and served_document() is not None,
            **{"margin": 4} | params,
        )

    def _handle_msg(self, request: dict[str, str]) -> None:
        try:
            if "download" in request:
                name, make = self._downloads[request["download"]]
                self.send_file(name, make())
            elif self._settings and "load" in request:
                self._send_msg({"notice": self._settings.loads(request["load"]) or "Settings loaded."})
            elif self._settings:
                self._send_msg({"link": self._settings.link()})
        except InputError as error:
            self.refuse(str(error))
