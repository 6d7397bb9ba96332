"""The Study page's section for trait data: Elder et al.'s analyses, and their fMRI regressors."""

import io
import threading
import zipfile
from concurrent.futures import CancelledError
from typing import Any

import panel as pn

from sociometer.explorer.controls.export import plot_card
from sociometer.explorer.controls.layout import column, grid, note
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.share import Share
from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.plots.trait_analysis import correlation_plot, pictures, said
from sociometer.explorer.workspace import Workspace
from sociometer.models.data import table_bytes
from sociometer.models.data.writing import Tables
from sociometer.models.fitting.workers import Progress
from sociometer.models.registry import all_models
from sociometer.models.traits.analysis import analyse
from sociometer.models.traits.designs import DESIGNS
from sociometer.models.traits.regressors import ONSETS, export_files, regressors

TABLES = {
    "change_model": "Change model: fixed effects",
    "change_random": "Change model: random effects",
    "change_data": "Change model: its data",
    "change_effects": "Change model: predicted change",
    "comparison": "Model comparison",
    "comparison_pairs": "Model comparison, in pairs",
    "parameters": "Each person's parameters",
    "parameter_summary": "Parameters: mean, median and SD",
    "rate_test": "Permutation test of the rates",
    "error_by_trial": "Prediction errors by trial",
    "error_trend": "Prediction errors: trend",
    "left_out": "Leave one out: each person",
    "left_out_model": "Leave one out: fixed effects",
    "left_out_random": "Leave one out: random effects",
    "left_out_predictions": "Leave one out: each trial",
    "findings": "All findings",
}


def _menu(label: str, options: Any) -> Select:
    return Select(label=label, options=options, width=290)


def _zipped(tables: Tables) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in export_files(tables["events"], tables["parameters"]):
            archive.writestr(path, text)
        for name in ("findings", "correlations", "parameters"):
            archive.writestr(f"{name}.csv", table_bytes(tables[name], "csv"))
    return buffer.getvalue()


class TraitAnalysis(pn.viewable.Viewer):
    """Runs `analyse` on the workspace's trials and fits, and again when they change."""

    def __init__(self, workspace: Workspace, **params: Any) -> None:
        super().__init__(**params)
        self.workspace, self.tables, self.archive = workspace, Tables(), b""
        self.model, self.table_name = _menu("Model to analyse", {}), _menu("Table", list(TABLES.values()))
        self.design = _menu("fMRI design", {"Choose a design": ""} | {name: name for name in DESIGNS})
        self.parameters = _menu("Parameters", {"The group's, as in the paper": "group", "Each person's own": "own"})
        self.job, self.export_job = JobPanel(), JobPanel()
        self.caption, self.remarks, self.timing = note(), note(), note()
        self.caption.align = "center"
        self.cards, self.export, self.table = grid(), column(), table_view(None, "")
        self._designs = pn.FlexBox(self.design, self.parameters)
        self._results = column(self.cards, self.remarks, self.table_name, self.table)
        self._layout = column(
            pn.Row(self.model, self.caption, sizing_mode="stretch_width", margin=(8, 0, 0, 0)),
            *(self.job, self._results, self.timing, self._designs, self.export_job, self.export),
        )
        self._follow()
        workspace.param.watch(self._follow, ["trials", "fits", "network"])
        self.model.param.watch(self._analyse, "value")
        self.table_name.param.watch(self._show_table, "value")
        for menu in (self.design, self.parameters):
            menu.param.watch(self._export, "value")

    def __panel__(self) -> pn.Column:
        return self._layout

    def _inputs(self) -> dict[str, Any]:
        space = self.workspace
        return {"trials": space.trials, "fits": space.fits, "network": space.network, "model": self.model.value or None}

    def _follow(self, *events: Any) -> None:
        fits = self.workspace.fits
        fitted = set() if fits is None or self.workspace.family != "traits" else set(fits["model"])
        models = {model.title: model.key for model in all_models("traits") if model.key in fitted}
        kept = self.model.value in models.values() or self.model.value == ""
        self._ready = False  # so that the menu's own change starts nothing
        self.model.param.update(
            options={"The one with the lowest AIC": ""} | models, value=self.model.value if kept else ""
        )
        self._ready, self.model.visible = bool(models), len(models) > 1
        self._analyse()

    def _analyse(self, *events: Any) -> None:
        self.tables, self.cards.objects, self.table.value, self._results.visible = {}, [], None, False
        self.caption.object = "" if self._ready else "This analysis needs trials from the trait task, and their fits."
        self._export()
        if not self._ready:
            self.job.cancel()
            return
        inputs = self._inputs()

        def work(progress: Progress, cancel: threading.Event) -> Tables | None:
            try:
                return analyse(**inputs, progress=progress, cancel=cancel)
            except CancelledError:
                return None

        self.job.start(work, self._show, label="Analysing")

    def _show(self, tables: Tables) -> None:
        if not self._ready:
            return
        self.tables, shown = tables, list(pictures(tables))
        source = f" ({self.workspace.label})" if self.workspace.label else ""
        self.caption.object = " ".join(said(tables, "Data"))
        self.cards.objects = [plot_card(plot, summary, title=title + source) for title, plot, summary in shown]
        told = " ".join([self.caption.object, *(picture.summary for picture in shown)])
        self.remarks.object = "\n".join(finding for finding in tables["findings"]["finding"] if finding not in told)
        self._show_table()
        self._results.visible = True

    def _show_table(self, *events: Any) -> None:
        name = next(name for name, title in TABLES.items() if title == self.table_name.value)
        self.table.title, self.table.value = self.table_name.value, self.tables.get(name)

    def _export(self, *events: Any) -> None:
        timed = self._designs.visible = self._ready and set(ONSETS) <= set(self.workspace.trials)
        untimed = "fMRI regressors need the columns rating_onset and feedback_onset, which these trials do not have."
        self.timing.object, self.export.objects = untimed if self._ready and not timed else "", []
        self.archive = b""
        if not (timed and self.design.value):
            self.export_job.cancel()
            return
        inputs = self._inputs() | {"designs": self.design.value, "parameters": self.parameters.value}

        def work(progress: Progress, cancel: threading.Event) -> tuple[Tables, bytes] | None:
            tables = regressors(**inputs)
            return None if cancel.is_set() else (tables, _zipped(tables))

        self.export_job.start(work, lambda made: self._offer(inputs["designs"], *made), label="Making the regressors")

    def _offer(self, design: str, tables: Tables, archive: bytes) -> None:
        if self.export_job.cancelled:
            return
        self.archive = archive
        plot, summary = correlation_plot(tables["correlations"], design), " ".join(tables["findings"]["finding"])
        self.export.objects = [
            Share(None, {"BIDS and FSL files": (f"regressors-{design}.zip", lambda: self.archive)}, align="end"),
            plot_card(plot, summary, title="Correlations between the regressors"),
            table_view(tables["correlations"], "Regressor correlations"),
        ]
