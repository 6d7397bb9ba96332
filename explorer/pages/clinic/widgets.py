"""What the Clinic's sections, and the Task's results, are made of."""

import asyncio
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.downloads import file_stem
from sociometer.explorer.controls.layout import button, column
from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import part
from sociometer.explorer.report.person import person_report


def words(*markup: Any) -> pn.pane.HTML:
    """A pane for the pieces of `part`, which are already escaped. Give a piece's name and arguments to fill it."""
    look = {"sizing_mode": "stretch_width", "margin": (0, 8), "stylesheets": [stylesheet("account")]}
    return pn.pane.HTML(part(*markup) if markup else "", disable_math=True, **look)


def fitted_view(case: Case, model: Any, what: str, height: int) -> ApprovalView:
    """The person's ratings under the model's curve, if there is one."""
    shown: dict[str, Any] = {"subject": case.provenance.subject, "title": case.heading(what), "height": height}
    return ApprovalView(
        model, case.person, plots=["esteem"], commentary=False, observed=True, show_model=model is not None, **shown
    )


def report_button(case: Case, explained: Any) -> pmui.FileDownload:
    async def write() -> BytesIO:
        return BytesIO((await asyncio.to_thread(person_report, case, explained)).encode("utf-8"))

    name = f"report-{file_stem(case.person.name)}.html"
    return pmui.FileDownload(label="Save the report", filename=name, callback=write, margin=4)


def retry_button(job: JobPanel, action: Callable[[], None]) -> pmui.Button:
    """Appears only after the job was cancelled or refused."""
    stopped = job.param.cancelled.rx().rx.or_(job.param.error.rx().rx.bool())
    return button("Fit again", action, visible=stopped, sizing_mode=None, width=100)


def lazy_tabs(builders: Mapping[str, Callable[[], Any]], active: int = 0) -> pmui.Tabs:
    """Tabs whose contents are built when each is first opened."""
    holders = [column() for _ in builders]
    tabs = pmui.Tabs(
        *zip(builders, holders, strict=True), active=active, dynamic=True, sizing_mode="stretch_width", margin=0
    )

    def build(*events: Any) -> None:
        if not holders[tabs.active]:
            holders[tabs.active].append(list(builders.values())[tabs.active]())

    tabs.param.watch(build, "active")
    build()
    return tabs
