"""The Clinic for trait data: which traits moved, which held, and which others depend on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from sociometer.explorer.controls.export import plot_card
from sociometer.explorer.controls.layout import column, fill, halves
from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.clinic.widgets import LazyTabs, words
from sociometer.explorer.plots.person import CENTRAL, shifts_plot, shifts_summary
from sociometer.explorer.report.case import Case
from sociometer.models.accounts import shifts


class TraitSection:
    def __init__(self, visits: Callable[[], Any], job: JobPanel) -> None:
        self.visits, self.body = visits, column()
        self.layout = column(job, self.body)

    @staticmethod
    def table(found: shifts.Shifts) -> pd.DataFrame:
        return found.table.drop(columns="rating") if found.rerated else found.table

    def show_data(self, case: Case) -> None:
        self.body.objects = []

    def show_account(self, case: Case, found: shifts.Shifts) -> None:
        picture = plot_card(shifts_plot(found), shifts_summary(found), title=case.heading("on the most central traits"))
        tabs: dict[str, Callable[[], Any]] = {
            "The model, trial by trial": partial(_playback, found),
            "Two visits": self.visits,
        }
        fill(
            self.body,
            words("section", "What happened", shifts.overview(found)),
            halves(picture, table_view(self.table(found), "Every trait", page_size=CENTRAL)),
            words("trait_account", shifts.verdict(found), shifts.findings(found)),
            LazyTabs(tabs),
        )


def _playback(found: shifts.Shifts) -> Any:
    if found.model is None:
        return words("text", "There is no model to play for this person.")
    from sociometer.explorer.live.trait_view import TraitView

    view = TraitView(found.model, found.person, plots=("network", "trait"), height=440)
    return column(view.player, view)
