"""Every model against values that were checked with the authors' own scripts."""

import numpy as np
import pandas as pd
import pytest

from sociometer.models import Network, all_models, fitted, trace
from sociometer.models.fitting.problem import Problem


def approval(reference, key):
    parameters = pd.read_csv(reference / "approval" / "parameters.csv").query("model == @key")
    trials = pd.read_csv(reference / "approval" / "trials.csv")
    assert len(parameters)
    return trials[trials["participant"].isin(parameters["participant"])], parameters


def assert_matches(found, path):
    expected = pd.read_csv(path)
    expected = expected[expected["participant"].isin(found["participant"])]
    for column in expected.columns[1:]:
        np.testing.assert_allclose(found[column], expected[column], rtol=0, atol=1e-8, err_msg=column)


def built_in(family):
    return [model.key for model in all_models(family) if model.__module__.startswith("sociometer.")]


def test_there_are_ten_approval_models_and_six_trait_models():
    assert (len(built_in("approval")), len(built_in("traits"))) == (10, 6)


@pytest.mark.parametrize("key", built_in("approval"))
def test_approval_trace(reference, key):
    assert_matches(trace(*approval(reference, key), groups="1,2,3,4"), reference / "approval" / "trace.csv")


@pytest.mark.parametrize(("ratings", "tolerance"), [("step", 1e-4), ("density", 1e-6)])
@pytest.mark.parametrize("key", built_in("approval"))
def test_approval_log_likelihood(reference, key, ratings, tolerance):
    trials, parameters = approval(reference, key)
    expected = pd.read_csv(reference / "approval" / "log_likelihoods.csv", index_col=0)
    traced = trace(trials, parameters.assign(ratings=ratings), groups="1,2,3,4").groupby("participant")
    for model, person in fitted(trials, parameters, groups="1,2,3,4"):
        predictions, rated = expected.loc[person.name, ["predictions", f"ratings_{ratings}"]]
        assert traced["log_p_prediction"].sum()[person.name] == pytest.approx(predictions, abs=1e-6)
        assert traced["log_p_rating"].sum()[person.name] == pytest.approx(rated, abs=tolerance)
        problem = Problem(model, person, ratings)
        assert problem.log_likelihood(problem.unit(model.values())) == pytest.approx(predictions + rated, abs=tolerance)


@pytest.mark.parametrize("key", built_in("traits"))
def test_trait_trace(reference, key):
    edges, traits, trials, parameters = (
        pd.read_csv(reference / "traits" / f"{name}.csv") for name in ("edges", "traits", "trials", "parameters")
    )
    parameters = parameters.query("model == @key")
    trials = trials[trials["participant"].isin(parameters["participant"])]
    found = trace(trials, parameters, network=Network.from_tables("small", edges, traits))
    assert_matches(found, reference / "traits" / "trace.csv")
