from urllib.parse import parse_qsl

import networkx as nx
import pandas as pd
import pytest

from sociometer.explorer import TraitNetwork, Workspace
from sociometer.models import InputError, data, get_network, simulate, trace


@pytest.fixture(scope="module")
def study(reference):
    folder = reference / "traits"
    return {"trials": folder / "trials.csv", "fits": folder / "parameters.csv", "network": folder}


def test_python_sets_the_page_and_reads_its_trace():
    page, other = TraitNetwork(model="backward", alpha_pos=0.5, trait="witty", blank=True), TraitNetwork()
    page.give(6)
    page.give(7)
    assert page.trace()[["trait", "rlse"]].to_numpy().tolist() == [["Witty", 4], ["Witty", 5]]
    page.model.alpha_pos = 1
    assert page.trace().rlse.tolist() == [4, 6]
    page.model = "forward"
    assert page.trace().feedback.tolist() == [6, 7]
    assert (other.model.key, len(other.trace())) == ("mixture", 148)


def test_a_participant_is_shown_as_trace_computes_them(study):
    page = TraitNetwork(**study)
    traced = trace(**study)
    for name in ("mixture_2", "base_1"):
        page.show(name)
        expected = traced[traced.participant == name].reset_index(drop=True)
        columns = ["model", "trait", "rating", "feedback", "expectation"]
        pd.testing.assert_frame_equal(page.trace()[columns], expected[columns], check_dtype=False)
    assert "base_1" not in page.settings.link()
    assert "alpha" not in page.settings.link()


def test_feedback_added_to_a_participant_is_labelled_and_outlasts_a_change_of_model(study):
    page = TraitNetwork(**study, participant="mixture_1")
    trials = len(page.trace())
    page.give(1)
    page.show(model="forward")
    assert len(page.trace()) == trials + 1
    assert page.view.stage.run["cards"]["network"]["title"].startswith("mixture_1 + added feedback")


def test_fits_without_trials_run_on_simulated_feedback(study):
    page = TraitNetwork(fits=study["fits"], participant="base_2")
    assert (page.model.values(), len(page.trace())) == ({"alpha": 0.75}, 148)


def test_a_users_trials_are_not_shown_on_the_stand_in_unasked():
    trials = pd.DataFrame({"participant": "p", "trait": ["Witty"], "rating": 5, "feedback": 7})
    with pytest.raises(InputError, match="published"):
        TraitNetwork(trials)
    assert TraitNetwork(trials, network="stand-in").trace().trait.tolist() == ["Witty"]


def test_a_simulated_participant_is_labelled_on_the_picture():
    page = TraitNetwork(simulate("mixture", participants=1, network="stand-in"), network="stand-in")
    assert page.view.stage.run["cards"]["network"]["title"].endswith("(simulated) · Stand-in network (model-labelled)")


def test_any_network_can_replace_the_one_on_show():
    page = TraitNetwork(trait="Witty")
    assert page.layout is not None
    for words in ("abc", "xyz"):
        graph = nx.DiGraph([words[:2], words[::2]])
        nx.set_node_attributes(graph, "C1", "community")
        page.network = graph
        assert (page.trait, sorted(page.trace().trait)) == (words[0], list(words))


def test_a_link_restores_the_run_and_cannot_name_a_path(reference):
    first = TraitNetwork(model="overall", alpha_neg=0.3, seed=5, length=40, trait="Calm", compare=True)
    second = TraitNetwork()
    assert second.settings.loads(first.settings.dumps()) == ""
    pd.testing.assert_frame_equal(second.trace(), first.trace())
    assert (second.view.trait, second.view.compare) == ("Calm", True)

    for kind in (str(reference / "traits"), "own", "published"):
        page = TraitNetwork(workspace=Workspace())
        refusal = page.settings.apply({"network_kind": kind, "trait": "Nonsense", "phi": "0.2"})
        assert "network_kind, trait." in refusal
        assert (page.network, page.model.phi) == (get_network("stand-in"), 0.2)


def test_the_published_network_is_the_default_once_fetched(mirror):
    data.fetch("elder-network")
    assert TraitNetwork().view.network.adjacency.sum() == 3140


@pytest.mark.parametrize("blank", [True, False])
def test_a_link_keeps_feedback_given_by_hand(blank):
    page = TraitNetwork(blank=blank)
    page.give(7, "Friendly")
    page.give(1, "Smart", after=0)
    opened = TraitNetwork(workspace=Workspace(query=dict(parse_qsl(page.settings.link().partition("?")[2]))))
    assert opened.layout is not None
    assert opened.trace().equals(page.trace()) and opened.trace()["trait"][0] == "Smart"
    opened.seed += 1
    assert "given" not in opened.settings.link() and len(opened.trace()) == len(page.trace()) - 2
    assert "given" in opened.settings.apply({"given": "0:1:9"})
