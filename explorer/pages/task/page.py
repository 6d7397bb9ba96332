"""The task, and then the visitor's own results."""

from typing import Any

import panel_material_ui as pmui
import param

from sociometer.explorer.controls.layout import button, column, fill, flowing
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.task.runner import HABITS, Runner, answers_table
from sociometer.explorer.workspace import EMPTY
from sociometer.models.errors import InputError

HANDING_OVER = (
    "This tab holds participants' data, which whoever takes the task could open on the other pages. "
    "Remove them from the tab first. Your files are not affected."
)
_WIDE: dict[str, Any] = {"sizing_mode": None, "width": 260, "height": 40}


class Task(Page):
    """The approval task, for a visitor to do. Their answers never join the workspace, so erasing them is complete."""

    key = "task"
    title = "Take the task"

    answers: Any = param.DataFrame(default=None, doc="The visitor's trials, while their results are on show.")

    def build(self) -> Any:
        self.runner, self.job, self.results = Runner(self.receive), JobPanel(), column()
        self.gate = column(
            pmui.Alert(
                title="Before you hand this tab over",
                object=HANDING_OVER,
                severity="warning",
                sizing_mode="stretch_width",
            ),
            flowing(
                button("Remove those data, and go on", lambda: self.workspace.param.update(**EMPTY), **_WIDE),
                button("Keep them: I am taking it myself", lambda: self._guard(closed=False), **_WIDE),
            ),
        )
        self._guard()
        self.workspace.param.watch(lambda *_: self._guard(), ["trials", "fits", "people", "page"])
        return column(self.gate, self.runner, self.results)

    def _guard(self, closed: bool = True) -> None:
        self.gate.visible = closed and self.workspace.is_private
        self.runner.visible = self.results.visible = not self.gate.visible

    def receive(self, run: Any) -> None:
        """Show the results of a run from the browser, or with None let go of the last."""
        self.job.cancel()
        self.answers, self.results.objects = None, []
        if run is None:
            return
        self.job = JobPanel()
        try:
            self._show_results(answers_table(run))
        except InputError as error:
            self.job.error, self.results.objects = str(error), [self.job]

    def _show_results(self, table: Any) -> None:
        # Loaded only now, so that the task itself opens at once.
        from sociometer.explorer.pages.clinic.approval import ApprovalSection
        from sociometer.explorer.pages.clinic.caseload import start_explaining
        from sociometer.explorer.pages.clinic.widgets import report_button, retry_button
        from sociometer.explorer.report.case import case_of
        from sociometer.models.accounts.wording import YOU
        from sociometer.models.data import read_trials

        trials = read_trials(table)
        case = case_of(trials, trials["participant"].iloc[0], groups=list(HABITS))
        section = ApprovalSection(None, self.job, YOU)
        section.show_data(case)
        self.answers = trials
        fill(self.results, section.layout, retry_button(self.job, lambda: explain()))

        def show(account: Any) -> None:
            if self.answers is trials:
                section.show_account(case, account)
                self.results.append(report_button(case, account))

        def explain() -> None:
            start_explaining(self.job, case, None, show)

        explain()
