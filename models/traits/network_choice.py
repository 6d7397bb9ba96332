"""Which network to use: the published one, the stand-in, or the user's own."""

from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from sociometer.models.data.datasets import is_fetched, published_network_tables
from sociometer.models.errors import InputError
from sociometer.models.traits.network import BUILT_IN, PUBLISHED, STAND_IN, Network


def get_network(spec: Any = None, *, for_user_data: bool = False) -> Network:
    """The network that `spec` names: "published", "stand-in", a path, a networkx graph or a `Network`.

    The default is the published network once it has been fetched. Until then it is the stand-in, except for a user's
    own trials, whose results on a network that nobody nominated would be wrong. Nothing is downloaded.
    """
    if isinstance(spec, Network):
        return spec
    if spec is not None and not (isinstance(spec, str) and spec in BUILT_IN):
        from sociometer.models.traits.network_files import read_network

        return read_network(spec)
    if spec == STAND_IN:
        return _stand_in()

    if is_fetched("elder-network"):
        return _published()
    if spec is None and not for_user_data:
        return _stand_in()
    raise InputError(
        "The published trait network has not been downloaded: run `sociometer data fetch elder-network`, "
        "or choose your own network or the model-labelled stand-in (--network PATH or --network stand-in)."
    )


@cache
def _stand_in() -> Network:
    folder = files("sociometer.assets") / STAND_IN
    with (folder / "edges.csv").open("rb") as edges, (folder / "traits.csv").open("rb") as traits:
        return Network.from_tables(STAND_IN, pd.read_csv(edges), pd.read_csv(traits))


@cache
def _published() -> Network:
    """Its files are pinned by checksum, so one reading serves the whole process."""
    return Network.from_tables(PUBLISHED, *published_network_tables())
