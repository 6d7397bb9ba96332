import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sociometer.models import InputError, Network, get_network, network
from sociometer.models.data import fetch
from sociometer.models.traits.communities import walktrap
from sociometer.models.traits.network_files import read_network


@pytest.fixture(scope="module")
def small(reference):
    """It has an isolated trait, a source and a sink."""
    tables = (pd.read_csv(reference / "traits" / name) for name in ("edges.csv", "traits.csv"))
    return Network.from_tables("small", *tables)


def upload(text, name="mine.csv"):
    return name, text.encode()


def partition(labels):
    return pd.factorize(np.asarray(labels))[0].tolist()


def test_a_folder_its_edge_file_and_two_uploads_give_the_same_network(small, reference):
    folder = reference / "traits"
    uploads = [(name, (folder / name).read_bytes()) for name in ("traits.csv", "edges.csv")]
    for source in (folder, str(folder / "edges.csv"), uploads, dict(uploads), list(small.tables())):
        assert read_network(source).digest == small.digest


def test_graphs_keep_direction_communities_and_isolated_traits(small, tmp_path):
    nx.write_graphml(small.graph(), tmp_path / "networkx.graphml")
    numbered = igraph.Graph.Adjacency(small.adjacency.tolist())
    numbered.vs["name"], numbered.vs["community"] = list(small.traits), list(small.communities)
    numbered.write_graphml(str(tmp_path / "igraph.xml"))
    for source in (small.graph(), tmp_path / "networkx.graphml", tmp_path / "igraph.xml"):
        assert get_network(source).digest == small.digest


@pytest.mark.parametrize("corner", ["", "trait"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_matrix_is_read_by_its_labels(small, corner, separator):
    matrix = pd.DataFrame(small.adjacency.astype(int), small.traits, small.traits).iloc[:, ::-1]
    for source in (upload(matrix.rename_axis(corner).to_csv(sep=separator)), matrix):
        read = read_network(source)
        assert read.traits == small.traits
        assert np.array_equal(read.adjacency, small.adjacency)


@given(size=st.integers(1, 12), density=st.sampled_from([0, 0.1, 0.6]), seed=st.integers(0, 99))
def test_a_written_network_reads_back(tmp_path_factory, size, density, seed):
    words = ("007", "=1+1", "Zoë", "a, b", 'say "hi"', "NA", *"uvwxyz")[:size]
    adjacency = np.random.default_rng(seed).random((size, size)) < density
    made, folder = Network("made", words, walktrap(adjacency), adjacency), tmp_path_factory.mktemp("network")
    network(made, folder)
    assert read_network(folder).traits == words
    assert read_network(folder).digest == made.digest


def test_separate_components_get_separate_communities():
    read = read_network(upload("Source,Target\na,b\nb,c\nC,a\nx,y\ny,z\nz,x\n"))
    assert partition(np.array(read.communities)[read.index("abcxyz")]) == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (upload("V1,V2\n0,1\n1,0\n"), "is not a network"),
        (upload(",a,b\na,0,0.4\nb,1,0\n"), "row 2.*neither 0 nor 1"),
        (upload(",a,b\na,0,1\nc,1,0\n"), "once as a row and once as a column"),
        (upload("source,target,weight\na,b,0\n"), "no weights"),
        (upload("source,target\na,b\nc,\n"), "row 3.*empty"),
        (upload("source,target\n"), "no traits"),
        (upload("trait,community\na,C1\n"), "one file of dependencies"),
        (upload("rater,trait,depends_on\n,a,b\n"), "row 2.*empty"),
        ([upload("source,target\nwitty,warm\n"), upload("trait\nwarm\nwity\n", "t.csv")], "t.csv.*nearest.*wity"),
        (upload('<?xml version="1.0"?><graphml><graph', "a.graphml"), "not valid GraphML"),
        (upload("source,target\n" + "".join(f"a{i},b{i}\n" for i in range(1001))), "limit is 2,000"),
        (nx.path_graph(3), "undirected"),
        ("no-such-network", "no file or folder"),
    ],
)
def test_what_is_not_a_network_is_refused_with_the_reason(source, message):
    with pytest.raises(InputError, match=message):
        read_network(source)


def test_a_files_name_neither_hides_nor_claims_an_origin(small, tmp_path):
    network("stand-in", tmp_path / "ours")
    network(small, tmp_path / "published")
    assert "model-labelled" in read_network(tmp_path / "ours").label
    assert "Elder" not in read_network(tmp_path / "published").label
    with pytest.raises(InputError, match="one of the inputs"):
        network(tmp_path / "ours", tmp_path / "ours", walktrap=True)


def test_only_detecting_communities_needs_the_extra(monkeypatch, reference):
    monkeypatch.setitem(sys.modules, "igraph", None)
    assert len(read_network(reference / "traits").traits) == 30
    with pytest.raises(InputError, match=r"pip install.*\[analysis\]"):
        read_network(upload("source,target\na,b\n"))


NOMINATIONS = upload(
    "rater,trait,depends_on\n"
    "1,Witty,Smart\n1,Witty,smart\n1,Witty,Fun\n2,witty,Fun\n3,Witty,\n4,Witty,NA\n"  # Smart: 1 in 4, Fun: 2 in 4
    "5,Fun,Smart\n"
)


@pytest.mark.parametrize(
    ("threshold", "edges"),
    [
        (0.25, {("Fun", "Witty"), ("Smart", "Fun")}),
        (0.2, {("Fun", "Witty"), ("Smart", "Fun"), ("Smart", "Witty")}),
        (0.5, {("Smart", "Fun")}),
    ],
)
def test_an_edge_needs_more_than_the_threshold_of_that_traits_raters(threshold, edges):
    assert set(read_network(NOMINATIONS, threshold=threshold).graph().edges) == edges


def nominate(truth, raters, rng, hit=0.6, slip=0.08):
    asked = [(rater, trait) for rater in range(raters) for trait in rng.permutation(len(truth.traits))[:10]]
    rows = [
        (rater, truth.traits[trait], truth.traits[named])
        for rater, trait in asked
        for named in np.flatnonzero(rng.random(len(truth.traits)) < np.where(truth.adjacency[:, trait], hit, slip))
    ]
    return pd.DataFrame(rows, columns=["rater", "trait", "depends_on"])


def test_degrees_steady_with_more_raters(small):
    rng = np.random.default_rng(0)
    few, many = (network(nominate(small, raters, rng), bootstrap=200) for raters in (20, 400))
    stability = [tables["stability"].set_index("threshold").loc[0.25] for tables in (few, many)]
    assert stability[0]["outdegree_r"] < 0.9 < 0.99 < stability[1]["outdegree_r"]
    assert set(many["edges"].itertuples(index=False, name=None)) == set(small.graph().edges)
    assert many["traits"].eval("outdegree_low <= outdegree <= outdegree_high").all()
    assert few["traits"].eval("indegree_high > indegree_low").mean() > 0.8


def test_a_threshold_in_percent_or_without_nominations_is_refused():
    with pytest.raises(InputError, match="a share from 0"):
        network(NOMINATIONS, threshold=25)
    with pytest.raises(InputError, match="apply to nominations"):
        network("stand-in", bootstrap=10)


def test_the_published_network_has_the_published_measures(mirror):
    fetch("elder-network")
    found = network("published")["summary"].set_index("measure")["value"]
    assert found[["traits", "edges", "reciprocity", "communities"]].tolist() == [148, 3140, 0.3516, 5]
    assert found[["outdegree_min", "outdegree_max", "indegree_min", "indegree_max"]].tolist() == [0, 69, 2, 61]
    assert found[["outdegree_sd", "indegree_sd"]].tolist() == pytest.approx([12.6, 10.7], abs=0.05)
    assert found["edges_within_communities"] == pytest.approx(0.49, abs=0.005)


def test_walktrap_finds_the_published_communities_before_and_after_the_authors_correction(mirror, published):
    fetch("elder-network")
    graph, corrected = get_network("published"), pd.read_csv(next(published.rglob("allPosCents.csv")))
    found = network("published", walktrap=True)["traits"]
    assert partition(found["community"]) == partition(corrected["cluster"])
    assert found["community"].nunique() == 4
    assert np.array_equal(found[["outdegree", "indegree"]], corrected[["outDegree", "inDegree"]])
    original = graph.adjacency.copy()
    original[graph.index(["Understanding"])] = False
    assert partition(walktrap(original)) == partition(graph.communities)
