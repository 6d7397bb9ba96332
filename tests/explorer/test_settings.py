import json
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sociometer.explorer import SelfEsteem
from sociometer.models import SCENARIOS, InputError, all_models


def query(page):
    return dict(parse_qsl(urlsplit(page.settings.link()).query))


@given(
    model=st.sampled_from(all_models("approval")),
    scenario=st.sampled_from([*SCENARIOS, "by-hand", "5:0.9,0.1;7:0.2"]),
    length=st.none() | st.integers(1, 10_000),
    seed=st.integers(0, 10**6),
    dealt=st.sampled_from(["", "1:2a,2:1d"]),
)
def test_settings_come_back_exactly_from_a_link_and_from_a_file(model, scenario, length, seed, dealt):
    instance = model.sample(np.random.default_rng(seed))
    page = SelfEsteem(model=instance, scenario=scenario, length=length, seed=seed, dealt=dealt)
    linked, loaded = SelfEsteem(), SelfEsteem(length=30, dealt="3:1a", scenario=scenario, seed=seed)
    assert linked.settings.apply(query(page)) == loaded.settings.loads(page.settings.dumps()) == ""
    assert linked.settings.values() == loaded.settings.values() == page.settings.values()
    assert loaded.model.values() == instance.values() and loaded.dealt == dealt


@pytest.mark.parametrize(
    "bad",
    [
        {"zeta": "7"},
        {"zeta": "nan"},
        {"zeta": "high"},
        {"zeta": None},
        {"model": "mixture"},
        {"model": ["belief"]},
        {"scenario": "1:2"},
        {"scenario": "99999:0.5"},
        {"length": "0"},
        {"length": "1e9"},
        {"dealt": "<b>"},
        {"p_min": "0.9"},
    ],
    ids=str,
)
def test_one_bad_value_is_named_and_the_rest_are_kept(bad):
    page = SelfEsteem()
    expected = page.settings.values() | {"seed": 4, "w": 33.0}
    notice = page.settings.apply(bad | {"seed": "4", "w": "33"})
    assert notice.endswith(f": {next(iter(bad))}.")
    assert page.settings.values() == expected


def test_only_named_settings_can_be_set():
    page = SelfEsteem()
    assert page.settings.apply({"own_trials": "true", "name": "x", "theme": "dark"}) == ""
    assert not page.own_trials and page.name != "x"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("participant,rating", "not a settings file"),
        ("[1]", "not a settings file"),
        (" " * 200_000, "too large"),
        (json.dumps({"sociometer": 2, "page": "self_esteem", "settings": {"seed": 3}}), "another version"),
        (json.dumps({"sociometer": 1, "page": "trait_network", "settings": {"seed": 3}}), "another page"),
    ],
    ids=["csv", "list", "large", "version", "page"],
)
def test_a_wrong_file_is_refused_and_changes_nothing(text, cause):
    page = SelfEsteem()
    with pytest.raises(InputError, match=cause):
        page.settings.loads(text)
    assert page.seed == 0


def test_a_participants_name_and_parameters_stay_out(reference):
    folder = reference / "approval"
    page = SelfEsteem(folder / "trials.csv", folder / "parameters.csv", participant="belief_2")
    assert page.model.w == 21.396
    for step in (lambda: None, lambda: setattr(page, "scenario", "rejection"), page.leave):
        step()
        for text in (page.settings.link(), page.settings.dumps()):
            assert "belief_2" not in text and "21.396" not in text
