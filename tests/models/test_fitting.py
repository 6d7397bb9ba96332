import random
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from sociometer.models import InputError, all_models, fit, get_model, people, simulate, trace
from sociometer.models.fitting.optimum import maximise
from sociometer.models.fitting.problem import Problem


@pytest.fixture(scope="module")
def cohort(reference):
    return pd.read_csv(reference / "fitting" / "cohort.csv")


@pytest.mark.parametrize(("ratings", "column"), [("step", "log_likelihood"), ("density", "log_likelihood_density")])
def test_everyone_reaches_the_best_known_optimum(reference, cohort, ratings, column):
    best = pd.read_csv(reference / "fitting" / "cohort-best.csv")
    fits = fit(cohort, ["belief", "associative"], ratings=ratings, groups="1,2,3,4")
    assert fits[["participant", "model"]].to_numpy().tolist() == best[["participant", "model"]].to_numpy().tolist()
    assert (best[column] - fits["log_likelihood"]).max() < 0.05


@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_a_fit_beats_the_truth_and_reads_back(model):
    network = {"network": "stand-in"} if model.family == "traits" else {}
    trials = simulate(model, seed=5, **network)
    fits = fit(trials, model, **network)
    (row,), (person,) = fits.to_dict("records"), people(trials, **network)
    problem = Problem(model, person)
    assert row["log_likelihood"] >= problem.log_likelihood(problem.unit(model().values()))[0]
    traced, k, n = trace(trials, fits), len(model.parameters()), row["n"]
    if model.family == "traits":
        rss = ((traced["rating"] - traced["expectation"]) ** 2).sum()
        assert (row["rss"], n) == (pytest.approx(rss), 148)
        deviance = n * np.log(rss / n)
    else:
        assert n == trials[["prediction", "rating"]].count().sum()
        deviance = -2 * traced[["log_p_prediction", "log_p_rating"]].sum().sum()
    assert (row["k"], row["aic"], row["bic"]) == pytest.approx((k, 2 * k + deviance, k * np.log(n) + deviance))


@pytest.mark.parametrize("key", ["base", "mixture"])
def test_trait_fits_match_a_global_search(key):
    for person in people(
        simulate("forward", participants=3, vary=True, noise=1, network="stand-in"), network="stand-in"
    ):
        problem = Problem(key, person)
        found = optimize.differential_evolution(
            lambda units, problem=problem: -problem.log_likelihood(units.T),
            [(0, 1)] * problem.k,
            **{"vectorized": True, "updating": "deferred", "polish": False, "tol": 1e-6, "rng": 0},
        )
        assert maximise(problem).log_likelihood > -found.fun - 1e-3


def test_no_model_fits_worse_than_one_nested_in_it(cohort):
    approval = fit(cohort[cohort["participant"].isin(["c03", "c07", "c12"])].query("trial <= 60"), "all")
    traits = fit(simulate("base", participants=3, noise=1, network="stand-in"), "all", network="stand-in")
    scores = pd.concat([approval, traits]).set_index(["model", "participant"])["log_likelihood"]
    pairs = [(model.key, nested.key) for model in all_models() for nested in model.nests]
    assert len(pairs) == 9
    for outer, inner in pairs:
        assert (scores[outer] - scores[inner]).min() > -1e-3, (outer, inner)


def test_a_fit_depends_on_the_seed_alone(cohort):
    three = cohort[cohort["participant"].isin(["c01", "c02", "c03"])]
    states = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    together = fit(three, ["associative", "two-rates"], seed=3, jobs=3)
    pd.testing.assert_frame_equal(together, fit(three, ["associative", "two-rates"], seed=3, jobs=1), check_exact=True)
    alone = fit(three.query("participant == 'c03'"), "two-rates", seed=3)
    pd.testing.assert_series_equal(alone.iloc[0], together.iloc[-1][alone.columns], check_names=False, check_exact=True)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_notes_say_what_is_wrong_and_one_failure_does_not_stop_the_rest():
    good = simulate("associative", {"w1": 0.2, "sigma": 0.02}, seed=1)
    rated = good["rating"].notna()
    trials = pd.concat(
        [
            good.assign(participant="unrated", rating=np.nan),
            good.assign(participant="flat", rating=np.where(rated, 0.5, np.nan)),
            good.assign(participant="short")[:12],
            simulate("associative", {"w1": 0}, seed=2).assign(participant="noise"),
            good.assign(participant="good"),
        ]
    )
    fits = fit(trials, "associative")
    notes = fits.set_index("participant")["notes"]
    assert notes["unrated"] == "Not fitted. There are no ratings to fit."
    assert "never vary" in notes["flat"]
    assert "sigma is on its lower bound" in notes["flat"]
    assert "Too few trials" in notes["short"]
    assert "no better than a constant" in notes["noise"]
    assert notes["good"] == ""
    assert trace(trials, fits).groupby("participant")["self_esteem"].count().loc[["unrated", "good"]].tolist() == [
        0,
        192,
    ]


def test_parameters_that_do_not_apply_are_empty_and_not_counted():
    trials = simulate(scenario="30:0.5")[["feedback", "rating"]]
    (row,) = fit(trials, "belief").to_dict("records")
    assert row["k"] == 6
    assert np.isnan([row["p_min"], row["temperature"], row["choice_bias"]]).all()
    assert "competence" not in set(fit(trials, "all")["model"])
    with pytest.raises(InputError, match="needs predictions"):
        fit(trials, "competence")


def test_a_first_row_with_only_a_rating_is_scored_and_changes_nothing():
    trials = pd.DataFrame({"feedback": [None, 1, None, 0], "rating": [0.4, 0.6, 0.5, 0.3]})
    model = get_model("belief")()
    with_baseline, without = (model.trace(people(rows)[0]) for rows in (trials, trials[1:]))
    assert np.isfinite(with_baseline["log_p_rating"][0])
    assert with_baseline["self_alpha"][0] == pytest.approx((2 + 1 / model.lam) * model.p_max)
    assert with_baseline["self_esteem"][1:] == pytest.approx(without["self_esteem"])


def test_whole_number_ratings_get_a_step_of_one_point():
    (person,) = people(simulate(trials=60))
    seven = replace(person, scale=(1.0, 7.0)).table().round({"rating": 0})
    assert people(seven, scale=(1, 7))[0].step == pytest.approx(1 / 6)
    traced = trace(seven, fit(seven, scale=(1, 7)))
    assert traced["self_esteem"].mean() == pytest.approx(seven["rating"].mean(), abs=0.3)
    percent = fit(replace(person, scale=(0.0, 100.0)).table(), scale=(0, 100))
    assert percent["log_likelihood"][0] == pytest.approx(fit(person.table())["log_likelihood"][0], abs=1e-3)


def test_groups_are_ranked_by_approval_and_ties_by_label():
    trials = pd.DataFrame(
        {"group": ["10", "9", "cold", "warm"] * 2, "feedback": [1, 0, 0, 1, 0, 1, 0, 1], "rating": 0.5}
    )
    assert people(trials)[0].groups == ("warm", "9", "10", "cold")
    assert people(trials, groups="cold,9,10,warm")[0].trials["group"][:4].tolist() == [2, 1, 0, 3]
    with pytest.raises(InputError, match="must name each group"):
        people(trials, groups="cold,warm")


def test_a_group_order_cannot_invent_groups():
    trials = simulate(trials=40)
    assert fit(trials[trials["group"] == "2"], groups="1,2,3,4")["k"].tolist() == [8]
    with pytest.raises(InputError, match="has no groups"):
        fit(trials.drop(columns="group"), groups="1,2,3,4")
    with pytest.raises(InputError, match="more than 50 groups"):
        fit(trials, groups=range(1, 60))


def test_cancelling_keeps_the_people_who_were_finished():
    trials, cancel = simulate(participants=40, trials=40), threading.Event()
    some = fit(trials, jobs=1, cancel=cancel, progress=lambda done, total: done >= 3 and cancel.set())
    assert 3 <= len(some) < 40
    pd.testing.assert_frame_equal(some, fit(trials[trials["participant"].isin(some["participant"])]))


def test_fits_that_do_not_match_the_trials_are_refused():
    trials = simulate(participants=2, trials=30)
    fits = fit(trials)
    with pytest.raises(InputError, match="no row for sim002"):
        trace(trials, fits[:1])
    with pytest.raises(InputError, match="zeta"):
        trace(trials, fits.drop(columns="zeta"))
    with pytest.raises(InputError, match="scale 0 to 1"):
        trace(trials, fits, scale=(0, 10))
    words = simulate("base", network="stand-in")
    with pytest.raises(InputError, match="another network"):
        trace(words, fit(words, "base", network="stand-in").assign(network_digest="n0"))
