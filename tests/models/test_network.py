import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from sociometer.models.errors import InputError
from sociometer.models.traits.layout import layout, paths
from sociometer.models.traits.network import DIRECTIONS, Network
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.task import deal, feedback_for


@st.composite
def networks(draw):
    size, density = draw(st.integers(1, 40)), draw(st.sampled_from([0, 0.03, 0.1, 0.5, 1]))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    communities = rng.integers(draw(st.integers(1, 40)), size=size)
    return Network("drawn", [f"t{i}" for i in range(size)], communities, rng.random((size, size)) < density)


@given(networks())
def test_measures_match_networkx(network):
    graph = network.graph()
    assert network.outdegree.tolist() == [degree for _, degree in graph.out_degree]
    assert network.indegree.tolist() == [degree for _, degree in graph.in_degree]
    if graph.edges:
        assert network.reciprocity == pytest.approx(nx.reciprocity(graph))
    for direction, walked in [("forward", graph), ("backward", graph.reverse()), ("overall", graph.to_undirected())]:
        np.testing.assert_array_equal(network.distances(direction), nx.floyd_warshall_numpy(walked))
    around = [set(nx.all_neighbors(graph, trait)) for trait in graph]
    dice = [[2 * len(a & b) / (len(a) + len(b)) if a or b else 0 for b in around] for a in around]
    np.testing.assert_allclose(network.similarity, dice, rtol=1e-15)


@given(networks())
def test_a_network_survives_pickling_and_its_tables(network):
    for copy in (pickle.loads(pickle.dumps(network)), Network.from_tables("drawn", *network.tables())):
        assert (copy.traits, copy.communities) == (network.traits, network.communities)
        np.testing.assert_array_equal(copy.adjacency, network.adjacency)


def test_digest_follows_what_a_fit_depends_on():
    network = get_network("stand-in")
    edges, traits = network.tables()
    restyled = traits[::-1].assign(trait=traits.trait.str.upper(), community="x" + traits.community)
    assert Network.from_tables("other", edges, restyled).digest == network.digest
    assert Network.from_tables("other", edges[1:], traits).digest != network.digest
    assert Network.from_tables("other", edges, traits.replace("C5", "C4")).digest != network.digest


def test_words_are_found_in_any_case_or_the_nearest_is_offered():
    network = get_network("stand-in")
    assert network.index(["CAPABLE", " accurate", "Capable"]).tolist() == [1, 0, 1]
    with pytest.raises(InputError, match=r"'Frendly'.*'Friendly'"):
        network.index(["Frendly"])


@pytest.mark.parametrize(
    ("traits", "message"), [([], "no traits"), (["Kind", "kind"], "2 times"), (range(2001), "limit is 2,000")]
)
def test_unusable_networks_are_refused(traits, message):
    with pytest.raises(InputError, match=message):
        Network("bad", traits, traits, np.zeros((len(traits), len(traits))))


def test_the_stand_in_has_the_published_words_and_says_what_it_is(reference):
    network = get_network("stand-in")
    pd.testing.assert_frame_equal(network.tables()[1], pd.read_csv(reference / "published-traits.csv"))
    assert network.adjacency.sum() == pytest.approx(3140, rel=0.03)
    assert network.reciprocity == pytest.approx(0.35, abs=0.01)
    assert "model-labelled" in network.label


def test_a_users_trials_never_default_to_the_stand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCIOMETER_DATA", str(tmp_path))
    assert get_network().name == get_network("stand-in", for_user_data=True).name == "stand-in"
    for spec, for_user_data in [(None, True), ("published", False)]:
        with pytest.raises(InputError, match="data fetch elder-network"):
            get_network(spec, for_user_data=for_user_data)


@pytest.mark.parametrize(
    ("rating", "positive", "negative"),
    [
        (1, "34567", "1"),
        (2, "4567", "12"),
        (3, "567", "123"),
        (4, "567", "123"),
        (np.nan, "567", "123"),
        (5, "567", "123"),
        (6, "67", "1234"),
        (7, "7", "12345"),
    ],
)
def test_feedback_is_drawn_evenly_from_its_range(rating, positive, negative):
    for sign, values in [(True, positive), (False, negative)]:
        drawn = Counter(feedback_for(rating, sign, draw) for draw in (np.arange(60) + 0.5) / 60)
        assert drawn == {int(value): 60 / len(values) for value in values}


def test_the_task_shows_each_trait_in_turn_with_its_communitys_chance():
    network = get_network("stand-in")
    traits, positive, _ = deal(network, np.random.default_rng(0), 148 * 60)
    assert (np.sort(traits.reshape(60, 148)) == np.arange(148)).all()
    shares = pd.Series(positive).groupby(network.community_index[traits]).mean()
    np.testing.assert_allclose(sorted(shares), [0.1, 0.3, 0.5, 0.7, 0.9], atol=0.04)


@given(networks())
def test_no_trait_hides_another_and_each_lies_in_its_communitys_disc(network):
    drawn, community = layout(network), network.community_index
    assert (pdist(drawn.points) > 0.9).all()
    assert (np.linalg.norm(drawn.points - drawn.centres[community], axis=1) < drawn.radii[community]).all()
    assert (pdist(drawn.centres) > pdist(drawn.radii[:, None], lambda a, b: a[0] + b[0])).all()
    np.testing.assert_array_equal(layout(pickle.loads(pickle.dumps(network))).points, drawn.points)


@given(networks(), st.sampled_from(DIRECTIONS))
def test_paths_are_shortest_and_use_real_edges(network, direction):
    distance = network.distances(direction)
    before = paths(network, direction, np.arange(len(network.traits)))
    np.testing.assert_array_equal(before >= 0, np.isfinite(distance) & (distance > 0))
    source, end = np.nonzero(before >= 0)
    assert network.steps(direction)[before[source, end], end].all()
    np.testing.assert_array_equal(distance[source, before[source, end]], distance[source, end] - 1)
