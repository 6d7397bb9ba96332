"""The tabs for trait data: Elder et al.'s analyses, and their fMRI regressors."""

import io
import threading
import zipfile
from concurrent.futures import CancelledError
from typing import Any

from sociometer import models
from sociometer.explorer.controls.downloads import download_button
from sociometer.explorer.controls.layout import grid, note
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.pages.study.section import Section
from sociometer.explorer.plots.pieces import model_title
from sociometer.explorer.plots.trait_analysis import correlation_plot, pictures, said
from sociometer.models.data.writing import Tables, table_bytes
from sociometer.models.fitting.workers import Progress
from sociometer.models.traits.designs import DESIGNS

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


class _OfTraits(Section):
    task = "traits"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.model = self.menu("Model", width=250)

    def inputs(self) -> dict[str, Any]:
        keys = self.fits()["model"].unique()
        self.model.options = {"The one with the lowest AIC": None} | {model_title(key): key for key in keys}
        self.model.visible = len(keys) > 1
        space = self.workspace
        return {"trials": space.trials, "fits": space.fits, "network": space.network, "model": self.model.value}


class TraitAnalysis(_OfTraits):
    title = "Trait analysis"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.tables: Tables = {}
        self.table_name = Select(label="Table", options={title: name for name, title in TABLES.items()}, width=290)
        self.table = table_view(None, "")
        self.table_name.param.watch(self._show_table, "value")

    def draw(self) -> list[Any]:
        inputs = self.inputs()

        def work(progress: Progress, cancel: threading.Event) -> Tables | None:
            try:
                return models.analyse(**inputs, progress=progress, cancel=cancel)
            except CancelledError:
                return None

        self.tables = self.result(("analysis", inputs["model"]), work, "Analysing")
        shown, data = list(pictures(self.tables)), " ".join(said(self.tables, "Data"))
        told = " ".join([data, *(picture.summary for picture in shown)])
        remarks = note("\n".join(finding for finding in self.tables["findings"]["finding"] if finding not in told))
        self.notice.object = data
        self._show_table()
        cards = grid(*(self.card(plot, summary, title) for title, plot, summary in shown))
        return [cards, remarks, self.table_name, self.table]

    def forget(self) -> None:
        super().forget()
        self.tables, self.table.value = {}, None

    def _show_table(self, *events: Any) -> None:
        self.table.title, self.table.value = TABLES[self.table_name.value], self.tables.get(self.table_name.value)


class Regressors(_OfTraits):
    title = "fMRI"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.design = self.menu("Design", list(DESIGNS))
        self.parameters = self.menu(
            "Parameters", {"The group's, as in the paper": "group", "Each person's own": "own"}, 250
        )

    def draw(self) -> list[Any]:
        inputs, design, parameters = self.inputs(), self.design.value, self.parameters.value

        def work(progress: Progress, cancel: threading.Event) -> tuple[Tables, bytes] | None:
            tables = models.regressors(**inputs, designs=design, parameters=parameters)
            archive = None if cancel.is_set() else _zipped(tables)
            del tables["events"]  # the archive holds them in a fraction of the memory
            return None if archive is None or cancel.is_set() else (tables, archive)

        tables, archive = self.result(("fMRI", inputs["model"], design, parameters), work, "Making the regressors")
        plot, summary = correlation_plot(tables["correlations"], design), " ".join(tables["findings"]["finding"])
        return [
            download_button("Save the BIDS and FSL files", f"regressors-{design}.zip", lambda: archive),
            self.card(plot, summary, "Correlations between the regressors"),
            table_view(tables["correlations"], "Regressor correlations"),
        ]


def _zipped(tables: Tables) -> bytes:
    from sociometer.models.traits.regressors import export_files

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in export_files(tables["events"], tables["parameters"]):
            archive.writestr(path, text)
        for name in ("findings", "correlations", "parameters"):
            archive.writestr(f"{name}.csv", table_bytes(tables[name], "csv"))
    return buffer.getvalue()
