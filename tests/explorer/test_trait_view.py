import holoviews as hv
import numpy as np
import pandas as pd
import pytest

from sociometer.explorer.live.trait_setup import simulated_task
from sociometer.explorer.live.trait_view import TraitView
from sociometer.explorer.plots.network import network_plot
from sociometer.models import InputError, all_models, get_model, people
from sociometer.models.traits.network import Network
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.person import TraitPerson


@pytest.fixture(scope="module")
def small(reference):
    """Thirty traits, of which one is isolated, one a source and one a sink."""
    return Network.from_tables(
        "small", *(pd.read_csv(reference / f"traits/{name}.csv") for name in ("edges", "traits"))
    )


def random_network(size, communities=8):
    rng = np.random.default_rng(0)
    return Network("large", range(size), rng.integers(communities, size=size), rng.random((size, size)) < 10 / size)


@pytest.mark.parametrize("model", all_models("traits"))
def test_what_is_drawn_is_the_reference_trace(model, reference, small):
    tables = {name: pd.read_csv(reference / f"traits/{name}.csv") for name in ("trials", "parameters", "trace")}
    own = {name: table[table.participant == f"{model.key}_2"] for name, table in tables.items()}
    (person,), expected = people(own["trials"], network=small), own["trace"].reset_index(drop=True)
    view = TraitView(model.from_row(own["parameters"].iloc[0]), person)
    numbers = list(expected.columns[2:])
    pd.testing.assert_frame_equal(view.trace()[numbers], expected[numbers], atol=1e-8, check_dtype=False)

    trial, traits = len(expected) - 2, person.trials["trait"]
    shades = view.stage.run["scenes"]["network"]["shades"]
    np.testing.assert_allclose(1 + shades[np.arange(len(traits)), traits] / 40, expected.expectation, atol=0.0126)
    view.trait = small.traits[traits[trial]]
    charts = view.stage.run["charts"]
    curves = [*charts["trait"]["curves"], *charts["evidence"]["curves"], *charts["evidence"]["right"]]
    names = ["rlse", "simse", "expectation", "familiarity", "uncertainty"]
    np.testing.assert_allclose(
        [curve["values"][trial] for curve in curves], expected.loc[trial, names].astype(float), rtol=1e-6
    )


def test_one_remark_moves_each_community_mean_as_far_as_it_reaches(small):
    view = TraitView(get_model("backward")(alpha_pos=0.5), TraitPerson.of(small, []), trait="t05")
    view.give(7)
    moved = pd.Series(4 + 1.5 / (1 + small.distances("backward")[4])).groupby(list(small.communities)).mean()
    curves = view.stage.run["charts"]["communities"]["curves"]
    assert {curve["label"]: curve["values"][1] for curve in curves} == pytest.approx(moved.to_dict())


def test_feedback_by_hand_comes_after_the_trial_on_show(small):
    view = TraitView(network=small)
    before = view.trace()
    view.player.trial = 3
    view.give(2, "T07")
    after = view.trace()
    assert (after.trait[3], after.feedback[3], view.player.trial, view.trait) == ("t07", 2, 4, "t07")
    assert after.drop(3).feedback.tolist() == before.feedback.tolist()
    with pytest.raises(InputError, match="1 to 7"):
        view.give(8)


def test_an_unknown_trait_is_refused_and_the_view_goes_on(small):
    view = TraitView(network=small, trait="t03")
    with pytest.raises(InputError, match="nearest word"):
        view.trait = "t3x"
    view.model.phi = 0.1
    assert view.stage.run["cards"]["trait"]["title"] == view.trait == "t03"


def test_directions_are_compared_on_the_same_feedback_and_rates(small):
    view = TraitView(get_model("backward")(alpha_pos=0.6, alpha_neg=0.2), network=small, compare=True)
    for direction, scene in view.stage.run["scenes"].items():
        alone = get_model(direction)(alpha_pos=0.6, alpha_neg=0.2).run(view.person)
        np.testing.assert_allclose(scene["error"], alone["prediction_error"], atol=1e-6)
    assert list(view.stage.run["scenes"]) == ["forward", "backward", "overall"]


@pytest.mark.parametrize(("network", "most_bytes"), [("stand-in", 50_000), (random_network(1000), 160_000)])
def test_a_slider_sends_one_small_message_and_keeps_the_feedback(network, most_bytes):
    view = TraitView(network=network)
    feedback = view.trace().feedback
    paths = view.stage.figures["network"].select_one({"name": "network.paths"})
    sent, before = view.stage.packed, paths.data["before"][0]
    view.model.alpha_pos = 0.9
    assert view.stage.packed != sent
    assert paths.data["before"][0] is before
    assert len(view.stage.packed) < most_bytes
    assert view.trace().feedback.equals(feedback)


def test_a_run_too_large_to_hold_plays_its_first_trials_and_says_so(monkeypatch):
    monkeypatch.setattr("sociometer.explorer.live.trait_setup.PLAYED_CELLS", 148 * 50)
    view = TraitView(network="stand-in", title="Ann")
    view.model.alpha_pos, view.trait = 0.9, "Witty"
    run = view.stage.run
    assert (run["length"], len(view.trace())) == (50, 148)
    assert run["cards"]["network"]["title"].startswith("Ann (the first 50 of 148 trials)")
    assert run["cards"]["trait"]["title"] == "Witty"


def test_a_large_run_is_saved_under_three_megabytes_and_says_what_was_left_out():
    page = TraitView(network=random_network(1000), compare=True).html()
    assert len(page.encode()) < 3e6
    assert "of 1,000 trials" in page
    long = TraitView(person=simulated_task(get_network("stand-in"), trials=2000)).html()
    assert len(long.encode()) < 3e6
    assert "The first" not in long


@pytest.mark.parametrize("network", [Network("one", ["Kind"], ["C1"], [[0]]), random_network(60, communities=60)])
def test_odd_networks_draw(network):
    view = TraitView(network=network)
    assert view.stage.run["scenes"]["network"]["shades"].shape == (len(network.traits) + 1, len(network.traits))
    assert len(network_plot(network).Points.I) == len(network.traits)


def test_the_still_plot_names_the_stand_in_and_carries_its_values():
    plot = network_plot("stand-in", np.linspace(1, 7, 148))
    assert "model-labelled" in hv.render(plot, backend="bokeh").title.text.text
    np.testing.assert_allclose(plot.Points.I["value"], np.linspace(1, 7, 148))
