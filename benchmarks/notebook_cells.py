"""Pages in the cells of a real JupyterLab, from running a cell to its last drawing. Memory is the kernel's.

What a notebook computes without a view is the library, which `features.py` times.
"""

import os
import secrets
import subprocess

import inputs
import nbformat
from browsing import action_cost, chromium, settle, watched_tab
from measuring import PYTHON, row, serve, table

from sociometer.explorer.pages import PAGES

OPTIONS = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
OPTIONS += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
OPTIONS += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]

# One cell is rewritten and run each time, so that it is on the screen and earlier views cost nothing.
RUN = """async (source) => {
  const { content } = jupyterapp.shell.currentWidget;
  content.activeCell.model.sharedModel.setSource(source);
  await jupyterapp.commands.execute("notebook:run-cell");
  const failure = content.activeCell.model.outputs.toJSON().find((output) => output.output_type === "error");
  if (failure) throw new Error(failure.evalue);
}"""


def cells():
    yield "First cell: imports and scripts", "from sociometer import explorer\nexplorer.Home()"
    for entry in PAGES.values():
        yield f"`{entry.class_name}()`", f"explorer.{entry.class_name}()"
    for people in inputs.PEOPLE["approval"]:
        files = ", ".join(repr(str(inputs.study("approval", people) / name)) for name in ("trials.csv", "fits.csv"))
        for name in ("SelfEsteem", "Participants", "Study"):
            yield f"`{name}(trials, fits)`, {people} people", f"explorer.{name}({files})"


def main():
    sources, folder, token = dict(cells()), inputs.new_folder(), secrets.token_hex()
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata=metadata), folder / "n.ipynb")
    private = {f"JUPYTER_{name}_DIR": str(folder / ".jupyter") for name in ("CONFIG", "DATA", "RUNTIME")}
    options = {"cwd": folder, "env": os.environ | private | {"JUPYTER_TOKEN": token}, "stderr": subprocess.DEVNULL}
    with serve([*PYTHON, "-m", "jupyterlab", *OPTIONS], "/api", **options) as (address, lab), chromium() as browser:
        page = watched_tab(browser)
        page.goto(f"{address}/lab/tree/n.ipynb?token={token}")
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'")
        (kernel,) = lab.children()
        settle(page)
        table("Cell", "Cost")
        for name, source in sources.items():
            row(name, action_cost(page, kernel, lambda page, source=source: page.evaluate(RUN, source)))
