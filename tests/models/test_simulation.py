import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from sociometer.models import (
    SCENARIOS,
    InputError,
    Phase,
    TraitPerson,
    all_models,
    fit,
    get_model,
    get_network,
    get_scenario,
    people,
    simulate,
    trace,
)


def test_the_published_task_has_exact_counts():
    trials = simulate("belief", seed=4)
    groups = trials.groupby("group")["feedback"]
    assert groups.size().tolist() == [48] * 4
    assert trials["feedback"].isna().sum() == 24
    assert groups.sum().tolist() == [round(42 * share) for share in (0.85, 0.7, 0.3, 0.15)]
    assert set(np.diff(trials.dropna(subset="rating")["trial"])) == {2, 3}


@pytest.mark.parametrize(
    ("key", "thirds"),
    [("acceptance", (0.88,) * 3), ("rejection", (0.12,) * 3), ("warming", (0.18, 0.5, 0.82))],
)
def test_scenarios_approve_as_they_say(key, thirds):
    feedback = SCENARIOS[key].deal(np.random.default_rng(0)).trials["feedback"]
    assert feedback.reshape(3, -1).mean(axis=1) == pytest.approx(thirds, abs=0.1)


def test_own_phases_keep_their_lengths_and_rates():
    trials = simulate(scenario="10:1,0;6:0")
    assert trials[:10].groupby("group")["feedback"].mean().tolist() == [1, 0]
    assert trials["feedback"][10:].tolist() == [0] * 6
    assert get_scenario("10:1,0;6:0") == get_scenario([Phase(10, (1, 0)), Phase(6, (0,))])


@given(st.sampled_from(list(SCENARIOS)), st.integers(1, 400), st.integers(0, 99))
def test_any_scenario_stretches_to_any_length(key, length, seed):
    assert len(SCENARIOS[key].deal(np.random.default_rng(seed), length).trials) == length


@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_a_seed_repeats_and_people_differ(model):
    options = {"network": "stand-in"} if model.family == "traits" else {}
    three = simulate(model, participants=3, trials=40, seed=2, vary=True, **options)
    pd.testing.assert_frame_equal(three[:40], simulate(model, trials=40, seed=2, vary=True, **options))
    first, second, _ = people(three, **options)
    assert first.digest() != second.digest()


@pytest.mark.parametrize("model", all_models("approval"), ids=lambda model: model.key)
def test_simulated_responses_follow_the_model(model):
    (person,) = people(simulate(model, trials=5000))
    run, rating = model().run(person), person.trials["rating"]
    low, high = model().band(run, 0.8)
    assert np.mean(((low < rating) & (rating < high))[~np.isnan(rating)]) == pytest.approx(0.8, abs=0.03)
    for side in (run["p_approve"] < 0.5, run["p_approve"] > 0.5):
        assert person.trials["prediction"][side].mean() == pytest.approx(run["p_approve"][side].mean(), abs=0.03)


@pytest.mark.parametrize("model", all_models("traits"), ids=lambda model: model.key)
def test_a_simulated_trait_rating_is_the_rounded_expectation(model):
    trials = simulate(model, trials=200, network="stand-in")
    fits = pd.DataFrame([{"participant": "sim001", "model": model.key, **model().values()}])
    assert np.abs(trace(trials, fits, network="stand-in")["expectation"] - trials["rating"]).max() <= 0.5 + 1e-9


@pytest.mark.parametrize("given", [{"p_min": 0.8}, {"p_max": 0.2}])
def test_drawn_parameters_make_room_for_a_given_one(given):
    for seed in range(10):
        values = get_model("belief").sample(np.random.default_rng(seed), **given).values()
        assert values["p_min"] <= values["p_max"]
        assert given.items() <= values.items()


@given(st.sampled_from(all_models("approval")), st.data())
def test_any_parameters_in_bounds_give_ratings_on_the_scale(model, data):
    values = {name: data.draw(st.floats(*p.bounds)) for name, p in model.parameters().items()}
    values["p_min"] = min(values["p_min"], values["p_max"])
    assert simulate(model, values, trials=60)["rating"].dropna().between(0, 1).sum() >= 20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate("belief", {"zeta": 2}), "zeta must be a number from 0 to 0.999"),
        (lambda: simulate("belief", {"zeta": float("nan")}), "zeta must be"),
        (lambda: simulate("belief", {"eta": 0.1}), "no parameter eta"),
        (lambda: simulate("belief", {"p_min": 0.9, "p_max": 0.5}), "must not exceed p_max"),
        (lambda: simulate("beleif"), "no model beleif"),
        (lambda: simulate(scenario="sunny"), "no scenario sunny"),
        (lambda: simulate(scenario="10:1.5"), "rates from 0 to 1"),
        (lambda: simulate(trials=10_001), "10,000"),
        (lambda: simulate(participants=10**6), "5,000,000"),
        (lambda: simulate(seed=-1), "seed"),
        (lambda: get_model("mixture")().run(people(simulate())[0]), "is for traits data"),
    ],
)
def test_mistakes_get_a_sentence(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("model", all_models("traits"), ids=lambda model: model.key)
@pytest.mark.parametrize("trials", [0, 1, 200])
def test_final_expectations_are_the_last_of_all(model, trials):
    (person,) = people(simulate(model, trials=200, network="stand-in", noise=1), network="stand-in")
    person = person.head(trials)
    np.testing.assert_array_equal(model().final_expectations(person), model().expectations(person)["expectation"][-1])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 147), st.floats(1, 7) | st.sampled_from([2.0, 6.0, np.nan])), min_size=1))
def test_retrieval_equals_its_definition_for_any_feedback(trials):
    network, (traits, feedback) = get_network("stand-in"), map(np.array, zip(*trials, strict=True))
    found = {name: values[-1] for name, values in TraitPerson.of(network, traits, feedback).retrieved_for_all.items()}
    heard = ~np.isnan(feedback)
    weights = pd.DataFrame(network.similarity[traits[heard]]).groupby(feedback[heard]).sum()
    known = weights.sum().to_numpy() > 0
    assert found["familiarity"] == pytest.approx(weights.sum().to_numpy())
    shares = (weights / weights.sum()).to_numpy()[:, known]
    assert found["simse"][known] == pytest.approx(weights.index.to_numpy() @ shares)
    assert found["uncertainty"][known] == pytest.approx(special.entr(shares).sum(axis=0) / np.log(2), abs=1e-9)
    assert np.isnan(found["uncertainty"][~known]).all()


def test_fits_of_other_trials_are_traced_only_on_request():
    first, second = (simulate(trials=24, seed=seed) for seed in (1, 2))
    fits = fit(first)
    with pytest.raises(InputError, match="sim001 was fitted to other trials"):
        trace(second, fits)
    pd.testing.assert_frame_equal(trace(second, fits, other_trials=True), trace(second, fits.drop(columns="data")))
