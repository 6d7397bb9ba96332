"""The directed network of traits, and its measures."""

from __future__ import annotations

import difflib
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from sociometer.models.data import limits
from sociometer.models.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

DIRECTIONS = ("forward", "backward", "overall")
PUBLISHED = "published"
STAND_IN = "stand-in"
BUILT_IN = {PUBLISHED: "Published network (Elder et al., 2023)", STAND_IN: "Stand-in network (model-labelled)"}


def _folded(word: object) -> str:
    return str(word).strip().casefold()


def _frozen(array: np.ndarray) -> np.ndarray:
    """Networks are shared between threads and visitors, so nobody may write into their arrays."""
    array.flags.writeable = False
    return array


def check_size(traits: int) -> None:
    """Refuse a number of traits past the limit. Call it before building anything square."""
    if traits > limits.TRAITS:
        raise InputError(f"The network has {traits:,} traits, and the limit is {limits.TRAITS:,}.")
    if traits == 0:
        raise InputError("The network has no traits.")


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Traits, their communities, and `adjacency[i, j]`, which is true when trait j depends on trait i.

    That a trait depends on itself says nothing, so such edges are left out.
    """

    name: str
    traits: tuple[str, ...]
    communities: tuple[str, ...]
    adjacency: np.ndarray

    def __post_init__(self) -> None:
        size = len(self.traits)
        check_size(size)
        adjacency = np.array(self.adjacency, dtype=bool, order="C")
        if adjacency.shape != (size, size) or len(self.communities) != size:
            raise InputError(f"A network of {size} traits needs a {size} × {size} matrix and a community for each.")
        np.fill_diagonal(adjacency, False)
        object.__setattr__(self, "adjacency", _frozen(adjacency))
        object.__setattr__(self, "traits", tuple(map(str, self.traits)))
        object.__setattr__(self, "communities", tuple(map(str, self.communities)))
        word, count = Counter(map(_folded, self.traits)).most_common(1)[0]
        if count > 1:
            raise InputError(f"The network lists the trait {word!r} {count} times; list each trait once.")

    @classmethod
    def from_tables(cls, name: str, edges: pd.DataFrame, traits: pd.DataFrame) -> Network:
        """Build a network from the tables of the folder format: `source, target` and `trait, community`."""
        check_size(len(traits))
        adjacency = np.zeros((len(traits), len(traits)), dtype=bool)
        bare = cls(name, tuple(traits["trait"]), tuple(traits["community"]), adjacency)
        adjacency[bare.index(edges["source"]), bare.index(edges["target"])] = True
        return cls(name, bare.traits, bare.communities, adjacency)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edges and the traits, as the folder format holds them."""
        words = np.array(self.traits, dtype=object)
        source, target = np.nonzero(self.adjacency)
        edges = pd.DataFrame({"source": words[source], "target": words[target]})
        return edges, pd.DataFrame({"trait": self.traits, "community": self.communities})

    def graph(self) -> nx.DiGraph:
        """A new networkx graph, whose nodes carry their `community`."""
        import networkx as nx

        graph = nx.DiGraph(name=self.name)
        graph.add_nodes_from((t, {"community": c}) for t, c in zip(self.traits, self.communities, strict=True))
        graph.add_edges_from(self.tables()[0].itertuples(index=False, name=None))
        return graph

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers get one bit an edge, and none of the cached matrices.
        return _unpack, (self.name, self.traits, self.communities, np.packbits(self.adjacency))

    def __repr__(self) -> str:
        counts = f"{len(self.traits):,} traits, {self.outdegree.sum():,} edges"
        return f"<{self.label}: {counts}, {len(self.community_names)} communities>"

    @property
    def built_in(self) -> bool:
        """Whether this is the published network or the stand-in, which `get_network` finds by name."""
        return self.name in BUILT_IN

    @property
    def label(self) -> str:
        """What to call the network wherever it shows."""
        return BUILT_IN.get(self.name, f"Network “{self.name}”")

    @cached_property
    def digest(self) -> str:
        """Identifies what a fit depends on: not the traits' order or case, nor the communities' names."""
        words = [_folded(trait) for trait in self.traits]
        order = sorted(range(len(words)), key=words.__getitem__)
        partition = pd.factorize(self.community_index[order])[0]
        header = json.dumps([sorted(words), partition.tolist()]).encode()
        return hashlib.sha256(header + np.packbits(self.adjacency[np.ix_(order, order)]).tobytes()).hexdigest()[:12]

    @cached_property
    def community_names(self) -> tuple[str, ...]:
        """Each community once, shorter names first so that C2 comes before C10."""
        return tuple(sorted(set(self.communities), key=lambda name: (len(name), name)))

    @cached_property
    def community_index(self) -> np.ndarray:
        """Each trait's position in `community_names`."""
        return _frozen(pd.Index(self.community_names).get_indexer(pd.Index(self.communities)))

    @cached_property
    def outdegree(self) -> np.ndarray:
        """How many traits depend on each trait."""
        return _frozen(self.adjacency.sum(axis=1))

    @cached_property
    def indegree(self) -> np.ndarray:
        """How many traits each trait depends on."""
        return _frozen(self.adjacency.sum(axis=0))

    @cached_property
    def reciprocity(self) -> float:
        """The share of edges whose reverse is also an edge. NaN without edges."""
        edges = self.outdegree.sum()
        return float((self.adjacency & self.adjacency.T).sum() / edges) if edges else float("nan")

    @cached_property
    def similarity(self) -> np.ndarray:
        """Dice similarity of every pair's neighbours, direction ignored. It is 0 where both have none."""
        neighbours = self.steps("overall").astype(np.float32)  # counts up to 2**24 are exact
        counts = neighbours.sum(axis=1, dtype=float)
        shared = (neighbours @ neighbours).astype(float)
        return _frozen(2 * shared / np.maximum(counts[:, None] + counts, 1))

    def steps(self, direction: str) -> np.ndarray:
        """`[t, j]` is true when an error at t reaches j in one step."""
        if direction not in DIRECTIONS:
            raise InputError(f"Unknown direction {direction!r}; choose from {', '.join(DIRECTIONS)}.")
        if direction == "overall":
            return self.adjacency | self.adjacency.T
        return self.adjacency if direction == "forward" else self.adjacency.T

    def distances(self, direction: str) -> np.ndarray:
        """`[t, j]` is the fewest steps that an error at t takes to reach j, or infinity.

        `forward` runs to the traits that depend on t, `backward` to those that t depends on, and `overall` both ways.
        """
        if direction == "backward":
            return self.distances("forward").T
        if direction not in self._distances:
            from scipy.sparse import csgraph, csr_array

            steps = csr_array(self.steps(direction))
            self._distances[direction] = _frozen(csgraph.shortest_path(steps, method="D", unweighted=True))
        return self._distances[direction]

    @cached_property
    def _distances(self) -> dict[str, np.ndarray]:
        return {}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {_folded(trait): position for position, trait in enumerate(self.traits)}

    def index(self, words: Iterable[object]) -> np.ndarray:
        """The position of each word among the traits, in whatever case it is written."""
        column = words if isinstance(words, pd.Series) else pd.Series(list(words), dtype=object)
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        return np.array([self._position(word) for word in distinct], dtype=np.int64)[codes]

    def _position(self, word: object) -> int:
        folded = _folded(word)
        if folded in self._positions:
            return self._positions[folded]
        (nearest,) = difflib.get_close_matches(folded[:80], self._positions, n=1, cutoff=0)
        raise InputError(
            f"The trait {str(word)[:80]!r} is not in the network; "
            f"the nearest word is {self.traits[self._positions[nearest]]!r}."
        )


def _unpack(name: str, traits: tuple[str, ...], communities: tuple[str, ...], bits: np.ndarray) -> Network:
    size = len(traits)
    return Network(name, traits, communities, np.unpackbits(bits, count=size * size).reshape(size, size))
