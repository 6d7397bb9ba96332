"""The page at `/`, which leads each kind of user to their own pages."""

import base64
import tomllib
from functools import cache
from typing import Any

import param

from sociometer.assets import ASSETS
from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.pages import PAGES
from sociometer.explorer.pages.base import Page

HOME = ASSETS / "home"


@cache
def words() -> dict[str, Any]:
    """The page's text, with a card for each kind of user."""
    return tomllib.loads((HOME / "home.toml").read_text(encoding="utf-8"))


@cache
def _pictures(dark: bool) -> list[str]:
    """Each card's picture, inline, so that it needs no route on a server and shows in a notebook too."""
    paths = [HOME / f"{card['picture']}-{'dark' if dark else 'light'}.webp" for card in words()["card"]]
    return [f"data:image/webp;base64,{base64.b64encode(path.read_bytes()).decode('ascii')}" for path in paths]


class Welcome(Script):
    """The whole page as one component with no plots, so that it paints at once."""

    text = param.Dict()
    pictures = param.List(item_type=str)

    _esm = component("renderHome", "home")
    _stylesheets = [stylesheet("home")]

    def __init__(self, workspace: Any) -> None:
        super().__init__(text=words(), pictures=_pictures(workspace.dark), sizing_mode="stretch_width", margin=0)
        self._workspace = workspace
        workspace.param.watch(lambda event: self.param.update(pictures=_pictures(event.new)), "dark")

    def _handle_msg(self, data: str) -> None:
        if data in PAGES:
            self._workspace.open(data)


class Home(Page):
    """Where to start, for teachers, clinicians and researchers."""

    key = "home"
    title = "Home"

    def build(self) -> Welcome:
        return Welcome(self.workspace)
