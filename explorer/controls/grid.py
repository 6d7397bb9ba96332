"""Equal columns that wrap on a narrow screen."""

from typing import Any

import panel as pn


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
