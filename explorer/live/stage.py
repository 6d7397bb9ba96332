"""A grid of Bokeh figures that are built once and then drawn by a script, from one message per change."""

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import panel as pn
import param
from bokeh.model import Model
from bokeh.models import ColumnDataSource, Plot
from panel.io import remove_root

from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.script import Script, component, stylesheet


def source(*columns: str) -> ColumnDataSource:
    """An empty data source for a script to fill. It is never sent back, or each frame would be uploaded."""
    return ColumnDataSource({column: [] for column in columns}, syncable=False)


def _pack(value: Any) -> Any:
    """An array or NumPy scalar as JSON. Bokeh would send each array in two websocket frames of its own."""
    if isinstance(value, np.generic) or value.dtype.kind not in "fiub":
        return value.tolist()
    kinds = {"f": "float64" if value.dtype == np.float64 else "float32", "b": "uint8"}
    kind = "uint8" if value.dtype == np.uint8 else kinds.get(value.dtype.kind, "int32")
    return {"type": kind, "base64": base64.b64encode(value.astype(kind, copy=False).tobytes()).decode("ascii")}


class _Figure(pn.pane.Bokeh):
    """Hands a figure over as it is. Panel's pane first searches it three times, for callbacks and to theme it."""

    priority = 0.0  # never chosen for a user's own figures

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Model:
        if self.object.document not in (None, doc):  # shown again, in another cell of a notebook
            remove_root(self.object, doc)
        self._models[root.ref["id"]] = (self.object, parent)
        return self.object


class Stage(Script):
    """Figures in cards, a line of commentary, and the script that draws both.

    Assign to `run` whatever the script needs: finite numbers, text and NumPy arrays, which arrive flat. It must hold
    `length`, the number of trials, and may hold `cards`: the title, summary and legend for each figure's key.

    The script defines `create(models, stage)` and returns `{update(run), draw(trial)}` from it. `draw` follows each
    `update` and each move of the player, with the number of trials shown. `stage` offers `say(text)`,
    `card(key, changes)`, `viewOf(key)`, `clock`, and `send(message)`, which calls `on_message`.
    """

    plots = pn.custom.Children()
    keys = param.List(item_type=str)
    ids = param.Dict()
    grid = param.Dict()
    source = param.String()
    channel = param.String()
    packed = param.String("{}")

    _one_way = frozenset({"packed"})
    _esm = component("renderStage", "clock", "card", "stage")
    _stylesheets = [stylesheet("card", "stage")]

    def __init__(
        self,
        script: str,
        figures: Mapping[str, Plot],
        models: Mapping[str, Model],
        player: Player,
        *,
        areas: Sequence[str] | None = None,
        columns: str = "minmax(0, 1fr)",
        rows: str | None = None,
        height: int | str = 480,
        stacked: int = 230,
        on_message: Callable[[Any], None] | None = None,
    ) -> None:
        """`areas`, `columns`, `rows` and `height` are those of a CSS grid, with the figures' keys as area names.

        In a narrow space the cards form one column instead, each `stacked` pixels high.
        """
        self.figures, self.player, self._on_message = dict(figures), player, on_message
        self._run: dict[str, Any] = {}
        for figure in figures.values():
            # Otherwise every resize and every change of theme is uploaded, property by property.
            for part in (figure, *figure.axis, *figure.grid):
                part.syncable = False
        areas = areas or list(figures)
        grid = {
            "areas": " ".join(f'"{row}"' for row in areas),
            "columns": columns,
            "rows": rows or f"repeat({len(areas)}, minmax(0, 1fr))",
            "height": f"{height}px" if isinstance(height, int) else height,
            "stacked": f"{stacked}px",
        }
        super().__init__(
            plots=[_Figure(figure, margin=0) for figure in figures.values()],
            keys=list(figures),
            ids={name: model.id for name, model in models.items()},
            grid=grid,
            source=script,
            channel=player.channel,
            sizing_mode="stretch_width",
            margin=4,
        )

    @property
    def run(self) -> dict[str, Any]:
        return self._run

    @run.setter
    def run(self, run: dict[str, Any]) -> None:
        self._run, self.packed = run, json.dumps(run, default=_pack, allow_nan=False)

    def _handle_msg(self, data: Any) -> None:
        if self._on_message:
            self._on_message(data)
