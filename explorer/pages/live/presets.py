"""Sets of parameters worth seeing, and the row of buttons that chooses one."""

import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any

import param

from sociometer.assets import ASSETS
from sociometer.explorer.controls.script import Script, component, stylesheet


@cache
def presets(page_key: str) -> dict[str, dict[str, Any]]:
    """Each has a label, a description, a model's key and its values."""
    return tomllib.loads((ASSETS / "presets" / f"{page_key}.toml").read_text(encoding="utf-8"))


class PresetButtons(Script):
    """Not Material buttons, whose tooltip would cover the next button and replace its own accessible name."""

    buttons = param.List(item_type=dict)

    _esm = component("renderPresets", "presets")
    _stylesheets = [stylesheet("presets")]

    def __init__(self, page_key: str, use: Callable[[dict[str, Any]], None]) -> None:
        own = presets(page_key)
        buttons = [{"key": key, "label": each["label"], "help": each["description"]} for key, each in own.items()]
        super().__init__(buttons=buttons, sizing_mode="stretch_width", margin=4)
        self.on_msg(lambda event: use(own[event.data]))
