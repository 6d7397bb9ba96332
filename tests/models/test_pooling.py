import threading

import numpy as np
import pandas as pd
import pytest

from sociometer.models import InputError, compare, fit, get_model, group_summary, simulate
from sociometer.models.data import write_table
from sociometer.models.seeds import generator
from sociometer.models.simulation import simulate_person

TRAITS = {"network": "stand-in"}


@pytest.fixture(scope="module")
def cohort():
    rng = generator(3)
    truths = [get_model("mixture").sample(rng) for _ in range(40)]
    made = [simulate_person(truth, rng, trials=40, noise=1.0, name=f"p{n}", **TRAITS) for n, truth in enumerate(truths)]
    return pd.DataFrame(truth.values() for truth in truths), pd.concat(person.table() for person in made)


@pytest.fixture(scope="module")
def pooled(cohort):
    return fit(cohort[1], "mixture", pool=True, jobs=2, **TRAITS)


def test_short_data_are_recovered_better_than_by_separate_fits(cohort, pooled):
    true, trials = cohort
    separate = fit(trials, "mixture", **TRAITS)
    errors = [((fits[true.columns] - true) ** 2).mean() for fits in (separate, pooled)]
    assert (errors[1] < errors[0]).all()
    assert errors[1].sum() < 0.75 * errors[0].sum()
    assert (pooled["log_likelihood"] <= separate["log_likelihood"] + 0.01).all()


def test_reports_the_groups_mean_and_spread_from_a_saved_table(cohort, pooled, tmp_path):
    write_table(pooled, tmp_path / "fits.csv")
    group = group_summary(tmp_path / "fits.csv").set_index("parameter")
    np.testing.assert_allclose(group["mean"], cohort[0].mean(), rtol=0.25)
    np.testing.assert_allclose(group["sd"], cohort[0].std(), rtol=0.6)
    with pytest.raises(InputError, match="without pooling"):
        compare(tmp_path / "fits.csv")


def test_is_the_same_with_any_number_of_workers(cohort, pooled):
    pd.testing.assert_frame_equal(fit(cohort[1], "mixture", pool=True, jobs=1, **TRAITS), pooled)


def test_pools_people_with_different_parameters_and_skips_one_with_no_ratings():
    trials = simulate("associative", participants=7, trials=40, vary=True)
    trials.loc[trials["participant"] == "sim001", "prediction"] = np.nan
    trials.loc[trials["participant"] == "sim002", "rating"] = np.nan
    fits = fit(trials, "associative", pool=True)
    assert fits.loc[1, "notes"].startswith("Not fitted")
    assert group_summary(fits).set_index("parameter").loc[["w0", "temperature"], "participants"].tolist() == [6, 5]


def test_refuses_too_few_people_and_a_summary_of_separate_fits(cohort):
    with pytest.raises(InputError, match="at least 5 people"):
        fit(cohort[1].head(80), "mixture", pool=True, **TRAITS)
    with pytest.raises(InputError, match="not pooled"):
        group_summary(fit(cohort[1].head(80), "mixture", **TRAITS))


def test_cancelled_pooling_keeps_the_separate_fits_and_marks_them(cohort):
    cancel, trials = threading.Event(), cohort[1].head(240)
    fits = fit(trials, "mixture", pool=True, progress=lambda n, of: n == of and cancel.set(), cancel=cancel, **TRAITS)
    assert fits["pooled"].tolist() == [False] * 6
    pd.testing.assert_frame_equal(fits.drop(columns="pooled"), fit(trials, "mixture", **TRAITS))


def test_a_cancel_during_the_separate_fits_marks_them_too(cohort):
    cancel = threading.Event()
    options = {"progress": lambda done, _: done and cancel.set(), "cancel": cancel, "jobs": 1}
    fits = fit(cohort[1], "mixture", pool=True, intervals=True, **options, **TRAITS)
    assert 0 < len(fits) < 40
    assert not fits["pooled"].any()
    assert fits["notes"].str.endswith("Stopped before the intervals were found.").all()
