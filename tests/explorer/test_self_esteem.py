from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from sociometer.explorer import SelfEsteem, Workspace
from sociometer.explorer.pages.live.presets import presets
from sociometer.explorer.pages.self_esteem import feedback
from sociometer.models import InputError, fit, get_model, get_scenario, simulate, trace


def preset_runs(key):
    """The curve, the band's width and the errors of a preset, on ten shuffles of the published task."""
    preset = presets("self_esteem")[key]
    model = get_model(preset["model"])(**preset["values"])
    for seed in range(10):
        run = model.run(get_scenario("published").deal(np.random.default_rng(seed)))
        low, high = model.band(run)
        yield run["self_esteem"], high - low, run["prediction_error"]


def test_drift_moves_slowly_within_noisy_ratings():
    for curve, width, _ in preset_runs("drift"):
        step = abs(np.diff(curve)).mean()
        assert np.ptp(curve) > 8 * step and width.mean() > 10 * step


def test_following_tracks_each_surprise_closely():
    for curve, width, error in preset_runs("following"):
        assert np.corrcoef(np.diff(curve), error[1:])[0, 1] > 0.7
        assert width.mean() < np.ptp(curve) / 4


def test_brittle_sits_at_the_ceiling_and_drops_after_disapproval():
    for curve, _, error in preset_runs("brittle"):
        change = np.diff(curve)
        assert np.median(curve) > 0.95 and change.min() < -0.2
        assert error[1:][change.argmin()] < -0.4


def test_python_sets_parameters_and_takes_the_trace():
    page = SelfEsteem(model="associative", gamma=0.2, scenario="recovery", length=60)
    before = page.trace()
    assert len(before) == 60 and set(before["model"]) == {"associative"} and page.model.gamma == 0.2
    page.model.w0 += 0.1
    np.testing.assert_allclose(page.trace()["self_esteem"], before["self_esteem"] + 0.1)
    assert SelfEsteem(model="associative").model.w0 != page.model.w0
    with pytest.raises(InputError, match="no parameter zeta"):
        SelfEsteem(model="associative", zeta=0.5)


def test_dealing_replaces_or_adds_one_trial_and_leaves_the_past_alone():
    page = SelfEsteem(scenario="10:0,0")
    before = page.trace()
    page.deal(11, 2, True)
    pd.testing.assert_frame_equal(page.trace().head(10), before)
    page.deal(4, 1, True)
    page.deal(40, 1, True)
    after = page.trace()
    assert list(after.loc[after["feedback"] == 1, ["trial", "group"]].itertuples(index=False)) == [(4, "1"), (11, "2")]
    page.seed = 1
    assert page.trace()["feedback"].tolist() == [0] * 10


def test_phases_survive_the_editor():
    assert feedback.to_rows("48:0.85,0.07;12:0.2") == [[48, 85, 7], [12, 20, 20]]
    assert feedback.from_rows([[48, 85, 7], [12, 20, 20]]) == "48:0.85,0.07;12:0.2,0.2"


@pytest.fixture(scope="module")
def files(reference):
    return reference / "approval" / "trials.csv", reference / "approval" / "parameters.csv"


def test_a_participant_shows_their_own_trace(files):
    page = SelfEsteem(*files)
    assert page.layout and page.who.name == "belief_1"
    page.show("competence_1")
    expected = trace(*files).query("participant == 'competence_1'").reset_index(drop=True)
    pd.testing.assert_frame_equal(page.trace(), expected, check_dtype=False, check_like=True)
    page.model.w0 = 0.1
    page.show("competence_1")
    assert page.model.w0 != 0.1, "moving a slider must not change the fit"
    page.show(model="belief")
    assert "not fitted" in page.caption()


def test_a_fit_without_trials_runs_on_simulated_feedback(files):
    page = SelfEsteem(fits=files[1], participant="belief_2")
    assert page.model.w == 21.396 and len(page.trace()) == 192 and "simulated" in page.view.title


def test_a_failed_fit_does_not_hide_a_good_one(files):
    good = pd.read_csv(files[1]).query("participant == 'belief_2'")
    failed = pd.DataFrame([{"participant": "belief_2", "model": "competence", "notes": "Not fitted."}])
    assert list(SelfEsteem(fits=pd.concat([failed, good])).who.fits) == ["belief"]


def test_a_refusal_leaves_the_page_as_it_was():
    trials = pd.DataFrame({"participant": "007", "feedback": [1, 0, 1], "rating": [5, 2, 6]})
    page = SelfEsteem(trials, scale=(1, 7))
    for arguments, cause in [(("7",), "no participant 7"), ((None, "competence"), "needs predictions")]:
        with pytest.raises(InputError, match=cause):
            page.show(*arguments)
    assert (page.who.name, page.model.key, page.trace()["rating"].tolist()) == ("007", "belief", [5, 2, 6])
    page.workspace.trials = None
    assert page.who is None and len(page.trace()) == 192


def test_a_simulated_participant_is_labelled_on_the_picture():
    assert SelfEsteem(simulate(trials=20)).view.title == "Self-esteem: sim001 (simulated)"


def test_a_link_keeps_the_pinned_run_unless_it_is_a_participants():
    page = SelfEsteem(model="associative", gamma=0.123)
    page.view.pin()
    page.model = "belief"
    opened = SelfEsteem(workspace=Workspace(query=dict(parse_qsl(page.settings.link().partition("?")[2]))))
    assert opened.layout is not None
    assert (opened.view.pinned.key, opened.view.pinned.values()) == ("associative", page.view.pinned.values())
    for wrong in ("mixture,phi:0.5", "belief,self:1", "belief,zeta", "belief,zeta:nan"):
        assert "pinned" in opened.settings.apply({"pinned": wrong})
    opened.settings.apply({"pinned": ""})
    assert opened.view.pinned is None

    trials = simulate(trials=24)
    page = SelfEsteem(trials, fit(trials))
    page.view.pin()
    page.leave()
    assert page.view.pinned is not None and "pinned" not in page.settings.link()
