import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sociometer.models import InputError, all_models, get_model, get_network, people, readouts, simulate
from sociometer.models.accounts.account import Account, account
from sociometer.models.accounts.intervals import Interval
from sociometer.models.accounts.readouts import HORIZON, READOUTS, measure
from sociometer.models.accounts.sentences import account_table, readings, verdict
from sociometer.models.accounts.shifts import findings, overview, shifts
from sociometer.models.accounts.visits import compare_trait_visits, compare_visits
from sociometer.models.accounts.what_if import slowed, softened, what_if
from sociometer.models.accounts.wording import YOU, Units

TRUTH = {"w0": 0.6, "w1": 0.15, "gamma": 0.7, "sigma": 0.03}


def visit(seed=0, trials=None, **changes):
    return people(simulate("associative", TRUTH | changes, seed=seed, trials=trials))[0]


def rating(person, values):
    trials = person.trials.copy()
    rated = ~np.isnan(trials["rating"])
    trials["rating"][rated] = values(rated.sum())
    return replace(person, trials=trials)


def reversed_and_drifting():
    # The drift is something that a model can follow, so this person gets past the comparison with a constant.
    trials = simulate("associative", TRUTH | {"gamma": 0.2}, trials=100)
    return people(trials.assign(rating=(0.9 - trials["rating"] + trials["trial"] / 250).round(2).clip(0, 1)))[0]


@pytest.fixture(scope="module")
def first():
    return account(visit())


def with_draws(found, **columns):
    draws = found.draws.assign(**{name: np.linspace(*ends, len(found.draws)) for name, ends in columns.items()})
    return replace(found, draws=draws)


def test_readouts_equal_the_algebra_of_a_model_that_does_not_learn():
    model = get_model("associative")(w0=0.6, w1=0.1, gamma=0.5, eta=0, p_max=0.8, p_min=0.2, choice_bias=0)
    found = measure(model, visit())
    assert found["level"] == pytest.approx(0.6, abs=0.002)
    assert found["drop"] == pytest.approx(0.1 * 0.8, abs=1e-4)
    assert found["lift"] == pytest.approx(0.1 * 0.8, abs=1e-4)
    assert found["lingering"] == pytest.approx(1)
    assert found["expected_approval"] == pytest.approx(0.5)


@given(st.floats(0.5, 0.95))
def test_lingering_is_the_half_life_of_the_memory(gamma):
    model = get_model("associative")(w1=0.01, gamma=gamma, eta=0)
    assert measure(model, visit(trials=20))["lingering"] == pytest.approx(math.log(0.5) / math.log(gamma), abs=0.07)


@pytest.mark.parametrize("kind", all_models("approval"), ids=lambda kind: kind.key)
def test_every_model_has_readouts_and_can_be_softened_and_slowed(kind):
    model, person = kind(), visit()
    found = measure(model, person)
    assert 0 < found["level"] < 1 and 0 < found["expected_approval"] < 1
    assert found["drop"] > 0 and 0 < found["lingering"] < HORIZON
    assert measure(softened(model, person, 0.5), person)["drop"] == pytest.approx(found["drop"] / 2, rel=0.2)
    assert measure(slowed(model, 0.5), person)["lingering"] > 1.3 * found["lingering"]


def test_the_account_finds_the_truth(first):
    truth = measure(get_model("associative")(**TRUTH), first.person)
    for name, slack in {"level": 0.02, "drop": 0.02, "lift": 0.02, "lingering": 0.5, "expected_approval": 0.08}.items():
        assert first.pinned(name).middle == pytest.approx(truth[name], abs=slack)
    assert "your rating" in readings(first, YOU)["drop"].sentence


def test_readouts_are_on_the_persons_own_scale(first):
    trials = first.person.table()
    table = readouts(trials.assign(rating=10 + 5 * trials["rating"]), scale=(10, 15)).set_index("readout")
    unit = account_table(first).set_index("readout")["estimate"]
    assert table.loc["level", "estimate"] == pytest.approx(10 + 5 * unit["level"], abs=0.02)
    assert table.loc["drop", "estimate"] == pytest.approx(5 * unit["drop"], abs=0.02)
    assert table.loc["lingering", "estimate"] == pytest.approx(unit["lingering"], abs=0.1)
    assert f"about {table.loc['level', 'estimate']:.1f}, very likely between" in table.loc["level", "sentence"]


@pytest.mark.parametrize(
    ("person", "reason"),
    [
        (lambda: rating(visit(), lambda count: 0.5), "no better than a constant"),
        (lambda: rating(visit(), lambda count: np.random.default_rng(0).random(count).round(2)), "no better than a"),
        (lambda: visit(trials=15), "too few"),
        (lambda: people(simulate("associative", TRUTH, scenario="60:1"))[0], "as many disapprovals"),
        (reversed_and_drifting, "lower after approval than after disapproval"),
    ],
)
def test_a_reason_stands_in_place_of_numbers(person, reason):
    found = account(person())
    assert reason in verdict(found)
    assert readings(found) == {}
    assert account_table(found)[["estimate", "low", "high"]].isna().all(axis=None)
    with pytest.raises(InputError, match="nothing to simulate"):
        what_if(found)


def test_a_wide_interval_gives_no_number(first):
    vague = with_draws(first, level=(0.2, 0.8), lingering=(10, 60))
    said = readings(vague)
    assert (said["level"].figure, said["level"].sentence) == ("", "The data do not pin this down.")
    assert said["lingering"].figure == "" and "still there after 12 trials" in said["lingering"].sentence
    assert said["drop"].figure
    assert "first visit does not pin" in compare_visits(vague, first)["sentence"][0]


def test_sentences_follow_the_direction_of_a_reaction(first):
    said = readings(with_draws(first, drop=(-0.11, -0.09), lift=(-0.01, 0.01)))
    assert said["drop"].figure == "+0.10" and "disapproval lifts their rating by about 0.10" in said["drop"].sentence
    assert "hardly moves" in said["lift"].sentence


def test_without_predictions_no_expectation_is_given():
    trials = simulate("associative", TRUTH, scenario="60:0.5").drop(columns=["prediction", "group"])
    table = readouts(trials, "associative").set_index("readout")
    assert np.isnan(table.loc["expected_approval", "estimate"])
    assert table.loc["drop", "sentence"].startswith("One disapproval lowers")


@given(st.floats(-50, 50), st.floats(0, 5), st.integers(0, 3))
def test_written_intervals_are_never_narrower(low, width, decimals):
    written = Units(decimals).ends(Interval(low, low, low + width))
    assert written[0] <= low + 1e-9 and written[1] >= low + width - 1e-9


def test_two_visits_tell_a_change_from_noise(first):
    table = compare_visits(first, account(visit(seed=1, w0=0.45), "associative")).set_index("readout")
    assert table["beyond"].to_dict() == {name: name == "level" for name in READOUTS}
    assert table.loc["level", "low"] < -0.15 < table.loc["level", "high"]
    assert table.loc["level", "sentence"].startswith("Larger than the uncertainty: it fell")
    with pytest.raises(InputError, match="rating scale"):
        compare_visits(first, Account(replace(first.person, scale=(1, 7)), doubt="few"))


def test_what_if_changes_only_what_is_asked(first):
    same, softer, rejected = what_if(first), what_if(first, reactions=0.5), what_if(first, "rejection")
    fitted = first.model.run(first.person)["self_esteem"].clip(0, 1)
    assert np.abs(same.band.curve - fitted).max() < 0.03
    assert softer.band.curve.std() == pytest.approx(same.band.curve.std() / 2, rel=0.1)
    assert (softer.band.low <= softer.band.high).all()
    assert np.nanmean(rejected.person.trials["feedback"]) == pytest.approx(0.12, abs=0.02)
    assert rejected.band.curve[:30].mean() < same.band.curve.mean() - 0.05


@pytest.fixture(scope="module")
def traits():
    network = get_network("stand-in")
    return people(simulate("mixture", {"alpha_pos": 0.4}, network=network), network=network)[0]


def test_traits_that_moved_and_held_are_counted_from_second_ratings(traits):
    again, hub = traits.trials["rating"].copy(), traits.network.outdegree.argmax()
    at = traits.trials["trait"] == hub
    again[at] -= 2
    said = findings(shifts(traits, again))
    assert [said[key].figure for key in ("rose", "fell", "held")] == ["0 traits", "1 trait", "147 traits"]
    assert traits.network.traits[hub] in said["fell"].sentence
    assert f"{traits.network.traits[hub]} ({traits.network.outdegree[hub]}, fell)" in said["central"].sentence


def test_without_second_ratings_changes_are_the_models_or_nobodys(traits):
    assert "the model's estimates" in overview(shifts(traits))
    flat = shifts(rating(traits, lambda count: 4))
    assert list(findings(flat)) == ["central"] and "do not say which traits moved" in overview(flat)


def test_two_trait_visits(traits):
    lower = rating(traits, lambda count: traits.trials["rating"] - np.arange(count) % 2)
    row = compare_trait_visits(shifts(traits), shifts(lower)).iloc[0]
    assert row["change"] == pytest.approx(-0.5) and row["beyond"]
    assert not compare_trait_visits(shifts(traits), shifts(traits))["beyond"].any()
