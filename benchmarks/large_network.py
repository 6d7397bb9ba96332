"""The Trait network page on a random network of 1,000 traits, for `live.py` to time."""

import inputs

from sociometer.explorer.shell import shell
from sociometer.explorer.workspace import Workspace

shell("trait_network", Workspace(network=inputs.network(1000))).servable()
