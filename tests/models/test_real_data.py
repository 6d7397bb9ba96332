"""Fits of the 66 real participants, against the best known and the published checks."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sociometer.models import data, fit, trace


@pytest.fixture
def real(mirror):
    trials = data.fetch("gagne-beliefs")["trials"]
    return trials, fit(trials, ["belief", "associative"])


def associative_by_hand(row, trials):
    """The step-rule log-likelihood for one group and no predictions, straight from the equations."""
    value, mood, total = row.p_max, 0.0, 0.0
    for feedback, rating in zip(trials["feedback"], trials["rating"], strict=True):
        if not np.isnan(feedback):
            mood = row.gamma * mood + row.w1 * (feedback - value)
            value += row.eta * (feedback - value)
        ends = [rating - 0.005 if rating > 0 else -np.inf, rating + 0.005 if rating < 1 else np.inf]
        total += np.log(np.diff(stats.norm.cdf(ends, row.w0 + mood, row.sigma))[0])
    return total


def test_the_open_data_reach_the_best_known_fits(published, real):
    trials, fits = real
    best = pd.read_csv(published / "gagne-best.csv")
    lead = fits["log_likelihood"] - best["log_likelihood"]
    assert fits["k"].tolist() == best["k"].tolist()
    assert (lead > -0.1).mean() >= 0.97

    # Where we do better than the best known, the better optimum has to be real.
    better = fits[lead > 0.1]
    for row in better.itertuples():
        assert row.model == "associative"
        assert associative_by_hand(row, trials[trials["participant"] == row.participant]) == pytest.approx(
            row.log_likelihood
        )

    # The published checks were made at the best known optima, so they hold once those gains are taken back.
    bic = fits.assign(bic=fits["bic"] + 2 * lead.where(lead > 0.1, 0)).pivot_table("bic", "participant", "model")
    assert bic.sum().to_dict() == pytest.approx({"belief": 7653, "associative": 7918}, abs=2)
    assert (bic["belief"] < bic["associative"]).sum() == 42
    traced = trace(trials, fits.query("model == 'belief'")).groupby("participant")
    assert traced.apply(lambda own: own["rating"].corr(own["self_esteem"])).median() == pytest.approx(0.87, abs=0.005)
