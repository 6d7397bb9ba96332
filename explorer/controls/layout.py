"""The rows, columns, notes and buttons that every page is laid out with."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.script import stylesheet


class _KeepsStyles(pn.pane.markup.HTMLBasePane):
    """Panel sends a pane's stylesheets again with each new text, and in a notebook then asks a CDN for them."""

    __abstract = True

    def _update(self, ref: str, model: Any) -> None:
        properties = self._get_properties(model.document)
        del properties["stylesheets"]
        model.update(**properties)


class Text(_KeepsStyles, pn.pane.Str):
    priority = False  # never chosen for a user's own objects


class Markup(_KeepsStyles, pn.pane.HTML):
    priority = False


def button(label: str, action: Callable[[], Any], **params: Any) -> pmui.Button:
    sx = {"padding": "3px 6px", "minWidth": 0, "lineHeight": 1.2, "minHeight": "30px"}
    style = {"variant": "outlined", "size": "small", "margin": 2, "sizing_mode": "stretch_width", "sx": sx}
    return pmui.Button(label=label, on_click=lambda _: action(), **style | params)


def note(text: str = "") -> Text:
    """Plain text, since it may hold a participant's name."""
    return Text(text, margin=(2, 6), sizing_mode="stretch_width", stylesheets=[stylesheet("note")])


def column(*objects: Any, **params: Any) -> pn.Column:
    return pn.Column(*objects, sizing_mode="stretch_width", margin=0, **params)


def row(*objects: Any, **params: Any) -> pn.Row:
    return pn.Row(*objects, sizing_mode="stretch_width", margin=(2, 2), **params)


def flowing(*objects: Any) -> pn.Row:
    """A row that wraps where the screen is narrow."""
    return pn.Row(*objects, sizing_mode="stretch_width", styles={"flex-wrap": "wrap", "align-items": "center"})


def halves(*objects: Any) -> pn.Row:
    """Side by side, or one above another where the screen is narrow."""
    cells = (column(each, styles={"flex": "1 1 440px", "min-width": "0"}) for each in objects)
    return pn.Row(*cells, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})


def fill(holder: pn.Column, *objects: Any) -> None:
    """Replace a column's contents, as one child. Bokeh adds children one by one, and a resize in between fails."""
    holder.objects = [column(*objects)]


def grid(*objects: Any, least: int = 400) -> pn.Column:
    """As many columns to a row as fit at `least` pixels each."""
    columns = f"repeat(auto-fit, minmax(min({least}px, 100%), 1fr))"
    return pn.Column(
        *objects,
        sizing_mode="stretch_width",
        margin=0,
        styles={"display": "grid", "grid-template-columns": columns},
        stylesheets=[".scroll-button { display: none; }"],  # a Column's unseen button would take up a cell
    )
