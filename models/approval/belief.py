"""Low et al.'s belief models: surprises about each group are evidence about the self."""

import math
from typing import Any

import numpy as np
from scipy.special import betaincinv, expit, logit

from sociometer.models.approval.likelihoods import BELIEF
from sociometer.models.approval.model import ApprovalModel, starting_expectation
from sociometer.models.compiling import helper
from sociometer.models.model import Run
from sociometer.models.parameter import Parameter


@helper
def _start(p: Any, state: np.ndarray, now: Any, n0: float) -> None:
    groups = state.shape[1]
    for group in range(groups):
        expected = starting_expectation(p, group, groups)
        state[0, group], state[1, group] = n0 * expected, n0 * (1 - expected)
        now.self_alpha += state[0, group] / groups
        now.self_beta += state[1, group] / groups


@helper
def _settled_evidence(lam: float) -> float:
    """The evidence that a belief holds once forgetting balances learning."""
    return 2 + 1 / lam


class BeliefModel(ApprovalModel):
    """Each group has a belief Beta(a, b), and the self has Beta(α, β). On each trial, with feedback o:

    a ← (1 − λ)·a + λ + o          b ← (1 − λ)·b + λ + 1 − o          δ = o − a / (a + b)
    α ← ζ·(α − 1) + 1 + w·max(δ, 0)          β ← ζ·(β − 1) + 1 + w·max(−δ, 0)
    rating = σ(m·(logit P + ln B)), with P drawn from Beta(α, β)
    """

    likelihood = BELIEF
    state = ("a", "b")
    latent_label = "Belief about the self"
    latent_range = (0.0, 1.0)

    zeta = Parameter(
        0.8,
        (0, 0.999),
        plausible=(0.4, 0.95),
        scale="near-one",
        role="retention",
        symbol="ζ",
        label="Memory for surprises",
        doc="Raising it makes each surprise linger longer in self-esteem.",
    )
    w = Parameter(
        12.0,
        (0.01, 1000),
        softbounds=(0.1, 200),
        plausible=(3, 30),
        scale="log",
        role="reaction",
        symbol="w",
        label="Weight of a surprise",
        doc="Raising it makes each surprise count as more evidence about the self.",
    )
    m = Parameter(
        0.8,
        (0.02, 20),
        softbounds=(0.1, 6),
        plausible=(0.3, 1.4),
        scale="log",
        symbol="m",
        label="Sensitivity of ratings",
        doc="Raising it makes ratings swing further for the same change of belief.",
    )
    B = Parameter(
        1.5,
        (0.01, 100),
        softbounds=(0.1, 20),
        plausible=(0.6, 3),
        scale="log",
        symbol="B",
        label="Positive bias",
        doc="Raising it gives a higher rating for the same belief.",
    )
    lam = Parameter(
        0.05,
        (0.001, 0.999),
        softbounds=(0.002, 0.6),
        plausible=(0.015, 0.15),
        scale="log",
        role="forgetting",
        symbol="λ",
        label="Forgetting about groups",
        doc="Raising it lets old evidence about each group fade faster.",
    )

    @staticmethod
    def start(p: Any, state: np.ndarray, now: Any) -> None:
        _start(p, state, now, p.n0)

    @staticmethod
    def step(p: Any, trial: Any, state: np.ndarray, now: Any) -> None:
        group, feedback, lam, error = trial.group, trial.feedback, p.lam, 0.0
        for each in range(state.shape[1]):
            a, b = state[0, each], state[1, each]
            if each == group:
                now.expectation = a / (a + b)
            a, b = (1 - lam) * a + lam, (1 - lam) * b + lam
            if each == group and not math.isnan(feedback):
                a, b = a + feedback, b + 1 - feedback
                error = feedback - a / (a + b)  # against the updated belief (Eq. 18)
            state[0, each], state[1, each] = a, b
        now.prediction_error = error
        now.self_alpha = p.zeta * (now.self_alpha - 1) + 1 + p.w * max(error, 0.0)
        now.self_beta = p.zeta * (now.self_beta - 1) + 1 + p.w * max(-error, 0.0)

    def latent(self, run: Run) -> Any:
        return run["self_alpha"] / (run["self_alpha"] + run["self_beta"])

    def latent_quantile(self, run: Run, share: Any) -> np.ndarray:
        return betaincinv(run["self_alpha"], run["self_beta"], share)

    def response(self, latent: Any) -> Any:
        return expit(self.m * (logit(latent) + math.log(self.B)))


class Belief(BeliefModel):
    """The paper's winning model. Beliefs start as firm as they will ever be: n0 = 2 + 1/λ."""

    key = "belief"
    title = "Belief"

    @staticmethod
    def start(p: Any, state: np.ndarray, now: Any) -> None:
        _start(p, state, now, _settled_evidence(p.lam))

    def implied(self) -> dict[str, float]:
        return {"n0": _settled_evidence(self.lam)} | super().implied()


class BeliefN2(BeliefModel):
    """Beliefs start vague, with n0 = 2, as in the authors' nine-parameter script."""

    key = "belief-n2"
    title = "Belief, vague start"
    fixed = {"n0": 2.0}


class BeliefFreeN0(BeliefModel):
    """How firm beliefs are at the start is a parameter."""

    key = "belief-free-n0"
    title = "Belief, free start"
    nests = [Belief, BeliefN2]

    n0 = Parameter(
        12.0,
        (0.5, 1000),
        softbounds=(2, 300),
        plausible=(3, 40),
        scale="log",
        symbol="n₀",
        label="Firmness at the start",
        doc="Raising it makes the starting beliefs rest on more evidence, so they are harder to shift.",
    )
