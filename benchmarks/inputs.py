"""Studies and networks, drawn afresh in each run."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from sociometer.models import Network, fit, simulate

#: People in a small study, a usual one, and one ten times larger.
PEOPLE = {"approval": (5, 40, 400), "traits": (5, 46, 460)}
MODELS = {"approval": ["belief", "associative"], "traits": ["mixture"]}

rng = np.random.default_rng()


@cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="sociometer-benchmark-")


def new_folder():
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def seed():
    return int(rng.integers(2**31))


def trials(family, people):
    drawn = {"participants": people, "vary": True, "seed": seed()}
    if family == "approval":
        return simulate("belief", **drawn).round(2)
    table = simulate("mixture", **drawn, noise=1, resistance=0.5, network="stand-in")
    onset = (table["trial"] - 1) % 37 * 12 + rng.uniform(0, 2, len(table))
    return table.assign(run=(table["trial"] - 1) // 37 + 1, rating_onset=onset, feedback_onset=onset + 6)


@cache
def study(family, people):
    """A folder with trials.csv, fits.csv and people.csv."""
    folder, table = new_folder(), trials(family, people)
    table.to_csv(folder / "trials.csv", index=False)
    fits = fit(table, MODELS[family], network="stand-in" if family == "traits" else None)
    fits.to_csv(folder / "fits.csv", index=False)
    scores = {"participant": table["participant"].unique(), "score": rng.normal(size=people).round(2)}
    pd.DataFrame(scores).to_csv(folder / "people.csv", index=False)
    return folder


def network(traits):
    """A random network with six communities and about 20 edges a trait, as published."""
    communities = rng.integers(6, size=traits)
    chance = np.where(communities[:, None] == communities, 60, 12) / max(traits, 100)
    return Network("random", [f"trait{n}" for n in range(traits)], communities, rng.random((traits, traits)) < chance)


@cache
def network_files(traits):
    """A folder with edges.csv and traits.csv in its folder `network`."""
    (folder := new_folder() / "network").mkdir()
    for name, table in zip(("edges", "traits"), network(traits).tables(), strict=True):
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder.parent
