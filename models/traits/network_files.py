"""Read a network from our folder format, an edge list, a labelled matrix, nominations, GraphML or networkx."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd

from sociometer.models.data import formats, sources
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError
from sociometer.models.traits import nominations
from sociometer.models.traits.communities import walktrap
from sociometer.models.traits.network import PUBLISHED, STAND_IN, Network, check_size
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.nominations import THRESHOLD, Nominations, number_words

_LAYOUTS = {"nominations": nominations.COLUMNS, "edges": ("source", "target"), "traits": ("trait",)}
_KNOWN = {key(name) for names in _LAYOUTS.values() for name in (*names, "community")}


@dataclass(frozen=True)
class Links:
    """What a source says about a network. It may not give communities."""

    name: str
    traits: tuple[str, ...]
    adjacency: np.ndarray
    communities: tuple[str, ...] | None = None
    nominations: Nominations | None = None

    def network(self) -> Network:
        """The network, with walktrap's communities if the source gave none."""
        network = Network(self.name, self.traits, self.communities or ("",) * len(self.traits), self.adjacency)
        if self.communities is None:
            network = replace(network, communities=walktrap(network.adjacency))
        # A file's name must neither claim to be the published network nor hide that it is the model-labelled one.
        if network.digest == get_network(STAND_IN).digest:
            return replace(network, name=STAND_IN)
        return replace(network, name=f"{self.name} (file)") if self.name in (PUBLISHED, STAND_IN) else network


def read_network(source: Any, *, threshold: float = THRESHOLD) -> Network:
    """The network in a folder, file, upload, DataFrame or networkx graph. `threshold` applies to nominations."""
    return read_links(source, threshold).network()


def read_links(source: Any, threshold: float = THRESHOLD) -> Links:
    """Read one file of dependencies, and optionally a table of `trait, community` with it."""
    if hasattr(source, "is_directed"):
        return _from_graph(source, source.name or "graph")
    folder = _folder(source)
    found: list[Links] = []
    lists: list[Table] = []
    for item in _contents([folder / "edges.csv", folder / "traits.csv"] if folder else source):
        if isinstance(item, Links):
            found.append(item)
        elif _layout(item) == "traits":
            lists.append(item)
        else:
            found.append(_from_table(item, threshold))
    if len(found) != 1 or len(lists) > 1:
        raise InputError(
            "Give one file of dependencies (source and target, a labelled matrix, nominations or GraphML), "
            "and at most one table of trait and community with it."
        )
    links = _with_traits(found[0], lists[0]) if lists else found[0]
    return replace(links, name=folder.resolve().name) if folder else links


def _folder(source: Any) -> Path | None:
    """The folder that a path stands for. Its edges.csv alone would lose the communities and the isolated traits."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    if path.name == "edges.csv" and path.with_name("traits.csv").is_file():
        return path.parent
    if path.is_dir() and not ((path / "edges.csv").is_file() and (path / "traits.csv").is_file()):
        raise InputError(f"A network's folder holds edges.csv and traits.csv, and {path} does not. Name a file in it.")
    return path if path.is_dir() else None


def _contents(source: Any) -> Iterator[Table | Links]:
    for item in sources.files(source):
        if isinstance(item, pd.DataFrame):
            labelled = item.index.name is None and set(item.index) == set(item.columns)
            yield Table.from_frame(item.rename_axis("trait") if labelled else item, stem="table")
        elif b"<graphml" in item.data[:4096]:
            yield _from_graphml(item)
        else:
            yield from formats.tables((item.name, item.data), _KNOWN)


def _header(table: Table, name: str) -> str | None:
    return next((header for header in table.columns if key(header) == key(name)), None)


def _column(table: Table, name: str, required: bool = True) -> pd.Series:
    header = _header(table, name) or name
    table.refuse(required & ~table.texts(header).spread(bool), header, "is empty. Fill it in, or remove the row.")
    filled = table.texts(header).spread(bool) if required else table.filled(header)
    return pd.Series(table.texts(header).array()).where(filled)


def _layout(table: Table) -> str | None:
    first, *others = table.columns
    if others and {other.casefold() for other in others} & {word.casefold() for word in table.texts(first).values}:
        return "matrix"
    return next((kind for kind, names in _LAYOUTS.items() if all(_header(table, name) for name in names)), None)


def _from_table(table: Table, threshold: float) -> Links:
    layout = _layout(table)
    if layout == "matrix":
        return _from_matrix(table)
    if layout == "nominations":
        columns = {name: _column(table, name, required=name != "depends_on") for name in nominations.COLUMNS}
        named = Nominations.from_table(pd.DataFrame(columns))
        return Links(table.stem, named.traits, named.adjacency(threshold), nominations=named)
    if layout != "edges":
        raise InputError(
            f"{table.name} is not a network. It needs the columns source and target; or rater, trait and depends_on; "
            "or the traits' names both in its header and in its first column."
        )
    if weight := _header(table, "weight"):
        table.refuse(table.numbers(weight) != 1, weight, "is not 1, and edges have no weights. Keep the real ones.")
    traits, (source, target) = number_words(_column(table, "source"), _column(table, "target"))
    adjacency = np.zeros((len(traits), len(traits)), dtype=bool)
    adjacency[source, target] = True
    return Links(table.stem, traits, adjacency)


def _from_matrix(table: Table) -> Links:
    """A 1 means that the column depends on the row. The columns may be in another order than the rows."""
    first, *headers = table.columns
    check_size(max(len(table), len(headers)))
    traits = tuple(_column(table, first))
    rows, columns = (pd.Index([word.casefold() for word in words]) for words in (traits, headers))
    if rows.has_duplicates or len(rows) != len(columns) or set(rows) != set(columns):
        odd = [*rows[rows.duplicated()], *rows.symmetric_difference(columns), *columns[columns.duplicated()]][0]
        raise InputError(f"{table.name} must name each trait once as a row and once as a column, unlike {odd[:80]!r}.")
    adjacency = np.zeros((len(traits), len(traits)), dtype=bool)
    for header, column in zip(headers, rows.get_indexer(columns), strict=True):
        cells = np.nan_to_num(table.numbers(header))
        table.refuse((cells != 0) & (cells != 1), header, "is neither 0 nor 1. Edges have no weights here.")
        adjacency[:, column] = cells == 1
    return Links(table.stem, traits, adjacency)


def _with_traits(links: Links, table: Table) -> Links:
    """The table decides the traits' order, and may add isolated ones."""
    traits = tuple(_column(table, "trait"))
    check_size(len(traits))
    adjacency = np.zeros((len(traits), len(traits)), dtype=bool)
    try:
        index = Network("", traits, traits, adjacency).index(links.traits)
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None
    adjacency[np.ix_(index, index)] = links.adjacency
    header = _header(table, "community")
    communities = tuple(_column(table, "community")) if header and table.filled(header).any() else None
    return replace(links, traits=traits, adjacency=adjacency, communities=communities)


def _from_graphml(file: sources.File) -> Links:
    import networkx as nx

    try:
        graph = nx.read_graphml(io.BytesIO(file.data))
    except (ParseError, nx.NetworkXError, ValueError, KeyError):
        raise InputError(f"{file.name} is not valid GraphML, or is cut short. Export it again.") from None
    return _from_graph(graph, file.stem)


def _from_graph(graph: Any, name: str) -> Links:
    import networkx as nx

    check_size(len(graph))
    if not graph.is_directed():
        raise InputError("The graph is undirected, and a dependency has a direction. Give mutual ones as two edges.")
    if any(weight != 1 for *_, weight in graph.edges(data="weight", default=1)):
        raise InputError("The graph's edges have weights, which are not used. Keep the real edges, without weights.")

    def attribute(field: str) -> tuple[str, ...] | None:
        values = [value for _, value in graph.nodes(data=field)]
        return None if None in values else tuple(map(str, values))

    if attribute("community") is None and nx.get_node_attributes(graph, "community"):
        raise InputError("Only some of the graph's nodes have a community. Give one to all of them, or to none.")
    # igraph and Gephi number the nodes, and keep the words in an attribute.
    traits = attribute("name") or attribute("label") or tuple(map(str, graph))
    return Links(name, traits, nx.to_numpy_array(graph, weight=None) > 0, attribute("community"))
