from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sociometer.explorer import Clinic, Task
from sociometer.explorer.pages.task.runner import LENGTHS
from sociometer.explorer.plots.person import ratings_plot
from sociometer.explorer.report import report
from sociometer.models import InputError, data, fit, get_model, get_scenario, simulate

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


def test_a_study_report_uses_the_fits_and_scores_that_it_is_given():
    trials = simulate("associative", participants=12, trials=48, vary=True)
    fits = fit(trials, "associative", ratings="density")
    people = pd.DataFrame({"participant": fits["participant"], "<i>score": fits["w0"]})
    html = report(trials, fits=fits, people=people.assign(therapist=["Zed Only"] + ["Okafor"] * 11))
    assert "Zed Only" not in html and "Okafor" not in html
    assert "by the density rule" in html and "&lt;i&gt;score</th><td>Resting self-esteem" in html
    assert "sim001" not in html and "<i>score" not in html
    with pytest.raises(InputError, match="fitted to other trials"):
        report(trials.assign(rating=1 - trials["rating"]), fits=fits)


def test_the_task_waits_until_other_peoples_data_are_dealt_with(trials):
    page = Task(simulate(trials=12))
    assert page.layout is not None and page.runner.visible
    page.workspace.load(trials)
    assert page.gate.visible and not page.runner.visible
    page.gate[1][0].clicks += 1
    assert page.workspace.is_empty and page.runner.visible


def test_a_second_visit_is_read_like_the_first_and_outlasts_a_change_of_model(trials):
    def sheet(rows):
        return "visit.csv", data.table_bytes(rows.assign(participant="Zoë").rename(columns={"group": "Who"}))

    page = Clinic()
    assert page.layout is not None
    first = page.loader
    first.drop([sheet(trials[:60])])
    first.adjust(columns={"group": "Who"})
    first.accept()
    visits = page._two_visits()
    visits.loader.drop([sheet(trials[60:120])])
    visits.loader.accept()
    page.model.value = "sigmoid"
    assert page._two_visits() is visits and visits.explained.model.key == "sigmoid"
    assert "Resting level" in visits.result[0][2].object
    page.workspace.load(trials)
    assert page._two_visits().second.is_empty
