import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from sociometer.models import InputError, compare
from sociometer.models.fitting.selection import select


def fits_of(scores, **columns):
    wide = pd.DataFrame(scores).rename(index=lambda row: f"p{row}").rename_axis("participant").reset_index()
    return wide.melt("participant", var_name="model", value_name="bic").assign(**columns)


def test_reproduces_the_published_random_effects_selection(published):
    source = next(published.glob("crgagne/**/full_set_self.csv"))
    expected = pd.read_csv(source.with_name("full_set_self_results.csv"))
    # The authors took minus each value as the log evidence, where BIC is minus twice the log evidence.
    scores = 2 * pd.read_csv(source, header=1)
    table = compare(fits_of(scores)).set_index("model").loc[scores.columns]
    np.testing.assert_allclose(
        table[["expected_frequency", "exceedance", "protected_exceedance"]],
        expected[["exp_r", "xp", "pxp"]],
        atol=0.005,
    )


def test_totals_and_wins_with_a_tie_shared():
    table = compare(fits_of({"associative": [14, 20, 29, 70], "belief": [10, 20, 30, 60]}))
    assert table["model"].tolist() == ["belief", "associative"]
    columns = ["sum_bic", "mean_bic", "median_bic", "delta_bic", "best_for"]
    assert table[columns].to_numpy().tolist() == [[120, 30, 25, 0, 2.5], [133, 33.25, 24.5, 13, 1.5]]


def test_one_extreme_person_wins_the_sum_but_not_the_selection():
    table = compare(fits_of({"belief": [-900] + [10] * 19, "associative": [0] * 20})).set_index("model")
    assert table["sum_bic"].idxmin() == "belief"
    assert table.loc["associative", "protected_exceedance"] > 0.99


def test_exceedance_matches_dirichlet_draws():
    rng = np.random.default_rng(0)
    selection = select(rng.normal(0, 2, (25, 4)))
    largest = rng.dirichlet(selection.counts, 200_000).argmax(axis=1)
    np.testing.assert_allclose(selection.exceedance, np.bincount(largest) / 200_000, atol=0.004)


def test_protection_pulls_a_chance_lead_toward_a_half():
    selection = select(np.array([[0, -50]] * 12 + [[-50, 0]] * 8))
    # With decisive people the risk is exact: 2^-20 against the beta function B(13, 9).
    assert selection.omnibus_risk == pytest.approx(1 / (1 + 2**20 / (21 * 125_970)))
    assert 0.5 < selection.protected_exceedance[0] < 0.6 < selection.exceedance[0]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.floats(-1e4, 1e4)))
def test_shares_sum_to_one_and_ignore_a_persons_offset(evidence):
    selection, shifted = select(evidence), select(evidence + 100 * np.arange(len(evidence))[:, None])
    assert selection.expected_frequency.sum() == pytest.approx(1)
    assert selection.protected_exceedance.sum() == pytest.approx(1)
    np.testing.assert_allclose(selection.protected_exceedance, shifted.protected_exceedance, atol=1e-4)


def test_a_failed_fit_leaves_that_person_out_of_every_model():
    scores = {"belief": [1, 2, np.nan], "associative": [3, 4, 500], "competence": [np.nan] * 3}
    table = compare(fits_of(scores)).set_index("model")
    assert table["sum_bic"].dropna().to_dict() == {"belief": 3, "associative": 7}
    assert table["left_out"].to_dict() == {"belief": 1, "associative": 1, "competence": 3}


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"ratings": ["step", "step", "density", "density"]}, "different rating rules"),
        ({"data": ["aa", "bb", "aa", "cc"]}, "p1 were made on different data"),
        ({"n": [20, 20, 19, 20]}, "p0 count different numbers"),
        ({"participant": ["a", "b", "a", "c"]}, "different people"),
        ({"pooled": True}, "without pooling"),
    ],
)
def test_refuses_fits_that_cannot_be_compared(columns, reason):
    with pytest.raises(InputError, match=reason):
        compare(fits_of({"belief": [1, 2], "associative": [3, 4]}, **columns))


def test_names_a_missing_criterion():
    with pytest.raises(InputError, match="no aic column"):
        compare(fits_of({"belief": [1, 2], "associative": [3, 4]}), by="aic")
