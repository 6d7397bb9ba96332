"""What the approval models share: starting expectations, predictions, and simulating responses."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit, logit

from sociometer.models.approval.likelihoods import approval_logit
from sociometer.models.approval.person import NO_RATER, TRIAL, ApprovalPerson
from sociometer.models.compiling import helper, kernel
from sociometer.models.loop import NO_HISTORY, advance
from sociometer.models.model import Model, Run
from sociometer.models.parameter import Parameter
from sociometer.models.person import PREDICTION


@helper
def starting_expectation(p: Any, group: int, groups: int) -> float:
    """Expectations run evenly from `p_max`, for the most approving group, to `p_min`."""
    return p.p_max + (p.p_min - p.p_max) * group / max(groups - 1, 1)


@kernel
def _predict(
    step: Any, inputs: np.ndarray, trials: Any, state: Any, out: Any, choice: Any, draws: np.ndarray, history: Any
) -> None:
    """Fill in predictions trial by trial, since a rule may learn from them."""
    for t in range(len(trials)):
        advance(step, inputs, trials[t : t + 1], (), state.copy(), out[t : t + 2], history)
        if trials[t].group != NO_RATER:
            trials[t].prediction = draws[t] < approval_logit(out[t + 1, 0], choice[0], choice[1])
        advance(step, inputs, trials[t : t + 1], (), state, out[t : t + 2], history)


class ApprovalModel(Model):
    """A model of the approval task. Its `step` sets `now.expectation` and `now.prediction_error`."""

    family = "approval"
    trial_type = TRIAL
    #: What the response curve maps to a rating, and the range to draw it over.
    latent_label: ClassVar[str]
    latent_range: ClassVar[tuple[float, float]]

    p_max = Parameter(
        0.75,
        (0.01, 0.99),
        plausible=(0.55, 0.9),
        primary=False,
        symbol="p max",
        label="Hope of the warmest group",
        doc="Raising it expects more approval from the most approving group at the start.",
    )
    p_min = Parameter(
        0.25,
        (0.01, 0.99),
        plausible=(0.1, 0.45),
        primary=False,
        at_most="p_max",
        needs="groups",
        symbol="p min",
        label="Hope of the coldest group",
        doc="Raising it expects more approval from the least approving group at the start.",
    )
    temperature = Parameter(
        0.15,
        (0.005, 5),
        softbounds=(0.02, 1),
        plausible=(0.08, 0.25),
        scale="log",
        primary=False,
        needs="predictions",
        symbol="T",
        label="Randomness of predictions",
        doc="Raising it makes predictions follow expectations less closely.",
    )
    choice_bias = Parameter(
        0.0,
        (-1, 1),
        softbounds=(-0.5, 0.5),
        plausible=(-0.1, 0.15),
        primary=False,
        needs="predictions",
        symbol="c",
        label="Optimism of predictions",
        doc="Raising it predicts approval more often, whatever is expected.",
    )

    @staticmethod
    def start(p: Any, state: np.ndarray, now: Any) -> None:
        for group in range(state.shape[1]):
            state[0, group] = starting_expectation(p, group, state.shape[1])

    def latent(self, run: Run) -> Any:
        """The quantity behind a rating, on each trial."""
        raise NotImplementedError

    def latent_quantile(self, run: Run, share: Any) -> np.ndarray:
        """The value that this share of the latent quantity's draws falls below, on each trial."""
        raise NotImplementedError

    def response(self, latent: Any) -> Any:
        """The rating, on 0..1, that a latent value gives."""
        raise NotImplementedError

    def self_esteem(self, run: Run) -> np.ndarray:
        """The model's self-esteem on each trial."""
        return self.response(self.latent(run))

    def band(self, run: Run, level: float = 0.9, step: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """The range in which this share of ratings should fall, on each trial.

        Give a person's `step` to allow for rounding, which on a short scale takes many ratings outside the band.
        """
        low, high = (self.response(self.latent_quantile(run, (1 + side * level) / 2)) for side in (-1, 1))
        return np.maximum(low - step / 2, 0), np.minimum(high + step / 2, 1)

    def mean_rating(self, run: Run) -> np.ndarray:
        shares = (np.arange(5)[:, None] + 0.5) / 5
        return self.response(self.latent_quantile(run, shares)).mean(axis=0)

    def _choice(self) -> tuple[float, float]:
        implied = self.implied()
        return float(implied["temperature"]), float(implied["choice_bias"])

    def describe(self, out: np.ndarray) -> Run:
        outputs = super().describe(out)
        p_approve = expit(approval_logit(outputs["expectation"], *self._choice()))
        return outputs | {"p_approve": p_approve, "self_esteem": self.self_esteem(outputs)}

    def run(self, person: ApprovalPerson, states: bool = True) -> Run:
        run = super().run(person, states)
        for name in ("expectation", "p_approve", "prediction_error"):
            run[name][person.trials["group"] == NO_RATER] = np.nan
        return run

    def trace(self, person: ApprovalPerson, ratings: str = "step") -> dict[str, np.ndarray]:
        run, seen = self.run(person, states=False), person.observations(ratings)
        log_p = np.full((2, len(person.trials)), np.nan)
        log_p[(seen["kind"] != PREDICTION).astype(int), seen["row"] - 1] = self.scores(run, seen)
        run["self_esteem"] = person.on_scale(run["self_esteem"])
        names = ("expectation", "p_approve", "prediction_error", "self_esteem", "self_alpha", "self_beta")
        columns = {name: run.get(name, np.full(len(person.trials), np.nan)) for name in names}
        return columns | {"log_p_prediction": log_p[0], "log_p_rating": log_p[1]}

    def simulate(self, person: ApprovalPerson, rng: np.random.Generator) -> ApprovalPerson:
        """The person, with a prediction for every rater, and a new rating wherever they have one."""
        trials = person.steps.copy()
        choices, ratings = rng.random((2, len(trials)))
        inputs = self.inputs()
        state, out = self.begin(person, inputs)
        _predict(self.program().step, inputs, trials, state, out, self._choice(), logit(choices), NO_HISTORY)
        rated = ~np.isnan(trials["rating"])
        run = self.describe(out[1:][rated])
        drawn = self.response(self.latent_quantile(run, ratings[rated]))
        trials["rating"][rated] = ((drawn / person.step).round() * person.step).round(12).clip(0, 1)
        return replace(person, trials=trials)
