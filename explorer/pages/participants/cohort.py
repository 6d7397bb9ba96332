"""The plots under the columns: everyone's curve on one pair of axes, and their parameters against the cohort."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import holoviews as hv
import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, HoverTool, MultiLine, Scatter

from sociometer.explorer import theme
from sociometer.explorer.controls.export import PlotCard, legend_entry, plot_card
from sociometer.explorer.controls.layout import grid
from sociometer.explorer.pages.participants.entry import Entry
from sociometer.explorer.plots import pieces
from sociometer.explorer.plots.parameters import parameter_plot
from sociometer.models.fitting.estimates import estimates

MARKERS = ("square", "diamond", "star", "hex")  # the cohort has the circles
_MARK = ("x", "y", "value", "participant", "colour", "marker")


class Curves:
    """Each column's curve on one pair of axes."""

    def __init__(self) -> None:
        self.source = ColumnDataSource({"xs": [], "ys": [], "colour": [], "dash": []})
        self.figure: Any = theme.figure("Trial", "", height=310, x_range=(0, 1), y_range=(0, 1))
        self.figure.add_glyph(self.source, MultiLine(line_color="colour", line_dash="dash", line_width=2))
        self.card = plot_card(self.figure, "")

    def show(self, entries: Sequence[Entry], course: Any, note: str) -> PlotCard:
        names, curves, scales = zip(*map(course, entries), strict=True)
        (low, high), dashes = scales[0], [theme.DASHES[entry.place] for entry in entries]
        self.figure.yaxis.axis_label = names[0]
        self.figure.x_range.update(end=max(map(len, curves)))
        self.figure.y_range.update(start=low - 0.03 * (high - low), end=high + 0.03 * (high - low))
        self.source.data = {
            "xs": [np.arange(len(curve), dtype=np.float32) for curve in curves],
            "ys": list(curves),
            "colour": [entry.colour for entry in entries],
            "dash": list(map(list, dashes)),
        }
        sentences = (
            f"{entry.label}, averages {curve.mean():.2f}, between {curve.min():.2f} and {curve.max():.2f}."
            for entry, curve in zip(entries, curves, strict=True)
        )
        legend = [legend_entry(each.label, each.colour, dash=dash) for each, dash in zip(entries, dashes, strict=True)]
        self.card.param.update(title=f"The models' curves together{note}", summary=" ".join(sentences), legend=legend)
        return self.card


class Standing:
    """Everyone who was fitted with one model, over whom the people on show are marked."""

    def __init__(self, fits: pd.DataFrame, key: str) -> None:
        self.cohort, self.source = estimates(fits, key), ColumnDataSource({name: [] for name in _MARK})
        backdrop = parameter_plot(fits, key)
        for dots in backdrop.traverse(specs=[hv.Points]):
            dots.opts(color=theme.MUTED, size=5, backend="bokeh")
        figure = pieces.render(backdrop)
        look: dict[str, Any] = {
            "marker": "marker",
            "size": 14,
            "fill_color": "colour",
            "fill_alpha": 0.9,
            "line_color": theme.PAPER,
        }
        marks = figure.add_glyph(self.source, Scatter(**look))
        for hover in figure.select(HoverTool):
            hover.renderers = [*hover.renderers, marks]
        self.card = plot_card(figure, "")

    def show(self, entries: Sequence[Entry], note: str) -> PlotCard:
        marks = [
            (
                entry.model.parameters()[name].to_unit(value),
                row,
                value,
                entry.who.name,
                entry.colour,
                MARKERS[entry.place],
            )
            for entry in entries
            for row, (name, value) in enumerate(self.cohort.loc[entry.who.name].items())
        ]
        self.source.data = dict(zip(_MARK, map(list, zip(*marks, strict=True)), strict=True))
        legend = [legend_entry(entry.label, entry.colour, MARKERS[entry.place]) for entry in entries]
        legend.append(legend_entry(f"All {len(self.cohort):,}, their middle half and median", theme.MUTED, "circle"))
        summary = " ".join(_standing(entry, self.cohort) for entry in entries)
        self.card.param.update(title=f"Parameters against the cohort{note}", summary=summary, legend=legend)
        return self.card


class CohortPlots:
    """Builds each plot once for a table of fits, so that choosing another person changes only its data."""

    def __init__(self) -> None:
        self.layout = grid(least=520)
        self.standings: dict[str, Standing] = {}
        self._fits: pd.DataFrame | None = None

    @cached_property
    def curves(self) -> Curves:
        return Curves()

    def show(self, entries: Sequence[Entry], fits: Any, course: Any) -> None:
        """`entries` all have a model. `course` gives an entry's curve, between its name and its scale."""
        if fits is not self._fits:
            self._fits, self.standings = fits, {}
        cards = []
        if entries:
            note = entries[0].who.provenance.suffix
            for key in dict.fromkeys(entry.model.key for entry in entries):
                if key not in self.standings:
                    self.standings[key] = Standing(fits, key)
                cards.append(self.standings[key].show([entry for entry in entries if entry.model.key == key], note))
            cards.append(self.curves.show(entries, course, note))
        if cards != self.layout.objects:
            self.layout.objects = cards


def _standing(entry: Entry, cohort: pd.DataFrame) -> str:
    """The parameter in which this person is furthest from the middle of the cohort."""
    if len(cohort) < 2:
        return f"{entry.who.name} is the only one fitted with this model."
    middle = cohort.rank() - (cohort.count() + 1) / 2
    name = str(middle.loc[entry.who.name].abs().idxmax())
    value = cohort[name][entry.who.name]
    lower, higher = (cohort[name] < value).sum(), (cohort[name] > value).sum()
    return (
        f"{entry.who.name} stands out most in {pieces.parameter_title(entry.model.key, name)} = {value:.3g}, "
        f"{f'above {lower:,}' if lower > higher else f'below {higher:,}'} of the {cohort[name].count() - 1:,} others."
    )
