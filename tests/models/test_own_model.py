"""A model declared outside the package gets everything that the built-in ones get."""

import math

import pytest

from sociometer.models import InputError, MoodModel, Parameter, fit, held_out, readouts, simulate, trace
from sociometer.models.model import REGISTRY


@pytest.fixture(scope="module")
def own():
    class Echo(MoodModel):
        key = "echo"

        echo = Parameter(0.6, (0, 0.99), plausible=(0.3, 0.8))
        gain = Parameter(0.15, (0, 1), plausible=(0.1, 0.2))

        @staticmethod
        def step(p, trial, state, now):
            now.expectation = state[0, trial.group]
            now.prediction_error = 0.0 if math.isnan(trial.feedback) else trial.feedback - now.expectation
            now.mood = p.echo * now.mood + p.gain * now.prediction_error

    yield Echo
    del REGISTRY["echo"]


def test_it_is_fitted_pooled_sampled_and_explained(own):
    trials = simulate("echo", participants=5)
    fits = fit(trials, own, pool=True)
    assert fits["echo_group_mean"][0] == pytest.approx(0.6, abs=0.1)
    assert trace(trials, fits)[["rating", "self_esteem"]].corr().iloc[0, 1] > 0.7
    one = trials[:192]
    assert fit(one, own, intervals=True).eval("0.1 < gain_low < gain_high < 0.2").all()
    assert held_out(one, own).eval("rating_error < constant_error").all()
    assert len(readouts(one, own)) == 5


def test_a_rule_that_does_not_compile_names_the_cause(own):
    class Broken(own):
        key = "broken"

        @staticmethod
        def step(p, trial, state, now):
            now.mood = p.misspelt

    with pytest.raises(InputError, match="misspelt"):
        simulate(Broken)
    del REGISTRY["broken"]


def test_a_built_in_key_cannot_be_taken():
    with pytest.raises(InputError, match="already a model called belief"):
        type("Mine", (MoodModel,), {"key": "belief"})


def test_a_subclass_cannot_pass_for_its_parent(own):
    with pytest.raises(InputError, match="Changed needs a key of its own"):
        fit(simulate(trials=24), type("Changed", (own,), {}))
