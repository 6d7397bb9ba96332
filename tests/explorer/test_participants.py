import json

import numpy as np
import pandas as pd
import pytest

from sociometer.explorer import Participants
from sociometer.explorer.workspace import Workspace
from sociometer.models import InputError, fit, simulate, trace
from sociometer.models.data import read_fits


@pytest.fixture(scope="module")
def trials():
    return simulate("belief", participants=5, trials=48, vary=True)


@pytest.fixture(scope="module")
def fits(trials):
    return fit(trials, ["belief", "associative"])


@pytest.fixture(scope="module")
def trait_study():
    trials = simulate("mixture", participants=3, trials=40, vary=True, noise=0.7, network="stand-in")
    return trials, fit(trials, ["mixture", "base"], network="stand-in")


def built(*data, **settings):
    page = Participants(*data, **settings)
    assert page.layout is not None
    return page


def runs(page):
    return [slot.plots.view.stage.run for slot in page.sheet.slots[: len(page.choices())]]


def test_columns_draw_the_traces_of_their_fits(trials, fits):
    page = built(trials, fits, shown=["sim004", ("sim002", "associative")])
    expected = trace(trials, fits).set_index(["participant", "model"]).sort_index()
    assert page.choices() == [("sim004", "belief"), ("sim002", "associative")]
    for choice, run in zip(page.choices(), runs(page), strict=True):
        own = expected.loc[choice]
        assert run["esteem"][1:] == pytest.approx(own["self_esteem"].clip(0, 1).to_numpy(), abs=1e-6)
        assert run["rating"][1:] == pytest.approx(own["rating"].to_numpy(), abs=1e-6, nan_ok=True)
        assert "simulated" in run["cards"]["esteem"]["title"]
    assert page.trace()["self_esteem"][:48].tolist() == expected.loc[page.choices()[0]]["self_esteem"].tolist()


@pytest.mark.parametrize("feedback", ["first", "published"])
def test_shared_feedback_is_the_same_for_all_and_has_nobodys_responses(trials, fits, feedback):
    page = built(trials, fits, feedback=feedback)
    a, b = runs(page)
    assert np.array_equal(a["feedback"], b["feedback"], equal_nan=True)
    assert not np.allclose(a["esteem"], b["esteem"])
    assert not a["show_ratings"] and "rating" not in page.trace()
    assert page.trace().query("participant == 'sim002'")["self_esteem"].to_numpy() == pytest.approx(
        b["esteem"][1:], abs=1e-6
    )


def test_fits_with_no_trials_run_on_a_scenario(fits):
    page = built(fits=fits)
    assert page.current_feedback() == "published" and "own" not in page.feedbacks()
    before = runs(page)[0]["feedback"]
    page.seed += 1
    assert len(before) == 193 and not np.array_equal(before, runs(page)[0]["feedback"], equal_nan=True)


def test_switching_between_people_and_one_persons_models(trials, fits):
    page = built(trials, fits)
    page.add()
    assert [name for name, _ in page.choices()] == ["sim001", "sim002", "sim003"]
    page.choose(0)
    page.compare_models()
    best_first = fits.query("participant == 'sim002'").sort_values("bic")["model"]
    assert page.choices() == [("sim002", key) for key in best_first]
    assert len(page.sheet.cohort.layout) == 3  # the parameters of each model, and the curves together
    page.use_model("associative")
    assert page.choices() == [("sim002", "associative"), ("sim001", "associative")]
    page.show("sim005", "belief")
    assert page.choices() == [("sim005", "belief"), ("sim002", "belief")]


def test_parameters_are_marked_where_the_cohort_plot_puts_them(trials, fits):
    page = built(trials, fits)
    cards = list(page.sheet.cohort.layout)
    page.choose(0, ("sim004", "belief"))
    assert list(page.sheet.cohort.layout) == cards  # given new data, not built again
    sources = [each.data_source.data for each in cards[0].content.object.renderers]
    cohort, marks = (pd.DataFrame(data) for data in sources if "participant" in data)
    assert list(marks["participant"].unique()) == ["sim004", "sim002"]
    for name, marked in marks.groupby("participant"):
        own = cohort[cohort["participant"] == name]
        assert marked["x"].to_numpy() == pytest.approx(own["x"].to_numpy())
        assert marked["y"].to_numpy() == pytest.approx(own["y"].round().to_numpy())


def test_someone_with_no_fit_shows_ratings_and_no_model(trials, fits):
    page = built(trials, fits[fits["participant"] != "sim002"])
    fitted, unfitted = runs(page)
    assert fitted["show_model"] and not unfitted["show_model"] and "beliefs" not in unfitted
    page.feedback = "published"
    assert "no fitted parameters" in page.sheet.slots[1].remark.object and len(page.sheet.entries) == 1


def test_trials_alone_are_fitted_and_new_trials_forget_the_old_choice(trials):
    page = built(trials, shown=["sim003"])
    assert page.choices() == [("sim003", "belief")]
    page.workspace.param.update(trials=page.workspace.trials.replace({"sim001": "Zoë"}), fits=None)
    assert page.choices() == [("Zoë", None), ("sim002", None)]
    assert page.sheet.table.value is None
    page.workspace.trials = None
    assert not page.sheet.results.visible and "Drop trials" in page.sheet.about.object


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"participant": ["a", "b"], "model": "theirs", "bic": [1, 2]}, "None of these fits"),
        ({"participant": ["a", "b"], "model": "belief", "bic": [1, 2]}, "has no value for"),
        ({"participant": ["a"], "model": "base", "alpha": 0.2}, "has not been downloaded"),
    ],
)
def test_fits_that_cannot_be_run_say_why(table, words):
    page = built(workspace=Workspace(fits=read_fits(pd.DataFrame(table))))
    assert words in page.sheet.about.object + (page.sheet.slots[0].remark.object or "")
    assert page.trace() is None


def test_wrong_settings_are_refused(trials, fits):
    with pytest.raises(InputError, match="no participant nobody"):
        Participants(trials, fits, shown=["nobody"])
    with pytest.raises(InputError, match=r"choose from own, first, published"):
        Participants(trials, fits, feedback="nice")


def test_trait_columns_show_the_network_and_the_fitted_curve(trait_study):
    trials, fits = trait_study
    page = built(trials, fits, shown=[("sim002", "base"), "sim003"])
    own, row = trace(trials, fits).query("participant == 'sim002' and model == 'base'"), fits.iloc[3]
    drawn = page.sheet.slots[0].plots.source.data
    assert drawn["expectation"] == pytest.approx(own["expectation"].to_numpy())
    assert (row["participant"], row["model"]) == ("sim002", "base")
    assert max(drawn["high"] - drawn["expectation"]) == pytest.approx(1.6449 * (row["rss"] / 40) ** 0.5, rel=1e-4)
    assert "model-labelled" in json.dumps(runs(page)[0]["cards"])
    alone = built(fits=fits)
    a, b = runs(alone)
    assert len(a["trait"]) == 148 and np.array_equal(a["feedback"], b["feedback"])
    assert np.isnan(alone.sheet.slots[0].plots.source.data["rating"]).all()
