"""The plots under the columns: everyone's curve on one pair of axes, and their parameters against the cohort."""

from collections.abc import Iterator, Sequence
from typing import Any

import holoviews as hv
import numpy as np
import pandas as pd

from sociometer.explorer import theme
from sociometer.explorer.controls.export import PlotCard, legend_entry, plot_card
from sociometer.explorer.pages.participants.entry import Entry
from sociometer.explorer.plots import pieces
from sociometer.explorer.plots.parameters import parameter_plot
from sociometer.models.fitting.estimates import estimates

MARKERS = ("square", "diamond", "star", "hex")  # the cohort has the circles


def together_card(entries: Sequence[Entry], course: Any, note: str) -> PlotCard:
    courses = [course(entry) for entry in entries]
    name, _, (low, high) = courses[0]
    margin, trials = 0.03 * (high - low), max(len(values) for _, values, _ in courses)
    figure = theme.figure("Trial", name, height=310, x_range=(0, trials), y_range=(low - margin, high + margin))
    legend, sentences = [], []
    for entry, (_, values, _) in zip(entries, courses, strict=True):
        dash = theme.DASHES[entry.place]
        figure.line(np.arange(len(values), dtype=float), values, color=entry.colour, line_dash=list(dash), line_width=2)
        legend.append(legend_entry(entry.label, entry.colour, dash=dash))
        sentences.append(
            f"{entry.label}, averages {values.mean():.2f}, between {values.min():.2f} and {values.max():.2f}."
        )
    return plot_card(figure, " ".join(sentences), title=f"The models' curves together{note}", legend=legend)


def parameter_cards(entries: Sequence[Entry], fits: pd.DataFrame, note: str) -> Iterator[PlotCard]:
    """A card for each model on show, with those people marked among everyone who was fitted with it."""
    for key in dict.fromkeys(entry.model.key for entry in entries):
        marked, cohort = [entry for entry in entries if entry.model.key == key], estimates(fits, key)
        backdrop = parameter_plot(fits, key)
        for dots in backdrop.traverse(specs=[hv.Points]):
            dots.opts(color=theme.MUTED, size=5, backend="bokeh")
        plot = backdrop.clone([*backdrop.values(), *(_marks(entry, cohort) for entry in marked)])
        legend = [legend_entry(entry.label, entry.colour, MARKERS[entry.place]) for entry in marked]
        legend.append(legend_entry(f"All {len(cohort):,}, their middle half and median", theme.MUTED, "circle"))
        summary = " ".join(_standing(entry, cohort) for entry in marked)
        yield plot_card(plot, summary, title=f"Parameters against the cohort{note}", legend=legend)


def _marks(entry: Entry, cohort: pd.DataFrame) -> hv.Points:
    declared, own = entry.model.parameters(), cohort.loc[entry.who.name]
    places = [declared[name].to_unit(own[name]) for name in map(str, cohort)]
    table = pd.DataFrame(
        {"x": places, "y": np.arange(len(own)), "value": own.to_numpy(), "participant": entry.who.name}
    )
    look = {"color": entry.colour, "marker": MARKERS[entry.place], "size": 14, "alpha": 0.9, "line_color": theme.PAPER}
    return pieces.people_points(table.dropna(), {"Value": "value"}).opts(**look, backend="bokeh")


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
