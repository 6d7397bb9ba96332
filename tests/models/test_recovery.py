import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

from sociometer.models import (
    InputError,
    cross_correlations,
    fit,
    get_model,
    model_recovery,
    parameter_recovery,
    recover,
    simulate,
)
from sociometer.models.fitting.truths import true_models
from sociometer.models.seeds import generator


@pytest.fixture(scope="module")
def recovered():
    return recover(["belief", "associative"], participants=12)


@pytest.fixture
def trait_fits():
    rates = np.linspace(0.2, 0.6, 9)
    names = [f"p{n}" for n in range(9)]
    return pd.DataFrame({"participant": names, "model": "backward", "alpha_pos": rates, "alpha_neg": rates / 2})


def test_finds_the_parameters_and_the_models(recovered):
    table = parameter_recovery(recovered).set_index(["model", "parameter"])
    assert table.loc[[("belief", "B"), ("belief", "zeta"), ("associative", "w0")], "r"].min() > 0.85
    confusion = model_recovery(recovered).set_index("generated_by")
    assert np.diag(confusion[confusion.index]).min() >= 0.75
    np.testing.assert_allclose(confusion.sum(axis="columns"), 1)


def test_cross_correlations_have_true_values_first(recovered):
    own = recovered.query("model == generated_by == 'associative'")
    table = cross_correlations(recovered).set_index(["model", "first", "second"])
    row = table.loc[("associative", "p_max", "w0")]
    assert row["true_fitted"] == pytest.approx(own["p_max_true"].corr(own["w0"]))
    assert row["fitted_fitted"] == pytest.approx(own["p_max"].corr(own["w0"]))


def test_a_person_is_the_same_in_a_smaller_study_in_another_process(recovered):
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        alone = recover("associative", participants=2, executor=executor)
    within = recovered.query("model == generated_by == 'associative'").head(2).reset_index(drop=True)
    pd.testing.assert_frame_equal(alone, within[alone.columns])


def test_recovers_each_person_of_a_fits_table_at_any_length(trait_fits):
    table = recover("backward", trait_fits, trials=30, network="stand-in")
    assert table["alpha_pos_true"].tolist() == trait_fits["alpha_pos"].tolist()
    assert set(table["n"]) == {30}


def test_the_quartile_procedure_has_five_noisy_levels_and_no_covariance(trait_fits):
    truths = true_models(get_model("backward"), "quartiles", trait_fits, 2000, generator(0))
    drawn = pd.DataFrame(truth.values() for truth in truths)
    expected_variance = np.var([0.3, 0.35, 0.4, 0.45, 0.5]) + trait_fits["alpha_pos"].var() / 16
    assert drawn["alpha_pos"].mean() == pytest.approx(0.4, abs=0.003)
    assert drawn["alpha_pos"].var() == pytest.approx(expected_variance, rel=0.05)
    assert abs(drawn["alpha_pos"].corr(drawn["alpha_neg"])) < 0.06


def test_quartiles_respect_bounds_and_fill_what_the_fits_leave_empty():
    spread = generator(0).uniform(0.01, 0.99, 20)
    fits = pd.DataFrame({"participant": range(20), "model": "belief", "p_max": spread, "p_min": spread})
    truths = true_models(get_model("belief"), "quartiles", fits, 200, generator(0))
    assert all(0.01 <= truth.p_min <= truth.p_max <= 0.99 for truth in truths)
    assert len({truth.temperature for truth in truths}) == 200


def test_cancel_keeps_whole_people():
    cancel = threading.Event()
    models = ["associative", "sigmoid"]
    table = recover(models, participants=500, progress=lambda done, _: done >= 2 and cancel.set(), cancel=cancel)
    assert 2 <= table["participant"].nunique() < 100
    assert set(table["participant"].value_counts()) == {2}


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        (["belief", "mixture"], {}, "same task"),
        ("belief", {"source": "quartiles"}, "needs a fits table"),
        ("belief", {"participants": 0}, "from 1 to 10,000 people"),
        ("belief", {"trials": 2}, "from 3 to"),
        ("belief", {"ratings": "exact"}, "step or density"),
        ("belief", {"noise": 1}, "for trait models"),
        ("mixture", {"noise": -1}, "0 or more"),
    ],
)
def test_refuses_a_study_that_makes_no_sense(model, options, reason):
    with pytest.raises(InputError, match=reason):
        recover(model, **options)


def test_imitates_real_trials_and_is_summarised_from_a_file(tmp_path):
    real = simulate(scenario="20:0.5", participants=3).drop(columns=["group", "prediction"])
    real = real.assign(rating=(real["rating"] * 6 + 1).round())
    table = recover("belief", like=real, scale=(1, 7), participants=6)
    assert table["n"].tolist() == real.groupby("participant")["rating"].count().tolist() * 2
    assert table[["p_min", "temperature"]].isna().all(axis=None) and set(table["scale"]) == {"1 7"}
    table.to_csv(tmp_path / "recovered.csv", index=False)
    for summary in (parameter_recovery, cross_correlations, model_recovery):
        pd.testing.assert_frame_equal(summary(tmp_path / "recovered.csv"), summary(table))
    grouped = simulate(trials=24)
    fits = fit(grouped, groups="4,3,2,1")
    assert recover("belief", fits, like=grouped)["groups"][0] == fits["groups"][0]
    with pytest.raises(InputError, match="Give no scenario or number"):
        recover("belief", like=real, trials=48)
