import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from sociometer.models import fit, simulate


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("traits")
    trials = simulate("mixture", participants=6, trials=60, vary=True, noise=1, network="stand-in")
    trials = trials.assign(rating_onset=trials["trial"] * 11.0, feedback_onset=trials["trial"] * 11.0 + 5)
    trials.to_csv(path / "trials.csv", index=False)
    fit(trials, "mixture", network="stand-in").to_csv(path / "fits.csv", index=False)
    return path


def test_the_study_page_analyses_trait_data_and_hands_out_regressors(visit, folder, axe):
    page = visit("study")
    page.get_by_label("Drop files here").set_input_files([folder / "trials.csv", folder / "fits.csv"])
    page.get_by_role("button", name="Use these data").click()
    page.get_by_role("tab", name="Trait analysis").click()
    expect(page.get_by_text("Change in self-ratings, by outdegree")).to_be_visible()
    expect(page.get_by_role("cell", name="prediction_error:outdegree")).to_be_visible()
    assert axe(page) == []
    page.get_by_role("tab", name="fMRI").click()
    expect(page.get_by_text("Correlations between the regressors")).to_be_visible()
    assert axe(page) == []
    with page.expect_download() as download:
        page.get_by_role("button", name="BIDS and FSL files").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "pe/sub-sim006/func/sub-sim006_task-feedback_run-1_events.tsv" in archive.namelist()


def test_the_commands_plots_draw_offline(page, folder):
    command = [sys.executable, "-m", "sociometer.explorer.cli", "analyse", "trials.csv", "--fits", "fits.csv"]
    subprocess.run([*command, "-o", "out"], cwd=folder, check=True, capture_output=True)
    page.goto((folder / "out" / "plots.html").as_uri())
    expect(page.locator("figure svg")).to_have_count(4)
    expect(page.get_by_text("6 simulated people").first).to_contain_text("model-labelled")
