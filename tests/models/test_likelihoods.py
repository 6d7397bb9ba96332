"""The compiled likelihoods against SciPy, and their slopes against finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from sociometer.models import ApprovalPerson, all_models, get_model
from sociometer.models.approval.beta import log_probability
from sociometer.models.fitting.problem import Problem
from sociometer.models.simulation import simulate_person

shapes = st.floats(np.log(0.02), np.log(1e5)).map(np.exp)


def beta_mass(low, high, alpha, beta):
    """By the incomplete beta function, from whichever end keeps the digits."""
    if low > 0:
        return beta_mass(-high, -low, beta, alpha)
    if high > 0:
        return beta_mass(low, 0, alpha, beta) + beta_mass(-high, 0, beta, alpha)
    a, b = special.expit([low, high])
    if special.betainc(alpha, beta, a) > 0.5:
        return special.betaincc(alpha, beta, a) - special.betaincc(alpha, beta, b)
    return special.betainc(alpha, beta, b) - special.betainc(alpha, beta, a)


@settings(max_examples=600)
@given(shapes, shapes, st.floats(-6, 6), st.floats(-7, 3).map(np.exp), st.sampled_from(["step", "floor", "ceiling"]))
def test_beta_probability(alpha, beta, offset, width, kind):
    spread = min(np.sqrt(1 / alpha + 1 / beta), 5)
    low = np.log(alpha / beta) + offset * spread
    low, high = {"step": (low, low + width), "floor": (-np.inf, low), "ceiling": (low, np.inf)}[kind]
    expected = beta_mass(low, high, alpha, beta)
    found = log_probability(low, high, alpha, beta)[0]
    assert found == pytest.approx(np.log(expected), abs=5e-6) if expected > 1e-200 else -np.inf < found < -400


def test_beta_probability_keeps_a_slope_where_it_underflows():
    value, in_alpha, in_beta, moved, _ = log_probability(3.0, 3.1, 2.0, 5000.0)
    peak = stats.beta.logpdf(special.expit(3.0), 2, 5000)
    relative, _ = integrate.quad(lambda p: np.exp(stats.beta.logpdf(p, 2, 5000) - peak), *special.expit([3.0, 3.1]))
    assert value == pytest.approx(peak + np.log(relative), abs=1e-5)
    assert value < -15_000
    assert in_alpha > 0 > max(in_beta, moved)


@pytest.mark.parametrize("w0", [-0.5, 0.0, 0.3, 1.0, 1.5])
@pytest.mark.parametrize("sigma", [0.001, 0.02, 1])
def test_normal_ratings_take_the_tails_at_the_ends(w0, sigma):
    person = ApprovalPerson.of([0] * 3, [np.nan] * 3, rating=[0, 0.3, 1])
    found = get_model("associative")(w0=w0, w1=0, sigma=sigma).trace(person)["log_p_rating"]
    noise = stats.norm(w0, sigma)
    near, far = noise.logcdf([0.305, 0.295]) if w0 > 0.3 else noise.logsf([0.295, 0.305])
    assert found == pytest.approx([noise.logcdf(0.005), near + np.log1p(-np.exp(far - near)), noise.logsf(0.995)])


@pytest.mark.parametrize("ratings", ["step", "density"])
@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_gradient(model, ratings):
    rng = np.random.default_rng(1)
    person = simulate_person(model.sample(rng), rng, network="stand-in", noise=1)
    if model.family == "approval" and ratings == "step":
        person.trials["rating"][[0, 5]] = 0, 1
    problem = Problem(model, person, ratings)
    unit = problem.unit(model.sample(rng).values())
    nudges = 1e-5 * np.eye(problem.k)
    expected = (problem.log_likelihood(unit + nudges) - problem.log_likelihood(unit - nudges)) / 2e-5
    assert problem.slope(unit)[1] == pytest.approx(expected, rel=1e-3, abs=0.02)
