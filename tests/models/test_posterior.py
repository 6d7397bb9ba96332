import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sociometer.models import (
    InputError,
    fit,
    fit_with_draws,
    get_model,
    people,
    posterior,
    predictive_check,
    simulate,
    to_arviz,
)
from sociometer.models.fitting import sampling
from sociometer.models.fitting.prior import weak_prior
from sociometer.models.fitting.problem import Problem
from sociometer.models.fitting.workers import Stopped
from sociometer.models.registry import all_models
from sociometer.models.seeds import generator
from sociometer.models.simulation import simulate_person

TRAITS = {"network": "stand-in"}


@pytest.fixture(scope="module")
def trials():
    return simulate("backward", participants=2, trials=60, noise=1.0, **TRAITS)


@pytest.fixture(scope="module")
def first(trials):
    return posterior("backward", people(trials, **TRAITS)[0])


@pytest.fixture(scope="module")
def sampled(trials):
    return fit_with_draws(trials, "backward", **TRAITS)


def test_quantiles_match_integration_on_a_grid(first):
    problem, axis = first.problem, (np.arange(200) + 0.5) / 200
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    prior = weak_prior(problem)
    density = np.exp(problem.log_likelihood(grid)) * stats.t(4, prior.centre, prior.width).pdf(grid).prod(axis=1)
    table = first.summary()
    assert first.converged
    for name, values in zip(problem.names, problem.values(grid).T, strict=True):
        below = [density[values <= table.loc[name, end]].sum() / density.sum() for end in ("low", "median", "high")]
        np.testing.assert_allclose(below, [0.05, 0.5, 0.95], atol=0.035)


def test_samples_a_density_that_is_piled_against_a_bound():
    rng = generator(0)
    target = stats.beta([1, 30], [8, 30])
    chains = sampling.sample(lambda units: target.logpdf(units).sum(axis=1), rng.uniform(0.3, 0.6, (32, 2)), rng)
    assert chains.converged
    np.testing.assert_allclose(chains.units.mean(axis=(0, 1)), target.mean(), atol=0.01)
    np.testing.assert_allclose(chains.units.std(axis=(0, 1)), target.std(), atol=0.01)


def test_walkers_that_disagree_or_stand_still_have_not_converged():
    agreeing = generator(0).uniform(size=(200, 32, 2))
    split, frozen = agreeing.copy(), np.repeat(agreeing[:1], 200, axis=0)
    split[:, :16, 1] /= 2
    assert [sampling.diagnose(chain).converged for chain in (agreeing, split, frozen)] == [True, False, False]


def test_an_unconverged_fit_says_so(trials, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_R_HAT", 1.0)
    monkeypatch.setattr(sampling, "MOST_STEPS", 1)
    row = fit(trials.head(60), "backward", intervals=True, **TRAITS).iloc[0]
    assert not row["converged"]
    assert "did not converge" in row["notes"]


@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_the_prior_is_weak_and_centred_on_the_plausible_range(model):
    problem = Problem(model, simulate_person(model(), generator(0), trials=12, **TRAITS))
    prior = weak_prior(problem)
    for parameter, centre in zip(problem.parameters, problem.values(prior.centre), strict=True):
        assert parameter.plausible[0] < centre < parameter.plausible[1]
    assert (prior.width > 0.01).all()


def test_intervals_summarise_the_same_draws_alone_and_in_a_cohort(trials, first, sampled):
    fits, draws = sampled
    own = draws[draws["participant"] == "sim001"]
    np.testing.assert_array_equal(own[first.draws.columns], first.draws)
    assert fits.loc[0, "alpha_pos_high"] == pytest.approx(own["alpha_pos"].quantile(0.95))
    plain = fit(trials, "backward", **TRAITS)
    pd.testing.assert_frame_equal(fits[plain.columns], plain)


def test_leaves_global_random_state_alone(first):
    before = np.random.get_state()[1:3]  # noqa: NPY002
    again = posterior("backward", first.problem.person, seed=1)
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002
    assert not again.draws.equals(first.draws)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_draws_convert_to_arviz(first, sampled):
    arviz = pytest.importorskip("arviz")
    assert arviz.summary(first.to_arviz()).loc["alpha_pos", "mean"] == pytest.approx(
        first.draws["alpha_pos"].mean(), abs=0.01
    )
    assert dict(to_arviz(sampled[1]).posterior.sizes) == {"chain": 32, "draw": 60, "participant": 2}


def test_cancel_keeps_everyones_fit_and_says_who_has_no_intervals(trials):
    cancel, finished = threading.Event(), []

    def stop_when_sampling_starts(done, total):
        if finished:
            cancel.set()
        if done == total:
            finished.append(done)

    fits = fit(trials, "backward", intervals=True, jobs=1, progress=stop_when_sampling_starts, cancel=cancel, **TRAITS)
    assert fits["bic"].notna().tolist() == [True, True]
    assert "Stopped before the intervals" in fits.loc[1, "notes"]


def test_a_cancelled_sampler_prints_nothing(first, monkeypatch, capfd):
    def stop():
        raise Stopped

    monkeypatch.setattr(sampling, "checkpoint", stop)
    with pytest.raises(Stopped):
        posterior("backward", first.problem.person)
    assert tuple(capfd.readouterr()) == ("", "")


def test_the_predictive_check_passes_the_true_model_and_catches_a_drift(first):
    assert predictive_check(first).features["inside"].all()
    person = simulate_person(get_model("associative")(gamma=0.3), generator(1), trials=96)
    drifting = person.trials.copy()
    drifting["rating"] = (drifting["rating"] + np.linspace(-0.3, 0.3, 96)).round(2)
    drifting["rating"] = drifting["rating"].clip(0, 1)
    drifted = replace(person, trials=drifting, scale=(0.0, 100.0))
    check = predictive_check(posterior("sigmoid", drifted))
    assert check.trials["rating"].max() > 50  # on the person's own scale
    assert not check.features.set_index("feature")["inside"].all()


def test_refuses_a_model_of_the_other_task(first):
    with pytest.raises(InputError, match="for approval data"):
        posterior("belief", first.problem.person)


def test_a_best_fit_far_from_the_posterior_is_pointed_out(first):
    sampled = first
    middle = np.median(sampled.chains.units, axis=(0, 1))
    assert replace(sampled, optimum=sampled.optimum._replace(unit=middle)).cautions == []
    middle[sampled.problem.names.index("alpha_neg")] = 0.99
    (caution,) = replace(sampled, optimum=sampled.optimum._replace(unit=middle)).cautions
    assert "alpha_neg lies far outside" in caution
