import io
import zipfile

import pandas as pd
import pytest

from sociometer.explorer.pages.study_traits import TABLES, TraitAnalysis
from sociometer.explorer.workspace import Workspace
from sociometer.models import fit, regressors, simulate


@pytest.fixture(scope="module")
def study():
    trials = simulate("mixture", participants=6, trials=40, vary=True, noise=1, network="stand-in")
    trials = trials.assign(rating_onset=trials["trial"] * 11.0, feedback_onset=trials["trial"] * 11.0 + 5)
    return trials, fit(trials, ["base", "mixture"], network="stand-in")


def test_the_section_follows_the_workspace_and_offers_every_table(study):
    workspace = Workspace()
    section = TraitAnalysis(workspace)
    assert "needs trials from the trait task" in section.caption.object
    workspace.load(*study)
    assert set(section.tables) == set(TABLES) and len(section.cards) == 5
    section.model.value = "base"
    assert "the base model" in section.caption.object and len(section.cards) == 4
    assert "rates were not compared" in section.remarks.object
    workspace.param.update(trials=workspace.trials.drop(columns="rating_onset"))
    assert "rating_onset" in section.timing.object
    workspace.param.update(trials=None, fits=None)
    assert not section.tables and not section.cards.objects and section.table.value is None


def test_the_download_holds_the_files_that_the_command_writes(study, tmp_path):
    workspace = Workspace()
    workspace.load(*study)
    section = TraitAnalysis(workspace)
    section.parameters.value, section.design.value = "own", "signed-pe"
    regressors(*study, tmp_path, designs="signed-pe", parameters="own")
    written = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.*")}
    with zipfile.ZipFile(io.BytesIO(section.archive)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == written
    assert len(pd.read_csv(tmp_path / "parameters.csv")) == 6
