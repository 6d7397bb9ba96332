"""The approval view's figures, empty. assets/scripts/approval.js fills their sources and sets their ranges.

Whatever moves during play is on the overlay, so a frame costs the same however long the run is.
"""

from collections.abc import Sequence
from typing import Any

from bokeh import models
from bokeh.core.properties import value
from bokeh.models.glyphs import Patches
from bokeh.plotting import figure

from sociometer.explorer import theme
from sociometer.explorer.live.stage import source

TIME_PLOTS = ("esteem", "feedback", "prediction")
SIDE_PLOTS = ("response", "beliefs")
PLOTS = (*TIME_PLOTS, *SIDE_PLOTS)

_MARKS = ("x", "y", "size", "marker", "colour")
_COLUMNS = {
    "cursor": ("x", "from", "to", "esteem", "latent"),
    "phases": ("x", "label"),
    "curve": ("x", "y", "low", "high"),
    "other": ("x", "y", "low", "high"),
    "ratings": ("x", "y", "size"),
    "joined": ("x", "y"),
    "rug": _MARKS,
    "errors": _MARKS,
    "chances": _MARKS,
    "chance_lines": ("xs", "ys", "colour"),
    "response": ("x", "y"),
    "other_response": ("x", "y"),
    "ridges": ("xs", "ys", "colour", "alpha"),
    "first_ridges": ("xs", "ys", "colour"),
    "rows": ("y", "label"),
    "verdict": _MARKS,
}


def _marks(**style: Any) -> models.Scatter:
    return models.Scatter(size="size", marker="marker", fill_color="colour", line_color=None, **style)


def _dot(x: str) -> models.Scatter:
    return models.Scatter(x=x, y="esteem", size=11, fill_color=theme.SELF, line_color=theme.PAPER, line_width=1.5)


def _text(**style: Any) -> models.Text:
    return models.Text(text="label", text_color=theme.DATA, text_font=value(theme.FONT), text_font_size="12px", **style)


class ApprovalFigures:
    """`figures` by key, and the `models` that the script drives, by name."""

    def __init__(self, plots: Sequence[str], conceal: bool) -> None:
        self.models: dict[str, Any] = {}
        self._plots, self._conceal = plots, conceal
        self.figures = {key: getattr(self, f"_{key}")() for key in plots}

    def _figure(self, key: str, x_label: str | None, y_label: str | None, **options: Any) -> Any:
        ranges = {axis: models.Range1d(start=0, end=1, syncable=False) for axis in ("x_range", "y_range")}
        plot: Any = theme.figure(x_label, y_label, min_border=6, **ranges, **options)
        self.models[f"{key}_plot"] = plot
        for axis in plot.axis:
            axis.ticker.num_minor_ticks = 0
        return plot

    def _draw(self, plot: figure, name: str, *glyphs: Any, level: str = "glyph") -> None:
        if name not in self.models:
            self.models[name] = source(*_COLUMNS[name])
        for glyph in glyphs:
            glyph.syncable = False
            unselectable = {"selection_glyph": None, "nonselection_glyph": None}
            plot.add_glyph(self.models[name], glyph, level=level, **unselectable)

    def _time_figure(self, key: str, y_label: str) -> figure:
        # One left border for all, so that a trial is at the same place in each.
        plot = self._figure(key, None, y_label, min_border_left=62, min_border_right=24)
        plot.xaxis.ticker.min_interval = 1
        plot.xaxis.formatter = models.PrintfTickFormatter(format="Trial %d")  # saves each plot the height of a label
        self._draw(plot, "phases", models.VSpan(x="x", line_color=theme.MUTED, line_dash=[3, 3]))
        curtain = models.VStrip(x0="from", x1="to", line_color=None, fill_color=theme.PAPER)
        curtain.fill_alpha = 1 if self._conceal else 0.78
        self.models[f"{key}_curtain"] = curtain
        self._draw(plot, "cursor", curtain, models.VSpan(x="x", line_color=theme.MUTED), level="overlay")
        return plot

    def _name_phases(self, plot: figure) -> None:
        names = self.models["phase_names"] = _text(x="x", y=1, x_offset=5, text_baseline="bottom")
        self._draw(plot, "phases", names)

    def _esteem(self) -> figure:
        plot = self._time_figure("esteem", "Rating")
        for name, colour, dash in (("other", theme.PINNED, [6, 3]), ("curve", theme.SELF, [])):
            band = models.VArea(x="x", y1="low", y2="high", fill_color=colour, fill_alpha=0.2)
            self._draw(plot, name, band)
            self._draw(plot, name, models.Line(line_color=colour, line_width=2, line_dash=dash))
        self._draw(plot, "joined", models.Line(line_color=theme.DATA, line_alpha=0.6))
        self._draw(plot, "ratings", models.Scatter(size="size", fill_color=theme.DATA, line_color=None))
        if "feedback" not in self._plots:
            self._draw(plot, "rug", _marks())
            self._name_phases(plot)
        self._draw(plot, "cursor", _dot("x"), level="overlay")
        return plot

    def _feedback(self) -> figure:
        plot = self._time_figure("feedback", "Error δ")
        plot.yaxis.ticker = plot.ygrid.ticker = models.FixedTicker(ticks=[-1, 0, 1])
        stems = models.Segment(x0="x", y0=0, x1="x", y1="y", line_color="colour", line_alpha=0.55)
        self._draw(plot, "errors", stems, _marks())
        self._name_phases(plot)
        return plot

    def _prediction(self) -> figure:
        plot = self._time_figure("prediction", "Chance")
        plot.y_range.update(start=-0.16, end=1.16)
        plot.yaxis.ticker = plot.ygrid.ticker = models.FixedTicker(ticks=[0, 0.5, 1])
        self._draw(plot, "chance_lines", models.MultiLine(line_color="colour", line_width=1.5, line_alpha=0.6))
        self._draw(plot, "chances", _marks())
        return plot

    def _response(self) -> figure:
        plot = self._figure("response", " ", "Rating", min_border_right=14)
        self._draw(plot, "other_response", models.Line(line_color=theme.PINNED, line_width=2, line_dash=[6, 3]))
        self._draw(plot, "response", models.Line(line_color=theme.SELF, line_width=2.5))
        guide: dict[str, Any] = {"line_color": theme.MUTED, "line_dash": [3, 3]}
        guides = models.VSpan(x="latent", **guide), models.HSpan(y="esteem", **guide)
        self._draw(plot, "cursor", *guides, _dot("latent"), level="overlay")
        return plot

    def _beliefs(self) -> figure:
        plot = self._figure("beliefs", "Chance of approval", None, y_axis_location=None, min_border_left=68)
        plot.x_range.update(start=-0.04, end=1.04)
        plot.xaxis.update(bounds=(0, 1), ticker=[0, 0.25, 0.5, 0.75, 1])
        plot.ygrid.grid_line_color = None
        baseline = models.Segment(x0=0, x1=1, y0="y", y1="y", line_color=theme.MUTED, line_alpha=0.5)
        self._draw(plot, "rows", baseline)
        # Not tick labels, which would read a name such as $$x$$ as TeX and fetch MathJax for it.
        names = self.models["row_names"] = _text(x=0, y="y", x_offset=-9, y_offset=-2, text_align="right")
        self._draw(plot, "rows", names, level="annotation")
        self._draw(plot, "first_ridges", models.MultiLine(line_color="colour", line_dash=[3, 3], line_alpha=0.8))
        ridge = Patches(fill_color="colour", fill_alpha="alpha", line_color="colour", line_width=1.5)
        self._draw(plot, "ridges", ridge, level="overlay")
        self._draw(plot, "verdict", _marks(), level="overlay")
        return plot
