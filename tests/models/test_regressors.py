import json

import numpy as np
import pandas as pd
import pytest
from nilearn.glm import compute_contrast
from nilearn.glm.first_level import make_first_level_design_matrix, run_glm

from sociometer.models import InputError, get_network, regressors, simulate, trace
from sociometer.models.traits.designs import DESIGNS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NAMES = {"sim001": "P-01", "sim002": "Zoë 2", "sim003": "007"}
FITS = pd.DataFrame(
    {
        "participant": list(NAMES.values()),
        "model": "mixture",
        "alpha_pos": [0.1, 0.2, 0.6],
        "alpha_neg": [0.02, 0.04, 0.12],
        "phi": [0.1, 0.8, 0.9],
        "network": "stand-in",
    }
)
GROUP = FITS.assign(alpha_pos=0.3, alpha_neg=0.06, phi=0.8)
FRAMES = np.arange(0, 430, 1.7)


@pytest.fixture(scope="module")
def trials():
    """Four runs of 37 trials with jittered onsets, and a missed rating in the first."""
    table = simulate("mixture", participants=3, noise=1, network="stand-in").replace({"participant": NAMES})
    gaps = 2 + np.random.default_rng(0).exponential(1, (2, 12, 37))
    rating = (5 + gaps.sum(axis=0)).cumsum(axis=1).round(3) - 5
    table = table.assign(
        run=(table["trial"] - 1) // 37 + 1,
        rating_onset=rating.ravel(),
        feedback_onset=(rating + 3 + gaps[0] / 2).ravel(),
    )
    table.loc[table["trial"] == 5, "rating"] = np.nan
    return table


@pytest.fixture(scope="module")
def folder(trials, tmp_path_factory):
    path = tmp_path_factory.mktemp("regressors")
    regressors(trials, FITS, path)
    return path


def events_of(folder, design, run=1, subject="P01"):
    return pd.read_csv(
        folder / design / f"sub-{subject}/func/sub-{subject}_task-feedback_run-{run}_events.tsv", sep="\t"
    )


def design_matrix(events, drift=None):
    return make_first_level_design_matrix(FRAMES, events, hrf_model="spm", drift_model=drift)


def scale(values, run):
    return (values - values.groupby(run).transform("mean")) / values.std()


@pytest.mark.parametrize(
    ("design", "at_rating", "at_feedback"),
    [
        ("pe", "", "prediction_error missed_at_feedback"),
        ("components", "rlse missed_at_rating", "feedback missed_at_feedback"),
        ("signed-pe", "", "positive_prediction_error negative_prediction_error missed_at_feedback"),
        ("outdegree", "", "feedback outdegree feedback_x_outdegree missed_at_feedback"),
        ("change", "", "positive_change negative_change no_change outdegree no_change_x_outdegree missed_at_feedback"),
        ("familiarity", "familiarity missed_at_rating", ""),
        ("uncertainty", "uncertainty missed_at_rating", ""),
    ],
)
def test_each_design_has_the_papers_variables_and_full_rank_in_nilearn(folder, trials, design, at_rating, at_feedback):
    events, own = events_of(folder, design), trials.head(37)
    assert list(events) == ["onset", "duration", "trial_type", "modulation"]
    for phase, seconds, names in (("rating", 3, at_rating), ("feedback", 2, at_feedback)):
        rows = events[events["duration"] == seconds]
        assert set(rows["trial_type"]) == {f"{phase}_event", *names.split()}
        assert rows["onset"].unique() == pytest.approx(own[f"{phase}_onset"].to_numpy())
        assert rows["onset"][rows["trial_type"] == f"missed_at_{phase}"].tolist() in (
            [],
            pytest.approx([own[f"{phase}_onset"][4]]),
        )
    assert np.linalg.matrix_rank(design_matrix(events)) == len(DESIGNS[design]) + 1


def test_modulators_are_the_trace_scaled_in_the_person_and_centred_in_the_run(folder, trials):
    own = trace(trials, GROUP).query("participant == 'Zoë 2'")
    network = get_network("stand-in")
    own["outdegree"], change = network.outdegree[network.index(own["trait"])], own["rerating"] - own["rating"]
    expected = {
        ("pe", "prediction_error"): own["prediction_error"],
        ("components", "rlse"): own["rlse"],
        ("signed-pe", "negative_prediction_error"): np.maximum(-own["prediction_error"], 0),
        ("outdegree", "feedback_x_outdegree"): scale(own["feedback"], own["run"]) * scale(own["outdegree"], own["run"]),
        ("change", "positive_change"): np.maximum(change, 0),
        ("change", "no_change_x_outdegree"): own["outdegree"][change == 0],
        ("familiarity", "familiarity"): own["familiarity"],
        ("uncertainty", "uncertainty"): own["uncertainty"],
    }
    for (design, name), values in expected.items():
        events = pd.concat([events_of(folder, design, run, "Zoe2") for run in (1, 2, 3, 4)])
        found = events["modulation"][events["trial_type"] == name]
        assert found.to_numpy() == pytest.approx(scale(values, own["run"]).dropna().to_numpy(), abs=1e-8), name


def test_own_parameters_are_each_persons(trials):
    events = regressors(trials, FITS, designs="pe", parameters="own")["events"]
    own = trace(trials, FITS).query("participant == '007'")
    found = events.query("participant == '007' and trial_type == 'prediction_error'")["modulation"]
    assert found.to_numpy() == pytest.approx(scale(own["prediction_error"], own["run"]).to_numpy())


def test_nilearn_recovers_an_effect_planted_without_the_files(folder, trials):
    from scipy.stats import gamma

    own = trace(trials, GROUP).query("participant == 'P-01'")
    errors, rng, contrasts = scale(own["prediction_error"], own["run"]), np.random.default_rng(1), []
    for run in (1, 2, 3, 4):
        lag = FRAMES[:, None] - own["feedback_onset"][own["run"] == run].to_numpy()
        response = sum(sign * (gamma.cdf(t, 6) - gamma.cdf(t, 16) / 6) for sign, t in ((1, lag), (-1, lag - 2))) * 1.2
        effect = response @ errors[own["run"] == run]
        voxels = 100 + np.outer(effect, [2, 0]) + response.sum(axis=1)[:, None] + rng.normal(0, 0.5, (len(FRAMES), 2))
        matrix = design_matrix(events_of(folder, "pe", run), drift="cosine")
        contrasts.append(
            compute_contrast(*run_glm(voxels, matrix.to_numpy()), matrix.columns == "prediction_error", "t")
        )
    total = sum(contrasts[1:], contrasts[0])
    assert total.effect_size().ravel() / 4 == pytest.approx([2, 0], abs=0.15)
    assert total.z_score()[0] > 10 and abs(total.z_score()[1]) < 2.5


def test_the_correlations_are_those_of_nilearns_design_matrix(folder):
    reported = pd.read_csv(folder / "correlations.csv").query("design == 'components'")
    matrices = [
        design_matrix(events).loc[: events["onset"].max() + 10].loc[events["onset"].min() :].corr()
        for subject in ("P01", "Zoe2", "007")
        for events in (events_of(folder, "components", run, subject) for run in (1, 2, 3, 4))
    ]
    mean = pd.concat(matrices).groupby(level=0).mean()
    assert len(reported) == 15
    assert reported["mean_r"].tolist() == pytest.approx(
        [mean.loc[first, second] for first, second in zip(reported["first"], reported["second"], strict=True)], abs=0.03
    )


def test_fsl_files_and_sidecars_agree_with_the_events(folder):
    events, stem = events_of(folder, "pe", 2), "sub-P01_task-feedback_run-2"
    for name, rows in events.groupby("trial_type"):
        columns = np.loadtxt(folder / "pe/sub-P01/fsl" / f"{stem}_{name}.txt")
        assert columns == pytest.approx(rows[["onset", "duration", "modulation"]].to_numpy())
    assert np.loadtxt(folder / "pe/sub-P01/fsl" / f"{stem}_missed_at_feedback.txt").tolist() == [0, 0, 0]
    sidecar = json.loads((folder / "pe/sub-P01/func" / f"{stem}_events.json").read_text(encoding="utf-8"))
    assert set(events["trial_type"]) < set(sidecar["trial_type"]["Levels"])
    assert sidecar["modulation"]["Model"]["alpha_pos"] == pytest.approx(0.3)
    assert "model-labelled" in sidecar["modulation"]["Model"]["network"]


def test_a_trial_without_feedback_has_no_feedback_events(trials):
    silent = trials.copy()
    silent.loc[7, ["feedback", "feedback_onset"]] = np.nan
    counts = regressors(silent, FITS, designs="outdegree")["events"]["trial_type"].value_counts()
    assert counts[["rating_event", "feedback_event", "outdegree"]].tolist() == [444, 443, 443]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.drop(columns="feedback_onset"), "no feedback_onset.*never made up"),
        (lambda t: t.assign(rating_onset=t["rating_onset"].mask(t.index == 2)), "P-01, trial 3: rating_onset is empty"),
        (lambda t: t.drop(columns="run"), "trial 38.*goes back in time"),
        (lambda t: t.assign(run="first"), "whole number"),
        (
            lambda t: t.assign(rating_onset=t["rating_onset"] * 1e3, feedback_onset=t["feedback_onset"] * 1e3),
            "millisec",
        ),
        (lambda t: t.assign(feedback_onset=t["rating_onset"] - 1), "must come after"),
        (lambda t: t.replace({"participant": {"007": "p_01"}}), "'P-01' and 'p_01' would share"),
        (lambda t: t.replace({"participant": {"007": "../.."}}), "needs 1 to 60 letters"),
    ],
)
def test_unusable_timing_and_names_are_refused_before_anything_is_written(trials, tmp_path, spoil, message):
    with pytest.raises(InputError, match=message):
        regressors(spoil(trials), FITS, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_change_design_needs_reratings(trials):
    first_only = trials.drop(columns="rerating")
    tables = regressors(first_only, FITS)
    assert set(tables["events"]["design"]) == set(DESIGNS) - {"change"}
    assert tables["findings"]["finding"].str.contains("change design was left out").any()
    with pytest.raises(InputError, match="needs a rerating column"):
        regressors(first_only, FITS, designs=["change"])


def test_an_export_replaces_its_own_files_but_is_never_mixed_with_another(trials, tmp_path):
    regressors(trials, FITS, tmp_path, designs="pe")
    before = events_of(tmp_path, "pe")
    regressors(trials, FITS, tmp_path, designs="pe", parameters="own")
    after = events_of(tmp_path, "pe")
    assert not after.equals(before)
    with pytest.raises(InputError, match=r"sub-007.*not part of this export"):
        regressors(trials.query("participant != '007'"), FITS, tmp_path, designs="pe")
    assert events_of(tmp_path, "pe").equals(after)
    assert not list(tmp_path.glob(".*"))
