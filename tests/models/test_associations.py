import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sociometer.models import InputError, associate
from sociometer.models.fitting.associations import holm, rank_correlation
from sociometer.models.seeds import generator

NAMES = [f"{n:03}" for n in range(60)]


@pytest.fixture
def fits():
    rates = generator(0).uniform(size=(2, 60))
    return pd.DataFrame({"participant": NAMES, "model": "backward", "alpha_pos": rates[0], "alpha_neg": rates[1]})


def test_matches_people_by_name_and_finds_only_the_planted_effect(fits):
    rng = generator(1)
    people = pd.DataFrame({"participant": NAMES, "score": fits["alpha_neg"] + rng.normal(0, 0.2, 60), "remark": NAMES})
    people["remark"] = "seen on day " + people["remark"]
    table = associate(fits, people.sample(50, random_state=0)).set_index("parameter")
    assert set(table["column"]) == {"score"}
    assert table["n"].tolist() == [50, 50]
    assert (table["p_holm"] < 0.05).to_dict() == {"alpha_pos": False, "alpha_neg": True}


def test_two_groups_agree_with_mann_whitney_and_three_are_each_tested(fits):
    patient = fits["alpha_pos"] + generator(2).normal(0, 0.8, 60) > 0.5
    people = pd.DataFrame({"participant": NAMES, "arm": np.where(patient, "patient", "control"), "site": [*"abc"] * 20})
    table = associate(fits, people).query("parameter == 'alpha_pos'")
    assert table["group"].tolist() == ["patient", "a", "b", "c"]
    expected = stats.mannwhitneyu(fits["alpha_pos"][patient], fits["alpha_pos"][~patient]).pvalue
    assert table["p"].iloc[0] == pytest.approx(expected, abs=0.01)


def test_holm_by_hand():
    corrected = holm(pd.Series([0.04, 0.01, np.nan, 0.03, 0.6]))
    np.testing.assert_allclose(corrected, [0.09, 0.04, np.nan, 0.09, 0.6])


def test_intervals_cover_a_known_rank_correlation():
    true = 6 / np.pi * np.arcsin(0.5 / 2)
    samples = generator(3).multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], (400, 40))
    found = [rank_correlation(*map(pd.Series, sample.T)) for sample in samples]
    assert 0.92 <= np.mean([test["low"] <= true <= test["high"] for test in found]) <= 0.98


def test_a_parameter_that_never_varies_is_not_a_test(fits):
    table = associate(fits.assign(alpha_pos=1.0), pd.DataFrame({"participant": NAMES, "age": range(60)}))
    assert table["p"].isna().tolist() == [True, False]
    assert table["p_holm"][1] == table["p"][1]


def test_says_when_no_name_matches(fits):
    with pytest.raises(InputError, match="No name"):
        associate(fits, pd.DataFrame({"participant": ["1", "2"], "age": [20, 30]}))


def test_refuses_pooled_fits_and_names_that_differ_only_in_case(fits):
    people = pd.DataFrame({"participant": fits["participant"], "score": range(len(fits))})
    with pytest.raises(InputError, match="Fit without pooling"):
        associate(fits.assign(pooled=True), people)
    with pytest.raises(InputError, match="the people table ANA"):
        associate(fits.replace(people["participant"][0], "Ana"), people.replace(people["participant"][0], "ANA"))
