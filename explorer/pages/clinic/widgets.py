"""What the Clinic's sections, and the Task's results, are made of."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.downloads import download_button, file_stem
from sociometer.explorer.controls.layout import Markup, button, column, fill
from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import part
from sociometer.explorer.report.person import person_report


def words(*markup: Any) -> Markup:
    """A pane for the pieces of `part`, which are already escaped. Give a piece's name and arguments to fill it."""
    look = {"sizing_mode": "stretch_width", "margin": (0, 8), "stylesheets": [stylesheet("account")]}
    return Markup(part(*markup) if markup else "", disable_math=True, **look)


def fitted_view(case: Case, model: Any, what: str, height: int) -> ApprovalView:
    """The person's ratings under the model's curve, if there is one."""
    shown: dict[str, Any] = {"subject": case.provenance.subject, "title": case.heading(what), "height": height}
    return ApprovalView(
        model, case.person, plots=["esteem"], commentary=False, observed=True, show_model=model is not None, **shown
    )


def report_button(case: Case, explained: Any, adding: str = "", **more: Any) -> pmui.FileDownload:
    """`more` goes to `person_report`, and `adding` says in a few words what it is."""
    name = f"report-{file_stem(case.person.name)}{adding and '-' + file_stem(adding)}.html"
    label = f"Save a report with the {adding}" if adding else "Save the report"
    return download_button(label, name, lambda: person_report(case, explained, **more))


def retry_button(job: JobPanel, action: Callable[[], None]) -> pmui.Button:
    """Appears only after the job was cancelled or refused."""
    stopped = job.param.cancelled.rx().rx.or_(job.param.error.rx().rx.bool())
    return button("Fit again", action, visible=stopped, sizing_mode=None, width=100)


class LazyTabs(pn.viewable.Viewer):
    """Tabs whose contents are built when each is first opened."""

    def __init__(self, builders: Mapping[str, Callable[[], Any]], active: int = 0) -> None:
        super().__init__()
        self._builders, self._body = [cache(builder) for builder in builders.values()], column()
        items = [{"label": title} for title in builders]
        self.menu = pmui.TabMenu(
            items=items, active=active, variant="scrollable", sizing_mode="stretch_width", margin=0
        )
        self.menu.param.watch(self._show, "active")
        self._show()

    def __panel__(self) -> pn.Column:
        return column(self.menu, self._body)

    def _show(self, *events: Any) -> None:
        fill(self._body, self._builders[self.menu.active or 0]())
