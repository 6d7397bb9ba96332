"""Communities of densely linked traits, by the walktrap method (Pons and Latapy, 2005)."""

import numpy as np
import pandas as pd

from sociometer.models.extras import require


def walktrap(adjacency: np.ndarray) -> tuple[str, ...]:
    """Each trait's community, named C1, C2, … in the order in which they first come up.

    The graph goes to igraph with its directions, as in the paper, so a mutual dependency counts twice.
    An isolated trait is a community of its own.
    """
    igraph = require("igraph", purpose="Finding a network's communities")
    graph = igraph.Graph(n=len(adjacency), edges=np.argwhere(adjacency).tolist(), directed=True)
    membership = graph.community_walktrap(steps=4).as_clustering().membership
    return tuple(f"C{number + 1}" for number in pd.factorize(np.array(membership))[0])
