"""An installed copy, run from a folder that has the user's own models.py.

SOCIOMETER_SCRIPTS names the scripts folder of another environment to test, in place of this one.
"""

import os
import shutil
import subprocess
import sysconfig

import pandas as pd
import pytest
from playwright.sync_api import expect

from sociometer.explorer.pages import PAGES

SCRIPTS = os.environ.get("SOCIOMETER_SCRIPTS") or sysconfig.get_path("scripts")


@pytest.fixture
def folder(tmp_path):
    for name in ("models", "explorer", "assets", "apps"):
        (tmp_path / f"{name}.py").write_text("MINE = True\n", encoding="utf-8")
    return tmp_path


def run(folder, program, *arguments):
    subprocess.run([shutil.which(program, path=SCRIPTS), *arguments], cwd=folder, check=True)


def test_it_fits_a_file(folder):
    run(folder, "sociometer", "simulate", "--model", "associative", "--participants", "2", "-o", "trials.xlsx")
    run(folder, "sociometer", "fit", "trials.xlsx", "--model", "associative", "-o", "fits.csv")
    assert pd.read_csv(folder / "fits.csv")["bic"].count() == 2
    run(folder, "python", "-c", "import models, sociometer.models as ours; assert models.MINE and ours.fit")


def test_it_opens_every_page(folder, page, painted, start_server):
    command = [shutil.which("sociometer", path=SCRIPTS), "--no-browser"]
    server = start_server(command=command, cwd=folder, env={"PYTHONPATH": str(folder)})
    for key, entry in PAGES.items():
        page.goto(f"{server}/{key}")
        painted(page)
        expect(page).to_have_title(f"{entry.title} · Sociometer")
    assert "Traceback" not in server.log.read_text(encoding="utf-8")
