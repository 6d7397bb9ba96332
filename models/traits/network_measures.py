"""A network's measures as tables."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from sociometer.models.data.writing import Tables, write_tables
from sociometer.models.errors import InputError
from sociometer.models.traits import communities
from sociometer.models.traits.network import PUBLISHED, STAND_IN, Network
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.network_files import read_links
from sociometer.models.traits.nominations import DEGREES, THRESHOLD, degree_stability


def network(
    source: Any = None,
    output: str | os.PathLike[str] | None = None,
    *,
    threshold: float = THRESHOLD,
    walktrap: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
) -> Tables:
    """Read or build a network, and return its "summary", "traits", "edges", "similarity" and "distances".

    `walktrap` replaces the source's communities by detected ones. For nominations, `bootstrap` resamples the raters
    that many times, and adds "stability" and each degree's range. With `output`, the tables are written to that
    folder, which can then be given as a network.
    """
    known = (
        source is None or isinstance(source, Network) or (isinstance(source, str) and source in (PUBLISHED, STAND_IN))
    )
    links = None if known else read_links(source, threshold)
    graph = links.network() if links else get_network(source)
    nominations = links.nominations if links else None
    if nominations is None and (bootstrap or threshold != THRESHOLD):
        raise InputError("The threshold and the bootstrap apply to nominations: a table of rater, trait, depends_on.")
    if walktrap:
        graph = replace(graph, communities=communities.walktrap(graph.adjacency))

    edges, traits = graph.tables()
    tables = {
        "summary": summary(graph),
        "traits": traits.assign(outdegree=graph.outdegree, indegree=graph.indegree),
        "edges": edges,
        "similarity": _square(graph, graph.similarity),
        "distances": _square(graph, graph.distances("forward")).replace(np.inf, np.nan),
    }
    if nominations and bootstrap:
        ranges, tables["stability"] = degree_stability(nominations, threshold, bootstrap, seed)
        ranges = ranges.drop(columns="trait").set_axis(graph.index(ranges["trait"]))
        tables["traits"] = tables["traits"].join(ranges)
    if output is not None:
        write_tables(tables, output, [] if known else [Path(source) if isinstance(source, str) else source])
    return tables


def summary(graph: Network) -> pd.DataFrame:
    """One `measure` and its `value` in each row."""
    source, target = np.nonzero(graph.adjacency)
    within = graph.community_index[source] == graph.community_index[target]
    steps = graph.distances("forward")
    measures = {
        "network": graph.label,
        "traits": len(graph.traits),
        "edges": len(source),
        "reciprocity": round(graph.reciprocity, 4),
        "communities": len(graph.community_names),
        "edges_within_communities": round(within.mean(), 4) if len(within) else np.nan,
        "components": connected_components(graph.adjacency, directed=False)[0],
        "isolated_traits": np.count_nonzero(graph.outdegree + graph.indegree == 0),
        "longest_path": int(steps[np.isfinite(steps)].max()),
    }
    for name in DEGREES:
        degree = getattr(graph, name)
        measures |= {f"{name}_min": degree.min(), f"{name}_max": degree.max(), f"{name}_sd": round(degree.std(), 2)}
    return pd.DataFrame({"measure": list(measures), "value": pd.Series(list(measures.values()), dtype=object)})


def _square(graph: Network, matrix: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(matrix, pd.Index(graph.traits, name="trait"), list(graph.traits))
    return table.reset_index(allow_duplicates=True)
