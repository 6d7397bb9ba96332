"""Low et al.'s associative models: self-esteem is a fading sum of prediction errors."""

import math
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit

from sociometer.models.approval.likelihoods import SIGMOID
from sociometer.models.approval.mood import MoodModel
from sociometer.models.model import Fixed, Run
from sociometer.models.parameter import Parameter
from sociometer.models.person import Person


def _rate(symbol: str, label: str, news: str) -> Parameter:
    doc = f"Raising it moves a group's value further after {news}."
    return Parameter(0.1, (0, 1), plausible=(0.02, 0.25), scale="near-zero", symbol=symbol, label=label, doc=doc)


def _expectation_weight() -> Parameter:
    return Parameter(
        0.02,
        (-1, 1),
        softbounds=(-0.2, 0.2),
        plausible=(-0.04, 0.04),
        symbol="w ev",
        label="Weight of expectations",
        doc="Raising it lets expecting approval lift self-esteem by itself.",
    )


class AssociativeModel(MoodModel):
    """Each group has a value V. On each trial, with feedback R (0.5 if there is none) and δ = R − V:

    S ← γ·S + w1·(w3·δ + (1 − w3)·competence error) + w_ev·(w3·V + (1 − w3)·action value)
    V ← V + η·δ
    """

    fixed: ClassVar[Fixed] = {"w3": 1.0, "w_ev": 0.0}

    gamma = Parameter(
        0.7,
        (0, 1),
        plausible=(0.35, 0.9),
        scale="near-one",
        role="retention",
        symbol="γ",
        label="Memory for surprises",
        doc="Raising it makes each surprise linger longer in self-esteem.",
    )
    w1 = Parameter(
        0.12,
        (0, 2),
        softbounds=(0, 0.6),
        plausible=(0.05, 0.16),
        scale="near-zero",
        role="reaction",
        symbol="w₁",
        label="Weight of a surprise",
        doc="Raising it makes each surprise move self-esteem further.",
    )

    @staticmethod
    def step(p: Any, trial: Any, state: np.ndarray, now: Any) -> None:
        value = state[0, trial.group]
        error = (0.5 if math.isnan(trial.feedback) else trial.feedback) - value
        side = 0.0 if math.isnan(trial.prediction) else 2 * trial.prediction - 1
        # The competence error is side·δ, and the action value is 0.5 + side·(V − 0.5).
        blend = p.w3 + (1 - p.w3) * side
        now.mood = p.gamma * now.mood + p.w1 * blend * error + p.w_ev * (0.5 + blend * (value - 0.5))
        now.expectation, now.prediction_error = value, error
        state[0, trial.group] += (p.eta_pos if error > 0 else p.eta_neg) * error


class Associative(AssociativeModel):
    """One learning rate for approval and disapproval."""

    key = "associative"
    title = "Associative"
    fixed: ClassVar[Fixed] = {**AssociativeModel.fixed, "eta_pos": "eta", "eta_neg": "eta"}

    eta = _rate("η", "Learning rate", "each surprise")


class TwoRatesFixedBias(AssociativeModel):
    """Separate rates for good and bad news, and no bias in predictions."""

    key = "two-rates-fixed-bias"
    title = "Two rates, no bias"
    fixed: ClassVar[Fixed] = {**AssociativeModel.fixed, "choice_bias": 0.0}

    eta_pos = _rate("η+", "Learning from good news", "more approval than expected")
    eta_neg = _rate("η−", "Learning from bad news", "less approval than expected")


class TwoRates(TwoRatesFixedBias):
    """Separate rates for good and bad news."""

    key = "two-rates"
    title = "Two rates"
    fixed = AssociativeModel.fixed
    nests = [Associative, TwoRatesFixedBias]


class TwoRatesExpectation(TwoRates):
    """Two rates, and expectations themselves move self-esteem."""

    key = "two-rates-expectation"
    title = "Two rates and expectations"
    fixed = {"w3": 1.0}
    nests = [TwoRates]

    w_ev = _expectation_weight()


class Competence(Associative):
    """Predicting correctly moves self-esteem, as well as being approved of."""

    key = "competence"
    title = "Competence"
    fixed = {"w_ev": 0.0, "eta_pos": "eta", "eta_neg": "eta"}
    nests = [Associative]

    w3 = Parameter(
        0.6,
        (0, 1),
        plausible=(0.2, 0.8),
        symbol="w₃",
        label="Approval over being right",
        doc="Raising it makes approval matter more, and predicting correctly less.",
    )

    @classmethod
    def objection(cls, person: Person) -> str | None:
        return super().objection(person) or (
            None if person.has("predictions") else f"The {cls.key} model needs predictions, and there are none."
        )


class CompetenceExpectation(Competence):
    """Competence, and expectations themselves move self-esteem."""

    key = "competence-expectation"
    title = "Competence and expectations"
    fixed = {"eta_pos": "eta", "eta_neg": "eta"}
    nests = [Competence]

    w_ev = _expectation_weight()


class Sigmoid(Associative):
    """The associative model with the belief model's curve: a rating is σ(m·(S + noise + B))."""

    key = "sigmoid"
    title = "Associative, sigmoid ratings"
    likelihood = SIGMOID
    fixed = {**Associative.fixed, "w1": 1.0, "w0": 0.0}
    latent_range = (-5.0, 5.0)

    m = Parameter(
        0.7,
        (0.02, 20),
        softbounds=(0.1, 6),
        plausible=(0.3, 1.1),
        scale="log",
        role="reaction",
        symbol="m",
        label="Sensitivity of ratings",
        doc="Raising it makes ratings swing further for the same surprise.",
    )
    B = Parameter(
        0.3,
        (-10, 10),
        softbounds=(-4, 4),
        plausible=(-0.4, 1.2),
        symbol="B",
        label="Positive bias",
        doc="Raising it gives a higher rating after the same surprises.",
    )
    sigma = Parameter(
        0.35,
        (0.01, 20),
        softbounds=(0.03, 3),
        plausible=(0.2, 0.6),
        scale="log",
        symbol="σ",
        label="Noise in ratings",
        doc="Raising it scatters ratings more widely around self-esteem.",
    )

    def self_esteem(self, run: Run) -> np.ndarray:
        return expit(self.m * (run["mood"] + self.B))
