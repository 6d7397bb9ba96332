import base64
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.live.saving import run_html
from sociometer.models import (
    ApprovalPerson,
    InputError,
    MoodModel,
    Parameter,
    all_models,
    fitted,
    get_model,
    get_scenario,
)

KEYS = [model.key for model in all_models("approval") if model.__module__.startswith("sociometer.")]


def sent(view):
    """The message as the browser reads it."""

    def unpack(value):
        return np.frombuffer(base64.b64decode(value["base64"]), value["type"]) if "base64" in value else value

    return json.loads(view.stage.packed, object_hook=unpack)


@pytest.fixture(scope="module")
def view():
    return ApprovalView()


@pytest.fixture(scope="module")
def cases(reference):
    folder = reference / "approval"
    pairs = fitted(folder / "trials.csv", folder / "parameters.csv", groups="1,2,3,4")
    return {model.key: (model, person) for model, person in pairs}, pd.read_csv(folder / "trace.csv")


@pytest.mark.parametrize("key", KEYS)
def test_the_browser_is_sent_the_reference_trace(view, cases, key):
    (model, person), expected = cases[0][key], cases[1]
    expected = expected[expected["participant"] == person.name]
    view.param.update(model=model, person=person, observed=True)
    run = sent(view)
    np.testing.assert_allclose(run["esteem"][1:], expected["self_esteem"].clip(0, 1), atol=1e-6)
    np.testing.assert_allclose(run["prediction_error"][1:], expected["prediction_error"], atol=1e-6)
    np.testing.assert_allclose(run["chance"][1:], expected["p_approve"], atol=1e-6)
    np.testing.assert_allclose(view.trace()["self_esteem"], expected["self_esteem"], atol=1e-8)
    assert all(card["summary"] and card["title"] for card in run["cards"].values())


def test_ratings_and_the_band_are_on_the_persons_own_scale():
    person = ApprovalPerson.of([-1, 0, 0], [np.nan, 1, 0], rating=[0.5, 1, 0], scale=(1, 7), step=1 / 6)
    view = ApprovalView(get_model("associative")(w0=0.5, sigma=0.1), person, observed=True)
    run = sent(view)
    np.testing.assert_allclose(run["rating"][1:], [4, 7, 1])
    low, high = stats.norm(4, 0.6).interval(0.9)
    np.testing.assert_allclose([run["band"]["low"][0], run["band"]["high"][0]], [low - 0.5, high + 0.5], 1e-6)
    # They made no predictions, so the prediction rule has nothing behind it.
    assert run["cards"]["prediction"]["title"] == "Expected approval"


@pytest.mark.parametrize(("step", "most"), [(0.01, 0.94), (1 / 6, 1)])
def test_the_band_holds_nine_ratings_in_ten_once_they_are_rounded(view, step, most):
    person = replace(get_scenario("published").deal(np.random.default_rng(1), 5000), step=step)
    view.param.update(model="belief", person=person, observed=False)
    run = sent(view)
    inside = (run["band"]["low"] <= run["rating"]) & (run["rating"] <= run["band"]["high"])
    assert 0.88 < inside[~np.isnan(run["rating"])].mean() <= most


def test_a_change_is_one_small_message_on_the_same_feedback():
    view = ApprovalView()
    before, messages = sent(view), []
    view.stage.param.watch(lambda event: messages.append(event.new), "packed")
    view.model.param.update(zeta=0.3, w=40)
    assert len(messages) == 1 and len(messages[0]) < 40_000
    np.testing.assert_array_equal(sent(view)["feedback"], before["feedback"])
    assert abs(sent(view)["esteem"] - before["esteem"]).max() > 0.1


def test_a_pinned_run_stays_put_and_follows_new_feedback():
    view = ApprovalView(plots=["esteem"])
    before = sent(view)["esteem"]
    view.pin()
    view.model.zeta = 0.2
    np.testing.assert_array_equal(sent(view)["other"]["y"], before[1:])
    assert sent(view)["other_label"] == "Pinned: ζ 0.8"
    view.model = "associative"
    view.stream("rejection", trials=50)
    expected = get_model("belief")().run(view.person)["self_esteem"]
    np.testing.assert_allclose(sent(view)["other"]["y"], expected, atol=1e-6)
    assert sent(view)["other_label"] == "Pinned: Belief"


def test_phases_are_marked_where_they_begin():
    view = ApprovalView(plots=["feedback"])
    view.stream("10:1;30:0", trials=80)
    assert sent(view)["phases"] == {"x": [0.5, 20.5], "label": ["100 %", "0 %"]}
    np.testing.assert_array_equal(sent(view)["feedback"][20:22], [1, 0])


def test_a_users_model_needs_no_other_change(view):
    class Echo(MoodModel):
        title = "Echo"
        gain = Parameter(0.2, (0, 1))

        @staticmethod
        def step(p, trial, state, now):
            now.expectation = state[0, trial.group]
            now.prediction_error = trial.feedback - now.expectation
            now.mood = p.gain * now.prediction_error

    Echo.key = "echo"  # set afterwards, so that other tests do not find it among the models
    view.param.update(model=Echo(w0=0.5), person=ApprovalPerson.of([0, 0], [1, 0]), observed=False)
    np.testing.assert_allclose(sent(view)["esteem"], [0.5, 0.55, 0.35], atol=1e-6)


def test_the_largest_run_saves_in_under_3_mb_and_text_stays_text():
    view = ApprovalView(title="</script><b>", show_simulated=True)
    view.stream("10000:" + ",".join(["0.5"] * 50))
    view.pin()
    html = run_html(view.stage, "<b>title</b>", "<b>note</b>")
    assert len(html.encode()) < 3_000_000
    assert "<b>title" not in html and "<b>note" not in html and "</script><b>" not in html


@pytest.mark.parametrize("options", [{"plots": ["pie"]}, {"plots": []}, {"model": "mixture"}, {"model": "nope"}])
def test_a_wrong_plot_or_model_is_refused(options):
    with pytest.raises(InputError):
        ApprovalView(**options)
