"""The plots of one column, for each family of models. They are built once, and then given other people."""

from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np
from bokeh.models import BasicTicker, ColumnDataSource, HoverTool, PrintfTickFormatter

from sociometer.explorer import theme
from sociometer.explorer.controls.export import legend_entry, plot_card
from sociometer.explorer.controls.layout import column
from sociometer.explorer.controls.player import Player
from sociometer.explorer.live.approval_run import BAND, ApprovalRun
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.live.trait_setup import playable, simulated_task
from sociometer.explorer.live.trait_view import TraitView
from sociometer.explorer.pages.participants.entry import Entry
from sociometer.models.approval.scenarios import SCENARIOS
from sociometer.models.pairing import recorded_network
from sociometer.models.seeds import generator
from sociometer.models.traits.task import SCALE


class ApprovalColumn:
    """Ratings under the fitted curve and its band, and the beliefs behind it."""

    page: ClassVar[str] = "self_esteem"
    page_title: ClassVar[str] = "Self-esteem"
    feedback: ClassVar[dict[str, str]] = {key: scenario.title for key, scenario in SCENARIOS.items()}

    def __init__(self, entry: Entry, title: str, player: Player) -> None:
        # Without a fit there are no beliefs to show, only what the person answered.
        plots, height = (("esteem", "beliefs"), 510) if entry.model else (("esteem",), 300)
        layout: dict[str, Any] = {
            "plots": plots,
            "height": height,
            "beside": False,
            "commentary": False,
            "player": player,
        }
        self.layout = self.view = ApprovalView(**layout, **self._settings(entry, title))
        self.view.stage.grid = self.view.stage.grid | {
            "stacked": "251px"
        }  # as tall in a narrow column as in a wide one

    def show(self, entry: Entry, title: str) -> None:
        self.view.param.update(**self._settings(entry, title))

    @staticmethod
    def _settings(entry: Entry, title: str) -> dict[str, Any]:
        shown = {"person": entry.person, "observed": entry.own, "subject": entry.subject}
        return (
            shown
            | {"title": f"{entry.subject}: {title}"}
            | ({"model": entry.model} if entry.model else {"show_model": False})
        )

    @staticmethod
    def deal(key: str, seed: int, workspace: Any) -> Any:
        return SCENARIOS[key].deal(generator(seed))

    @staticmethod
    def course(entry: Entry) -> tuple[str, np.ndarray, tuple[float, float]]:
        """What to overlay on the others: its name, its value at the start and after each trial, and its scale."""
        return entry.subject, ApprovalRun(entry.model, entry.responding()).esteem, entry.person.scale


class TraitColumn:
    """The network, coloured by expectation, above the ratings and the fitted curve."""

    page: ClassVar[str] = "trait_network"
    page_title: ClassVar[str] = "Trait network"
    feedback: ClassVar[dict[str, str]] = {"published": "The published task"}

    def __init__(self, entry: Entry, title: str, player: Player) -> None:
        layout: dict[str, Any] = {"plots": ("network",), "height": 320, "commentary": False, "player": player}
        self.view = TraitView(entry.model, entry.person, title=title, marked=[], **layout) if entry.model else None
        self.source = ColumnDataSource()
        self.figure = theme.figure(None, "Rating", height=160, x_range=(0, 1), y_range=(SCALE[0] - 0.4, SCALE[1] + 0.4))
        self.figure.xaxis.formatter = PrintfTickFormatter(format="Trial %d")
        self.figure.xaxis.ticker = BasicTicker(desired_num_ticks=3, min_interval=1)
        self.figure.varea("trial", "low", "high", source=self.source, color=theme.SELF, alpha=0.16)
        self.figure.line("trial", "expectation", source=self.source, color=theme.SELF, line_width=1.5)
        dots = self.figure.scatter("trial", "rating", source=self.source, color=theme.DATA, size=4)
        self.figure.add_tools(HoverTool(renderers=[dots], tooltips=[("Trait", "@trait"), ("Rating", "@rating")]))
        self.card = plot_card(self.figure, "")
        self.layout = column(*([self.view] if self.view else []), self.card)
        self._show_ratings(entry, title)

    def show(self, entry: Entry, title: str) -> None:
        if self.view:
            self.view.param.update(model=entry.model, person=entry.person, title=title)
        self._show_ratings(entry, title)

    def _show_ratings(self, entry: Entry, title: str) -> None:
        table = entry.trace().reindex(columns=["trial", "trait", "rating", "expectation"])
        spread = ((table["rating"] - table["expectation"]) ** 2).mean() ** 0.5
        margin = NormalDist(sigma=1).inv_cdf(0.5 + BAND / 2) * spread
        band = {
            "low": (table["expectation"] - margin).clip(*SCALE),
            "high": (table["expectation"] + margin).clip(*SCALE),
        }
        self.source.data = {str(name): values.to_numpy() for name, values in table.assign(**band).items()}
        parts = [
            (
                entry.own,
                legend_entry("Ratings", theme.DATA, "circle"),
                f"Ratings average {table['rating'].mean():.2f}.",
            ),
            (
                entry.model,
                legend_entry("Model", theme.SELF),
                f"Expectations average {table['expectation'].mean():.2f}.",
            ),
            (
                entry.own and entry.model,
                legend_entry(f"{BAND * 100:.0f} % of ratings", theme.SELF, "area"),
                f"They typically differ by {spread:.2f} points.",
            ),
        ]
        legend, sentences = zip(*((key, words) for shown, key, words in parts if shown), strict=True)
        self.card.param.update(title=f"{entry.subject}: {title}", legend=list(legend), summary=" ".join(sentences))

    @staticmethod
    def deal(key: str, seed: int, workspace: Any) -> Any:
        return simulated_task(recorded_network(workspace.fits, workspace.network), seed)

    @staticmethod
    def course(entry: Entry) -> tuple[str, np.ndarray, tuple[float, float]]:
        return "Mean expectation", entry.model.expectations(playable(entry.person))["expectation"].mean(axis=1), SCALE


COLUMNS: dict[str, Any] = {"approval": ApprovalColumn, "traits": TraitColumn}
