"""The study as one file to pass on."""

from typing import Any

from sociometer.explorer.controls.share import Share
from sociometer.explorer.pages.study.section import Section


class Report(Section):
    title = "Report"

    def draw(self) -> list[Any]:
        from sociometer.explorer.report.study import study_report

        trials, fits, settings = self.trials("The report"), self.fits(), self.fit_options()
        del settings["ratings"]
        html = self.result("report", lambda *_: study_report(trials, fits, **settings), "Writing the report")
        self.notice.object = "The report is ready. It is one web page that names nobody, and opens offline."
        return [Share(None, {"Save the study report": ("study-report.html", lambda: html)})]
