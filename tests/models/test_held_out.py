import numpy as np
import pandas as pd
import pytest

from sociometer.models import InputError, compare, fit, get_model, held_out, people, simulate


@pytest.fixture(scope="module")
def trials():
    return simulate("associative", participants=3, trials=80)


@pytest.fixture(scope="module")
def scored(trials):
    return held_out(trials, ["associative", "belief"], groups="1,2,3,4")


def test_scores_the_later_responses_at_the_fit_of_the_earlier_ones(trials, scored):
    early = fit(trials[trials["trial"] <= 60], "belief", groups="1,2,3,4").iloc[0]
    trace = get_model("belief").from_row(early).trace(people(trials, groups="1,2,3,4")[0])
    later = np.array([trace["log_p_prediction"][60:], trace["log_p_rating"][60:]])
    row = scored.iloc[1]
    assert row["zeta"] == early["zeta"]
    assert row["held_out"] == pytest.approx(-2 * np.nansum(later))
    assert row["held_out_n"] == np.isfinite(later).sum()


def test_the_true_model_predicts_better_than_a_constant(scored):
    own = scored[scored["model"] == "associative"]
    assert (own["rating_error"] < own["constant_error"]).all()
    assert compare(scored, by="held_out")["sum_held_out"].sum() == pytest.approx(scored["held_out"].sum())


def test_errors_are_on_the_persons_own_scale(trials, scored):
    wide = held_out(trials.assign(rating=(100 * trials["rating"]).round()), "belief", scale=(0, 100), groups="1,2,3,4")
    np.testing.assert_allclose(wide["rating_error"], 100 * scored["rating_error"][1::2], rtol=0.01)


def test_trait_scores_follow_the_later_squared_errors():
    trials = simulate("backward", trials=120, noise=1.0, network="stand-in")
    row = held_out(trials, "backward", network="stand-in").iloc[0]
    early = fit(trials.head(90), "backward", network="stand-in").loc[0, "rss"]
    whole = early + 30 * row["rating_error"] ** 2
    expected = 120 * np.log(whole / 120) - 90 * np.log(early / 90) + 30 * np.log(2 * np.pi * np.e)
    assert row["held_out"] == pytest.approx(expected)


def test_someone_with_nothing_to_predict_does_not_stop_the_rest(trials):
    stopped = trials["rating"].mask((trials["participant"] == "sim002") & (trials["trial"] > 50))
    table = held_out(trials.assign(rating=stopped), "associative")
    assert table["held_out"].notna().tolist() == [True, False, True]
    assert "no rating in the held-out trials" in table.loc[1, "notes"]


def test_refuses_a_share_that_leaves_nothing_and_scores_of_different_splits(trials, scored):
    with pytest.raises(InputError, match="between 0 and 1"):
        held_out(trials, train=75)
    with pytest.raises(InputError, match="hold out different trials"):
        compare(pd.concat([scored, held_out(trials, "sigmoid", train=0.5)]), by="held_out")
