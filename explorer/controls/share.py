"""The menu that gives a page's settings, run and tables back to the user."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
import param

from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.controls.settings import MAX_BYTES, Settings
from sociometer.models.errors import InputError

Download = tuple[str, Callable[[], str | bytes]]


class Share(Script):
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
        served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        super().__init__(
            files=list(self._downloads),
            has_settings=settings is not None,
            has_link=settings is not None and served,
            **{"margin": 4} | params,
        )

    def _handle_msg(self, data: dict[str, str]) -> None:
        try:
            answer = self._answer(data)
        except InputError as error:
            answer = {"notice": str(error)}
        self._send_msg(answer)

    def _answer(self, request: dict[str, str]) -> dict[str, str]:
        if "download" in request:
            name, make = self._downloads[request["download"]]
            content = make()
            content = content.encode("utf-8") if isinstance(content, str) else content
            return {"name": name, "base64": base64.b64encode(content).decode("ascii")}
        if self._settings is None:
            return {}
        if "load" in request:
            return {"notice": self._settings.loads(request["load"]) or "Settings loaded."}
        return {"link": self._settings.link()}
