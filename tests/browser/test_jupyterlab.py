"""Two views in a real JupyterLab, with no network."""

import json
import secrets
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

CELLS = [
    "from sociometer.explorer import SelfEsteem\nfirst = SelfEsteem()\nfirst",
    "second = SelfEsteem(zeta=0.5)\nsecond",
    "print('zetas', first.model.zeta, second.model.zeta); second.model.w = 77",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@pytest.fixture
def cells():
    return CELLS


@pytest.fixture
def lab(browser, start_server, tmp_path, cells):
    """The address of a notebook."""
    cells = [nbformat.v4.new_code_cell(source) for source in cells]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "views.ipynb")
    home, token = tmp_path / ".jupyter", secrets.token_hex()
    for name, values in SETTINGS.items():
        path = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    folders = {f"JUPYTER_{name}_DIR": str(home) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab"]
    server = start_server(*options, command=command, cwd=tmp_path, env=folders | {"JUPYTER_TOKEN": token}, ready="/api")
    yield f"{server}/lab/tree/views.ipynb?token={token}"
    server.process.terminate()  # lets it stop its kernel
    server.process.wait(timeout=30)


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)


def run_all(page):
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'")
    command(page, "notebook:run-all-cells")


def picture(cell):
    """A digest of the cell's plots, once they have come to rest."""
    last, pixels = None, ""
    while pixels != last:
        cell.page.wait_for_timeout(400)
        last, pixels = pixels, cell.locator("canvas").evaluate_all("all => all.map((c) => c.toDataURL()).join()")
    return hash(pixels)


def check_views(page):
    first, second, third = (page.locator(".jp-CodeCell").nth(index) for index in range(3))
    expect(third).to_contain_text("zetas 0.8 0.5")
    expect(second.get_by_role("spinbutton", name="Weight of a surprise")).to_have_value("77")
    expect(first.get_by_role("spinbutton", name="Weight of a surprise")).not_to_have_value("77")

    before = [picture(first), picture(second)]
    first.get_by_role("slider", name="Memory for surprises").press("Home")
    deadline = time.monotonic() + 30
    while picture(first) == before[0]:
        assert time.monotonic() < deadline, "the plot did not follow the slider"
    first.get_by_role("button", name="Play").click()
    expect(first.get_by_text("Trial 192 of 192")).to_have_count(0)
    first.get_by_role("button", name="Pause").click()
    expect(second.get_by_text("Trial 192 of 192")).to_have_count(1)
    assert picture(second) == before[1]


def test_views_work_through_running_saving_and_reloading(page, lab):
    page.goto(lab)
    run_all(page)
    check_views(page)
    run_all(page)  # replaces the output that first carried the scripts
    check_views(page)
    command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("Trial 192 of 192")).to_have_count(2)  # as saved; Panel fails if one is cleared midway
    run_all(page)
    check_views(page)


@pytest.mark.parametrize("cells", [["from sociometer.explorer import Participants\nParticipants()"]])
def test_a_page_that_fills_in_later_asks_for_nothing_outside(page, lab):
    page.goto(lab)
    run_all(page)
    expect(page.get_by_text("sim001 stands out most")).to_be_visible()
    page.get_by_role("combobox", name="Participant A").select_option("sim005")
    expect(page.get_by_text("sim005 stands out most")).to_be_visible()


EARLY_CHANGE = "from sociometer.explorer import SelfEsteem\nview = SelfEsteem()\ndisplay(view)\nview.model.w = 77"


@pytest.mark.parametrize("cells", [[EARLY_CHANGE]])
def test_a_change_made_before_the_view_is_drawn_reaches_it(page, lab):
    page.goto(lab)
    run_all(page)
    expect(page.get_by_role("spinbutton", name="Weight of a surprise")).to_have_value("77")
