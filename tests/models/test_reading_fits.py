import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sociometer.models import InputError, fit, simulate, trace
from sociometer.models.data import Ambiguous, read_fits, table_bytes
from sociometer.models.data.kinds import sort_files
from sociometer.models.data.origin import origin


def upload(text, name="fits.csv"):
    return name, text.replace(" / ", "\n").encode()


BELIEF = {
    "Tpred": 0.3,
    "Bpred": 0.1,
    "decayCoeffGroups": 0.2,
    "decayCoeffSelf": 0.8,
    "weightSelf": 5,
    "sensi": 2,
    "sesh": 1.5,
}
OUR_BELIEF = {"temperature": 0.15, "choice_bias": 0.1, "lam": 0.2, "zeta": 0.8, "w": 5, "m": 2, "B": 1.5}
VALUES = {"acc0max": 0.8, "acc0min": 0.3, "eta": 0.1, "gam": 0.7, "wexp": 1e-5, "sig": 0.08}
OUR_VALUES = {"p_max": 0.8, "p_min": 0.3, "eta": 0.1, "gamma": 0.7, "temperature": 0.2, "choice_bias": 0.1}
AUTHORS = {
    "belief-n2": (BELIEF | {"a0min": 0.5, "a0max": 1.5}, OUR_BELIEF | {"p_min": 0.25, "p_max": 0.75}),
    "belief-free-n0": (
        BELIEF | {"n0": 10, "a0min": 2, "a0max": 7},
        OUR_BELIEF | {"n0": 10, "p_min": 0.2, "p_max": 0.7},
    ),
    "associative": (
        VALUES | {"SEb": 0.6, "wrpe": 0.05, "Tresp": 0.2, "Hresp": 0.6},
        OUR_VALUES | {"w0": 0.6, "w1": 0.1, "sigma": 0.08},
    ),
    "sigmoid": (
        VALUES | {"Tresp": 0.2, "Hresp": 0.6, "sensi": 1.5, "sesh": 0.4},
        OUR_VALUES | {"m": 3, "B": 0.2, "sigma": 0.04},
    ),
    "competence": (
        VALUES | {"SEb": 0.6, "wrpe": 0.05, "wa": 0.4, "Tau": 0.2, "SSB": 0.6},
        OUR_VALUES | {"w0": 0.6, "w1": 0.05, "w3": 0.4, "sigma": 0.08},
    ),
    "base": ({"LR": 0.3}, {"alpha": 0.3}),
    "mixture": ({"posLR": 0.3, "negLR": 0.1, "mix": 0.6}, {"alpha_pos": 0.3, "alpha_neg": 0.1, "phi": 0.6}),
}


@pytest.mark.parametrize("model", AUTHORS)
def test_the_authors_tables_are_converted(model):
    theirs, ours = AUTHORS[model]
    row = read_fits(("f.csv", pd.DataFrame([{"ptN": 1} | theirs]).to_csv().encode())).iloc[0]
    assert (row["participant"], row["model"]) == ("1", model)
    assert row[list(ours)].to_dict() == pytest.approx(ours)


def test_two_rates_do_not_say_which_model_made_them():
    source = upload("subID,posLR,negLR / 7,0.3,0.1")
    with pytest.raises(Ambiguous, match="--model") as question:
        read_fits(source)
    assert list(question.value.choices) == ["asymmetric", "overall", "forward", "backward"]
    assert read_fits(source, model="forward").iloc[0].tolist() == ["7", "forward", 0.3, 0.1]
    with pytest.raises(InputError, match="not of mixture"):
        read_fits(source, model="mixture")


def test_other_peoples_models_and_columns_are_kept():
    fits = read_fits(upload("ID;Model;BIC;site / NA;Two Rates;1.234,5;x / NA;My model;-3,5;y"))
    assert fits.to_dict("list") == {
        "participant": ["NA", "NA"],
        "model": ["two-rates", "My model"],
        "bic": [1234.5, -3.5],
        "site": ["x", "y"],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,model,zeta / a,belief,0.5 / b,belief,1.5", "row 3, column 'zeta': 1.5 is outside 0 to 0.999"),
        ("id,model,bic / a,belief,1 / a,belief,2", "row 3: 'a' has a second fit"),
        ("id,model,bic / a,belief,low", "row 2, column 'bic': 'low' is not a number"),
        ('id,model,bic / a,belief,"1,234" / b,belief,99.5', "thousands or a decimal"),
        ("id,score / a,1", "no model column"),
        ("ptN,a0min,a0max / 1,1,1", "no column decayCoeffGroups"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_fits(upload(text))


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_fits_read_back_to_the_same_trace(kind):
    trials = simulate("belief", participants=3, trials=24)
    trials["participant"] = trials["participant"].map({"sim001": "007", "sim002": "NA", "sim003": "=1+1"})
    trials["rating"] = (trials["rating"] * 6).round() - 3
    fits = fit(trials, "belief", scale=(-3, 3), groups=["2", "1", "3", "4"], jobs=1)
    saved = ("fits", table_bytes(fits, kind))
    assert_frame_equal(read_fits(saved), read_fits(fits))
    assert_frame_equal(trace(("trials", table_bytes(trials, kind)), saved), trace(trials, fits), rtol=1e-12)


def test_files_are_told_apart_by_their_columns():
    kinds = {
        "trials": ["id,feedback,rating / a,1,1", "participant,slider.response / a,1 / a,0"],
        "fits": ["id,model,bic / a,belief,1", "subID,posLR,negLR / 1,0.1,0.2"],
        "people": ["id,group,age / a,patient,30 / b,control,31"],
        "network": ["source,target / a,b", "trait,community / a,1", ",a,b,c / a,0,1,0 / b,0,0,1 / c,1,0,0"],
    }
    files = {kind: [upload(text) for text in texts] for kind, texts in kinds.items()}
    assert sort_files([file for some in files.values() for file in some]) == files


def test_simulated_trials_are_known_by_their_names():
    trials = simulate("belief", participants=2, trials=8)
    assert origin(trials) == "simulated"
    assert origin(trials.replace({"participant": {"sim002": "Simon"}})) is None
