"""The Study page: data in at the top, and a tab for each question about the cohort."""

from collections.abc import Hashable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.layout import column, note
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages import example_study
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.study.comparison import Comparison
from sociometer.explorer.pages.study.parameters import Associations, Parameters
from sociometer.explorer.pages.study.recovery import Recovery
from sociometer.explorer.pages.study.report import Report
from sociometer.explorer.pages.study.section import Section
from sociometer.explorer.pages.study.traits import Regressors, TraitAnalysis
from sociometer.explorer.pages.study.uncertainty import Uncertainty
from sociometer.explorer.workspace import DATA

TABS = (Comparison, Parameters, Associations, Uncertainty, Recovery, TraitAnalysis, Regressors, Report)
SECTIONS = {kind.title: kind for kind in TABS}


class Study(Page):
    """Compare models over a cohort, look at its parameters, and plan the next study."""

    key = "study"
    title = "Study"

    def build(self) -> pn.Column:
        space = self.workspace
        self.loader, self.job, self.about, self.body = DataLoader(space), JobPanel(), note(), column()
        self.sections: dict[str, Section] = {}
        self._results: dict[Hashable, Any] = {}
        self._current: set[str] = set()  # the tabs that show the present data
        self.tabs = pmui.TabMenu(items=[], margin=0, sizing_mode="stretch_width", variant="scrollable", min_width=320)
        self.participant = Select(label="Person to open", width=150, align="center")
        self.open_button = pmui.Button(label="Open", size="small", variant="outlined", align="center", margin=4)
        self.open_button.on_click(lambda _: space.open("participants", self.participant.value))
        self.tabs.param.watch(self._turn, "active")
        space.param.watch(self._follow, list(DATA))
        space.param.watch(self._turn, "page")

        if not example_study.offer(space, self.job):
            self._follow()
        bar = pn.Row(self.tabs, self.participant, self.open_button, sizing_mode="stretch_width", margin=(0, 4))
        return column(self.loader, self.about, bar, self.job, self.body)

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        """Turn to a participant's uncertainty, or else to a model's parameters."""
        section = self.open_tab(Parameters.title if participant is None else Uncertainty.title)
        if model is not None:
            section.model.value = getattr(model, "key", model)
        if participant is not None:
            section.participant.value = participant

    def open_tab(self, title: str) -> Any:
        """Turn to the tab with this title, and return it."""
        self.tabs.active = self._titles().index(title)
        return self._section(title)

    def _titles(self) -> list[str]:
        return [kind.title for kind in TABS if kind.task in (None, self.workspace.family)]

    def _follow(self, *events: Any) -> None:
        space, titles = self.workspace, self._titles()
        self._results.clear()
        self._current.clear()
        for section in self.sections.values():
            section.forget()
        known = space.main_table
        self.participant.options = [] if known is None else list(known["participant"].unique())
        self.participant.visible = self.open_button.visible = known is not None
        self.about.param.update(object=example_study.ABOUT, visible=example_study.is_example(space.trials))
        active = min(self.tabs.active or 0, len(titles) - 1)
        self.tabs.param.update(items=[{"label": title} for title in titles], active=active)
        if not events or space.page in ("", self.key):  # otherwise the page draws when the visitor comes back
            self._section(titles[active])

    def _turn(self, event: Any) -> None:
        if self.workspace.page in ("", self.key) and self.tabs.active is not None:
            self._section(self._titles()[self.tabs.active])

    def _section(self, title: str) -> Any:
        """Show a tab, which is built when first asked for."""
        if title not in self.sections:
            self.sections[title] = SECTIONS[title](self.workspace, self._results)
        section = self.sections[title]
        if title not in self._current:
            self._current.add(title)
            section.refresh()
        self.body.objects = [section.__panel__()]
        return section
