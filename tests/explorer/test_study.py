import gc
import weakref

import holoviews as hv
import numpy as np
import pandas as pd
import pytest
from bokeh.models import HoverTool

from sociometer.explorer import Study, Workspace
from sociometer.explorer.controls.export import PlotCard
from sociometer.explorer.controls.tables import TableView
from sociometer.explorer.pages.study.section import Section
from sociometer.explorer.plots import comparison, parameters, pieces
from sociometer.models import associate, compare, fit, simulate


@pytest.fixture(scope="module")
def trials():
    return simulate("associative", participants=12, trials=48, vary=True)


@pytest.fixture(scope="module")
def fits(trials):
    return fit(trials, ["associative", "sigmoid"])


@pytest.fixture(scope="module")
def people(fits):
    own = fits[fits["model"] == "associative"]
    return pd.DataFrame({"participant": own["participant"], "$$x$$": own["w0"], "arm": ["a", "b", None] * 4})


def tab(page, title):
    assert page.layout is not None
    return page.open_tab(title)


def tables(section):
    return {view.title: view.value for view in section.body.select(TableView)}


def summaries(section):
    return " ".join(card.summary for card in section.body.select(PlotCard))


def test_the_comparison_follows_the_criterion_and_the_data(trials, fits):
    page = Study(trials, fits)
    section = tab(page, "Models")
    section.by.value = "aic"
    pd.testing.assert_frame_equal(tables(section)["Model comparison"], compare(fits, "aic"))
    section.by.value = "held_out"
    assert set(tables(section)["Held-out scores"]["training_trials"]) == {36}
    page.workspace.param.update(trials=trials.head(96), fits=fits.head(4))
    assert tables(section)["Model comparison"]["participants"].tolist() == [2, 2]


def test_fits_that_cannot_be_compared_give_the_reason_and_no_table(fits):
    section = tab(Study(fits=fits.assign(ratings=["step", "density"] * 12)), "Models")
    assert "different rating rules" in section.notice.object
    assert not tables(section)


def test_a_dot_opens_its_person(trials, fits):
    page, opened = Study(trials, fits), []
    page.workspace.opener = lambda *where: opened.append(where)
    figure = tab(page, "Parameters").body.select(PlotCard)[1].content.object
    figure.renderers[-1].data_source.selected.indices = [11]
    own = fits[fits["model"] == "associative"].set_index("participant")
    assert opened == [("participants", own["w0"].idxmax(), "associative")]


def test_pooling_on_the_page_leaves_the_separate_fits_for_comparing(trials, fits):
    page = Study(trials, fits)
    section = tab(page, "Parameters")
    section.kind.value = ("pool",)
    assert tables(section)["The group's mean and spread"]["participants"].eq(12).all()
    assert "pooled" not in page.workspace.fits


def test_the_correction_counts_every_column_unless_told_otherwise(fits, people):
    section = tab(Study(fits=fits, people=people.assign(age=range(12))), "Groups and scores")
    assert "for 18 tests, these hold at 5 %: Resting self-esteem" in summaries(section)
    section.family.value = True
    assert "for 9 tests" in summaries(section)
    section.column.value = "arm"
    assert "each needs at least 10 people" in summaries(section)


@pytest.mark.parametrize(
    ("title", "given", "advice"),
    [
        ("Models", "trials", "press Fit"),
        ("Groups and scores", "fits", "Add a people table"),
        ("Uncertainty", "fits", "needs the trials"),
    ],
)
def test_says_what_is_missing(title, given, advice, request):
    assert advice in tab(Study(**{given: request.getfixturevalue(given)}), title).notice.object


def test_trait_data_get_uncertainty_recovery_and_their_own_analysis():
    made = simulate("backward", participants=2, trials=40, noise=1.0, network="stand-in")
    page = Study(made, fit(made, "backward", network="stand-in"), network="stand-in", participant="sim002")
    section = tab(page, "Uncertainty")
    assert section.body.select(PlotCard)[0].title == "Predictive check of sim002 · Simulated"
    assert tables(section)["90 % intervals"]["parameter"].tolist() == ["alpha_pos", "alpha_neg"]
    recovery = tab(page, "Recovery")
    assert all("model-labelled" in card.title for card in recovery.body.select(PlotCard))
    assert tables(recovery)["Model recovery"].shape == (2, 3)
    assert {"label": "Trait analysis"} in page.tabs.items


def test_figure_3_puts_each_person_at_their_two_scores(fits):
    dots = comparison.person_scores_plot(fits, reference="associative").traverse(specs=[hv.Points])[0].data
    scores = fits.pivot(index="participant", columns="model", values="bic")
    np.testing.assert_array_equal(dots[["x", "y"]], scores.loc[dots["participant"], ["associative", "sigmoid"]])


def test_a_users_words_are_not_read_as_tex(fits, people):
    against = hv.render(parameters.against_plot(fits, people, "associative", "w0", "$$x$$"))
    forest = hv.render(parameters.association_plot(associate(fits, people, model="associative")))
    for label in (against.xaxis.axis_label, forest.xaxis.axis_label):
        assert "$$" not in label
        assert label.replace("\u200b", "").endswith("$$x$$")


def test_the_report_tab_offers_a_report_that_names_nobody(trials, fits, people):
    section = tab(Study(trials, fits, people.replace("sim001", "SIM001")), "Report")
    assert "leaves out the people table" in section.notice.object
    (html, _), _ = section.results["report"]
    assert section.body[0].filename == "study-report.html"
    assert "Associative" in html
    assert "sim001" not in html


def test_further_fits_keep_the_group_order_and_network_that_the_fits_record():
    trials, order = simulate(participants=2, trials=48), ["4", "3", "2", "1"]
    assert Section(Workspace(trials=trials, fits=fit(trials, groups=order)), {}).fit_options()["groups"] == order
    trials, workspace = simulate("base", trials=30, network="stand-in"), Workspace()
    workspace.load(trials, fit(trials, "base", network="stand-in"))
    assert workspace.network.name == Section(workspace, {}).fit_options()["network"].name == "stand-in"


def test_recovery_judges_the_design_of_the_trials_on_the_page(trials, fits):
    page = Study(fits=fits)
    section = tab(page, "Recovery")
    assert section.body.select(PlotCard)[0].title.endswith("on the published task")
    page.workspace.load(trials, fits)
    assert section.body.select(PlotCard)[0].title.endswith("on these people's trials")
    assert section.length.labels[section.length.index] == "These people's own trials"
    assert set(tables(section)["True and fitted values"]["n"]) == set(fits["n"])


def test_a_drawn_plot_is_not_kept_by_holoviews(fits):
    figure = pieces.render(parameters.parameter_plot(fits, "associative"))
    (hover,) = figure.select(HoverTool)
    assert [name for name, _ in hover.tooltips] == ["Participant", "Value"] and len(hover.renderers) == 1
    data = weakref.ref(hover.renderers[0].data_source)
    del figure, hover
    for _ in range(3):
        gc.collect()
    assert data() is None


def test_the_comparison_says_whom_no_model_explains(trials):
    two = trials.head(96).assign(rating=lambda rows: rows["rating"].mask(rows["participant"] == "sim001", 0.5))
    section = tab(Study(two, fit(two, ["belief", "associative"])), "Models")
    assert section.notice.object.startswith("For 1 of 2 people, no model")
