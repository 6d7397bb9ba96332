"""The Trait network page on a random network of 1,000 traits, for `live_trait_network.py` to time."""

import numpy as np

from sociometer.explorer.shell import shell
from sociometer.explorer.workspace import Workspace
from sociometer.models.traits.network import Network

TRAITS = 1000
rng = np.random.default_rng(0)
communities = rng.integers(6, size=TRAITS)
chance = np.where(communities[:, None] == communities, 0.06, 0.012)  # about 20 edges a trait, as published
network = Network("random", range(TRAITS), communities, rng.random((TRAITS, TRAITS)) < chance)
shell("trait_network", Workspace(network=network)).servable()
