from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sociometer.explorer import Clinic, Task
from sociometer.explorer.pages.task.runner import LENGTHS
from sociometer.explorer.plots.person import ratings_plot
from sociometer.explorer.report import report
from sociometer.models import InputError, data, get_model, get_scenario, simulate

NAME = "</script><b>x</b>"


@pytest.fixture(scope="module")
def trials():
    table = simulate("associative", participants=3, trials=60, vary=True)
    return table.assign(
        participant=table["participant"].map({"sim001": NAME, "sim002": "someone-else", "sim003": "007"})
    )


def words(html):
    return html[html.index("<main>") : html.index("</main>")]


def test_a_persons_report_is_the_same_without_everybody_else(trials, tmp_path):
    html = report(trials, NAME, tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == html
    assert words(html) == words(report(trials[trials["participant"] == NAME], NAME))
    assert "someone-else" not in html and NAME not in html and "&lt;/script&gt;&lt;b&gt;x" in html
    assert "research models, tested on young adults in a laboratory task" in html
    assert "Simulated" not in words(html)


def test_the_study_report_names_nobody(trials):
    html = report(trials)
    assert "3 people did 60 trials" in html and "Which model fits best" in html
    assert "someone-else" not in html


def test_simulated_people_and_the_stand_in_network_are_labelled():
    text = words(report(simulate("mixture", network="stand-in"), "sim001", network="stand-in"))
    assert "Simulated: a model made these answers" in text and "model-labelled" in text


def test_a_refusal_writes_nothing(trials, tmp_path):
    source = tmp_path / "trials.csv"
    data.write_table(trials, source)
    with pytest.raises(InputError, match="no participant 7 "):
        report(source, "7", tmp_path / "report.html")
    with pytest.raises(InputError, match="one of the inputs"):
        report(source, "007", source)
    assert [path.name for path in tmp_path.iterdir()] == ["trials.csv"]


def test_the_open_data_are_not_called_self_esteem(mirror, tmp_path):
    data.fetch("gagne-beliefs", tmp_path)
    assert "a belief about the self, not a self-esteem rating" in words(report(tmp_path / "trials.csv", "g01"))
    page = Clinic(tmp_path / "trials.csv", participant="g01")
    assert page.readouts()["participant"].eq("g01").all()
    assert "not a self-esteem rating" in page.warning.object
    assert page.case.heading("as rated") == "Belief about popularity, as rated"


def test_the_clinic_follows_its_workspace(trials):
    page = Clinic()
    assert page.readouts()["estimate"].notna().all() and "Simulated" in page.warning.object
    page.workspace.load(trials)
    page.show("007", "associative")
    assert set(page.readouts()["participant"]) == {"007"} and page.explained.model.key == "associative"
    assert page.warning.object == ""
    with pytest.raises(InputError, match="no participant"):
        page.show("7")


def test_the_task_deals_the_published_design():
    page = Task()
    page.build()
    full = pd.DataFrame(page.runner.deals["full"])
    assert {key: len(rows) for key, rows in page.runner.deals.items()} == LENGTHS
    assert full["feedback"].isna().sum() == 24
    assert full.groupby("group")["feedback"].mean().tolist() == pytest.approx([0.85, 0.7, 0.3, 0.15], abs=0.012)
    assert set(full.loc[full["asked"], "trial"].diff().dropna()) == {2, 3}


@pytest.mark.parametrize("rows", [[], 3, [{"trial": 1, "group": "1", "feedback": 1, "rating": 7}], [{}] * 500])
def test_damaged_answers_are_refused(rows):
    page = Task()
    page.build()
    page.receive({"name": "task-a", "rows": rows})
    assert page.job.error and page.answers is None


def test_the_band_allows_for_rounding_on_a_short_scale():
    model = get_model("associative")()
    blank = replace(get_scenario("published").deal(np.random.default_rng(0), 3000), scale=(1, 7), step=1 / 6)
    person = model.simulate(blank, np.random.default_rng(1))
    band = ratings_plot(person, "Self-esteem", model).renderers[0].data_source.data
    ratings = person.on_scale(person.trials["rating"])
    assert np.mean(((band["y1"] <= ratings) & (ratings <= band["y2"]))[~np.isnan(ratings)]) >= 0.9
