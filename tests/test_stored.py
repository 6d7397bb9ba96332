"""What earlier releases wrote still opens, whole. Each folder of tests/stored was written by the release it names."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from sociometer.explorer.pages import page_class
from sociometer.explorer.workspace import Workspace
from sociometer.models import trace

pytestmark = pytest.mark.parametrize(
    "release", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name
)


def test_fits_give_their_own_scores_again(release):
    def traced(family):
        fits = release / f"{family}-fits.csv"
        return trace(release / f"{family}-trials.csv", fits).set_index("participant"), pd.read_csv(fits)

    table, fits = traced("approval")
    terms = table[["log_p_prediction", "log_p_rating"]].sum(axis="columns")
    assert terms.groupby("participant").sum().tolist() == pytest.approx(fits["log_likelihood"].tolist())
    table, fits = traced("traits")
    squares = (table["rating"] - table["expectation"]) ** 2
    assert squares.groupby("participant").sum().tolist() == pytest.approx(fits["rss"].tolist())


def test_settings_and_links_give_every_value_back(release):
    for link in (release / "links.txt").read_text(encoding="utf-8").split():
        key, _, query = link.partition("?")
        text = (release / f"{key}-settings.json").read_text(encoding="utf-8")
        loaded, linked = page_class(key)(), page_class(key)(workspace=Workspace(query=dict(parse_qsl(query))))
        assert loaded.settings.loads(text) == "" and linked.layout is not None
        for page in (loaded, linked):
            assert page.settings.values().items() >= json.loads(text)["settings"].items()
