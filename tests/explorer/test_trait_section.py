import io
import zipfile

import pandas as pd
import pytest

from sociometer.explorer import Study
from sociometer.explorer.controls.export import PlotCard
from sociometer.explorer.pages.study.traits import TABLES
from sociometer.models import InputError, fit, regressors, simulate


@pytest.fixture(scope="module")
def study():
    trials = simulate("mixture", participants=6, trials=40, vary=True, noise=1, network="stand-in")
    trials = trials.assign(rating_onset=trials["trial"] * 11.0, feedback_onset=trials["trial"] * 11.0 + 5)
    return trials, fit(trials, ["base", "mixture"], network="stand-in")


@pytest.fixture
def page(study):
    page = Study(*study)
    assert page.layout is not None
    return page


def test_the_analysis_follows_the_workspace_and_offers_every_table(page):
    section = page.open_tab("Trait analysis")
    assert set(section.tables) == set(TABLES) and len(section.body.select(PlotCard)) == 5
    section.model.value = "base"
    assert "the base model" in section.notice.object and len(section.body.select(PlotCard)) == 4
    assert "rates were not compared" in section.body[1].object
    section.table_name.value = "parameters"
    assert list(section.table.value) == ["participant", "alpha"]
    page.workspace.param.update(trials=None, fits=None)
    assert not section.tables and not section.body.objects and section.table.value is None
    assert {"label": "Trait analysis"} not in page.tabs.items


def test_the_download_holds_the_files_that_the_command_writes(page, study, tmp_path):
    section = page.open_tab("fMRI")
    section.parameters.value, section.design.value = "own", "signed-pe"
    regressors(*study, tmp_path, designs="signed-pe", parameters="own")
    written = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.*")}
    (_, archive), _ = section.results["fMRI", None, "signed-pe", "own"]
    with zipfile.ZipFile(io.BytesIO(archive)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == written
    assert len(pd.read_csv(tmp_path / "parameters.csv")) == 6


def test_regressors_say_which_times_are_missing(page):
    page.workspace.trials = page.workspace.trials.drop(columns="rating_onset")
    assert "no rating_onset" in page.open_tab("fMRI").job.error


def test_regressors_take_another_studys_fits_only_as_a_group(study):
    trials, fits = study
    other = trials.assign(feedback=8 - trials["feedback"])
    assert len(regressors(other, fits, designs="pe")["events"])
    with pytest.raises(InputError, match="fitted to other trials"):
        regressors(other, fits, designs="pe", parameters="own")
