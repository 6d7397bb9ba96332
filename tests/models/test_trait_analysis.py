import sys
import threading
from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sociometer.models import InputError, analyse, fit, get_network, simulate, trace
from sociometer.models.traits import mixed
from sociometer.models.traits.analysis_change import INTERACTION, change_model, self_concept_change
from sociometer.models.traits.analysis_learning import rate_asymmetry
from sociometer.models.traits.fitted import typical, typical_of_others

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture(scope="module")
def change_data(reference):
    return pd.read_csv(reference / "change-model" / "table.csv")


@pytest.fixture(scope="module")
def study():
    trials = simulate("mixture", participants=24, vary=True, noise=0.5, resistance=1, network="stand-in")
    return trials, fit(trials, ["base", "backward", "mixture"], network="stand-in")


@pytest.fixture(scope="module")
def tables(study):
    return analyse(*study)


def said(tables):
    return " ".join(tables["findings"]["finding"])


def test_the_change_model_matches_lme4(change_data, reference):
    expected = pd.read_csv(reference / "change-model" / "lme4.csv")
    found = change_model(change_data)
    assert found.notes == ()
    assert found.fixed["term"].tolist() == expected["term"].tolist()
    assert found.fixed[["estimate", "se"]].to_numpy() == pytest.approx(
        expected[["estimate", "se"]].to_numpy(), abs=2e-5
    )
    assert found.fixed["df"].to_numpy() == pytest.approx(expected["df"].to_numpy(), rel=2e-3)
    assert found.fixed["p"].to_numpy() == pytest.approx(expected["p"].to_numpy(), rel=0.05)


def test_a_singular_fit_is_simplified_and_says_how(change_data):
    table = change_data[change_data["trait"] <= "t030"].copy()
    noise = pd.Series(np.random.default_rng(0).normal(size=len(table)), table.index)
    table["rerating"] = noise - noise.groupby(table["trait"]).transform("mean")  # traits do not differ at all
    found = change_model(table)
    assert "Singular fit: dropped the correlations by trait." in found.notes
    assert any(note.startswith("Zero variance: dropped the intercept") and "trait" in note for note in found.notes)
    assert not ((found.random["group"] == "trait") & (found.random["term"] == "(Intercept)")).any()
    assert (found.random["sd"] > 0).all()


def test_a_model_with_no_random_effect_left_is_least_squares():
    table = pd.DataFrame({"person": np.repeat(list("abcdef"), 4), "x": [0, 1, 2, 3] * 6, "y": [0.0, 2, 1, 3] * 6})
    found = mixed.fit_mixed(table, "y ~ x", [mixed.Block("person", ("1",))], standardise=["x", "y"])
    assert found.formula == "y ~ x"
    assert found.fixed.iloc[1][["estimate", "df"]].tolist() == pytest.approx([0.8, 22])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda table: table.assign(indegree=table["outdegree"]), "collinear"),
        (lambda table: table.assign(rerating=table["rating"]), "no residual"),
        (lambda table: table.assign(outdegree=3), "no variation in outdegree"),
        (lambda table: table[table["participant"] <= "p04"], "at least 5 participants"),
    ],
)
def test_a_fit_that_cannot_be_made_gives_no_numbers_and_says_why(change_data, spoil, reason):
    made, findings = self_concept_change(spoil(change_data[change_data["trait"] <= "t010"]))
    assert made["change_model"].empty and made["change_effects"].empty
    assert "not fitted" in findings[0] and reason in findings[-1]


def test_a_fit_that_never_converges_is_reported(change_data, monkeypatch):
    import mixedlm

    control = mixedlm.lmerControl
    monkeypatch.setattr(mixedlm, "lmerControl", lambda **options: control(**options, maxiter=1))
    found = change_model(change_data[change_data["trait"] <= "t020"])
    assert found.fixed.empty
    assert "No convergence: dropped the slopes by participant." in found.notes
    assert "did not converge" in found.notes[-1]


def test_the_permutation_test_is_exact_for_a_few_people():
    values = pd.DataFrame({"alpha_pos": [0.5, 0.4, 0.3, 0.6, 0.1], "alpha_neg": [0.1, 0.1, 0.1, 0.1, 0.15]})
    test = rate_asymmetry(values, seed=0).tables["rate_test"].iloc[0]
    # Of 32 sign patterns, only this one and that with the last person flipped are as high; two sides double it.
    assert test[["difference", "p", "permutations"]].tolist() == pytest.approx([0.27, 4 / 32, 32])


@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 0.2, 0.5, 0.7, 1.0])), min_size=2, max_size=9))
def test_left_out_parameters_are_those_of_the_others(rows):
    values = pd.DataFrame(rows, columns=["alpha_pos", "phi"], dtype=float)
    for person, found in typical_of_others(values).iterrows():
        others = values.drop(index=person)
        assert found.tolist() == pytest.approx([others["alpha_pos"].mean(), others["phi"].median()])
        assert found.tolist() == pytest.approx(typical(others).tolist())


def test_table_3_sums_the_fits(study, tables):
    sums = study[1].groupby("model")[["aic", "bic"]].sum()
    comparison, pairs = (
        tables["comparison"].set_index("model"),
        tables["comparison_pairs"].set_index(["model", "against"]),
    )
    assert comparison.loc[sums.index, ["aic", "bic"]].to_numpy() == pytest.approx(sums.to_numpy())
    assert comparison["k"].to_dict() == {"base": 1, "backward": 2, "mixture": 3}
    assert pairs["delta_aic"]["mixture", "base"] == pytest.approx(sums["aic"]["mixture"] - sums["aic"]["base"])
    assert "the mixture model" in said(tables) and "model-labelled" in said(tables)


def test_figure_3_follows_the_trace(study, tables):
    traced = trace(study[0], study[1].query("model == 'mixture'"))
    errors = traced["prediction_error"].abs().to_numpy().reshape(24, 148).mean(axis=0)
    assert tables["error_by_trial"]["mean_absolute_error"].to_numpy() == pytest.approx(errors)
    rho = np.corrcoef(np.arange(148), errors.argsort().argsort())[0, 1]
    assert tables["error_trend"].iloc[0][["rho", "df"]].tolist() == pytest.approx([rho, 146])


def test_a_persons_own_fit_plays_no_part_in_predicting_them(study, tables):
    trials, fits = study
    others = fits.query("model == 'mixture' and participant != 'sim001'")
    row = {"participant": "sim001", "model": "mixture", "phi": others["phi"].median()}
    row |= others[["alpha_pos", "alpha_neg"]].mean().to_dict()
    expected = trace(trials.query("participant == 'sim001'"), pd.DataFrame([row]), network="stand-in")
    found = tables["left_out_predictions"].query("participant == 'sim001'")
    assert found["expectation"].to_numpy() == pytest.approx(expected["expectation"].to_numpy())
    assert tables["left_out"]["r"][0] == pytest.approx(expected["rating"].corr(expected["expectation"]))
    assert tables["left_out_model"].set_index("term")["low"]["expectation"] > 0


def test_planted_resistance_is_found_and_closes_the_fan_of_figure_4(tables):
    effect = tables["change_model"].set_index("term").loc[INTERACTION]
    assert effect["high"] < 0 and effect["p"] < 0.001
    fan = tables["change_effects"].groupby("outdegree")["change"].agg(np.ptp)
    assert fan.iloc[0] > 2 * fan.iloc[-1]


def test_no_resistance_is_not_found(study):
    trials = simulate("mixture", participants=24, vary=True, noise=0.5, resistance=0, network="stand-in")
    terms = analyse(trials, study[1])["change_model"].set_index("term")
    assert terms["low"][INTERACTION] < 0 < terms["high"][INTERACTION]
    assert terms["low"]["prediction_error"] > 0


def test_repeated_and_missing_trials_give_a_row_for_each_complete_trait(reference):
    network = get_network(reference / "traits")
    trials = simulate("base", participants=1, trials=60, noise=1, network=network)
    lost = trials["trait"][0]
    trials.loc[trials["trait"] == lost, "rerating"] = np.nan
    fits = pd.DataFrame({"participant": ["sim001"], "model": "base", "alpha": 0.2})
    result = analyse(trials, fits, network=network)
    assert result["change_data"]["rating"].tolist() == trials["rating"][1:30].tolist()
    for skipped in ("not compared", "needs other participants", "at least 5 participants"):
        assert skipped in said(result)


def test_without_reratings_the_rest_is_written(study, tmp_path):
    trials = study[0].query("participant <= 'sim006'").drop(columns="rerating")
    result = analyse(trials, study[1], tmp_path / "new", model="backward")
    assert {path.stem for path in (tmp_path / "new").iterdir()} == set(result)
    assert "needs a rerating column" in " ".join(pd.read_csv(tmp_path / "new" / "findings.csv")["finding"])
    assert len(result["comparison"]) == 3 and list(result["parameters"]) == ["participant", "alpha_pos", "alpha_neg"]


def test_pooled_fits_are_analysed_but_not_compared(study):
    trials, fits = study[0].query("participant <= 'sim003'"), study[1].query("model == 'mixture'")
    result = analyse(trials, fits.assign(pooled=True))
    assert result["comparison"].empty and "Pooled estimates" in said(result) and len(result["rate_test"]) == 1


def test_mismatched_inputs_are_refused(study, reference):
    trials, fits = study
    with pytest.raises(InputError, match="fitted to other trials"):
        analyse(simulate("mixture", participants=2, seed=9, network="stand-in"), fits)
    with pytest.raises(InputError, match="another network"):
        analyse(trials, fits, network=reference / "traits")
    with pytest.raises(InputError, match="not been downloaded"):
        analyse(trials, fits[["participant", "model", "alpha"]].dropna())
    with pytest.raises(InputError, match="not a model of the trait task"):
        analyse(trials, pd.read_csv(reference / "approval" / "parameters.csv").head(1))
    with pytest.raises(InputError, match="no groups of raters"):
        analyse(trials, fits, groups="1,2")
    with pytest.raises(InputError, match="between 0 and 1"):
        simulate("mixture", resistance=2)


def test_it_can_be_cancelled_and_names_its_extra(study, monkeypatch):
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        analyse(*study, cancel=cancel, progress=lambda done, total: cancel.set())
    monkeypatch.setitem(sys.modules, "mixedlm", None)
    with pytest.raises(InputError, match=r"pip install.*\[analysis\]"):
        analyse(*study)
