import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from sociometer.explorer import SelfEsteem
from sociometer.models import simulate

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"

ON_DASK = """
from distributed import Client

with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
    assert fit(trials, [Sting, "associative"], executor=client).equals(fits)
    assert recover(Sting, participants=3, executor=client).equals(recover(Sting, participants=3, jobs=1))
assert compare(fits)["model"].iloc[0] == "sting"
"""


def execute(name, folder, check):
    """Runs a notebook, and then `check` in its kernel. Its views must have been displayed."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells[:-1] for output in cell.get("outputs", [])]
    assert "application/vnd.holoviews_exec.v0+json" in json.dumps(outputs)


def test_the_tour(tmp_path):
    execute("1-tour", tmp_path, "assert (view.model.zeta, view.model.w, len(fits)) == (0.9, 30, 16)")


def test_the_real_data(tmp_path, mirror):
    execute("2-real-data", tmp_path, "assert compare(fits)['best_for'].sum() == 66")


def test_an_own_model_works_on_threads_and_on_dask(tmp_path):
    pytest.importorskip("distributed")
    execute("3-own-model", tmp_path, ON_DASK)


def test_a_page_alone_opens_another_in_its_place_and_comes_back(tmp_path):
    simulate("belief", participants=2, trials=20).to_csv(tmp_path / "trials.csv", index=False)
    page = SelfEsteem(tmp_path / "trials.csv")
    shown = page.__panel__()
    page.workspace.open("clinic", "sim002")
    back, other = shown.objects
    assert other is not page.layout
    back.clicks += 1
    assert shown.objects == [page.layout]


def test_other_panel_apps_keep_their_look():
    script = (
        "import panel as pn, param\n"
        "from sociometer.explorer import SelfEsteem\n"
        "SelfEsteem().layout\n"
        "class Mine(param.Parameterized): x = param.Number(0, bounds=(0, 1))\n"
        "assert pn.config.design is None\n"
        "assert type(pn.Param(Mine()).widget('x')) is pn.widgets.FloatSlider"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
