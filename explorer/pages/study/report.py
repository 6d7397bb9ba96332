"""The study as one file to pass on."""

from html import escape
from typing import Any

from sociometer.explorer.controls.downloads import download_button
from sociometer.explorer.controls.layout import Markup
from sociometer.explorer.pages.study.section import Section
from sociometer.models.errors import InputError

FRAME = "width: 100%; height: max(420px, 100vh - 290px); border: 1px solid #8884; border-radius: 8px"


class Report(Section):
    title = "Report"

    def draw(self) -> list[Any]:
        from sociometer.explorer.report.study import study_report

        trials, fits, settings = self.trials("The report"), self.fits(), self.fit_options()
        del settings["ratings"]
        people = self.workspace.people

        def write(*_: Any) -> tuple[str, str]:
            try:
                return study_report(trials, fits, people, **settings), ""
            except InputError as error:  # if the people table is not the cause, this fails again
                return study_report(trials, fits, **settings), f" It leaves out the people table. {error}"

        html, remark = self.result("report", write, "Writing the report")
        self.notice.object = f"The report is one web page that names no participant, and opens offline.{remark}"
        frame = f'<iframe title="The report" sandbox="allow-scripts" style="{FRAME}" srcdoc="{escape(html)}"></iframe>'
        return [
            download_button("Save the study report", "study-report.html", lambda: html),
            Markup(frame, disable_math=True, sizing_mode="stretch_width", margin=4),
        ]
