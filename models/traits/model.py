"""What the trait models share: the update over the network, least squares, and simulating the task."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numba import types

from sociometer.models.compiling import helper
from sociometer.models.loop import NO_HISTORY, advance
from sociometer.models.model import Fixed, Likelihood, Model, Run
from sociometer.models.person import records
from sociometer.models.traits import task
from sociometer.models.traits.network import Network
from sociometer.models.traits.person import STEP, TraitPerson
from sociometer.models.traits.retrieval import Memory
from sociometer.models.traits.task import MIDPOINT, SCALE

LEAST_VARIANCE = 1e-12  # keeps a perfect fit's score finite


def _least_squares(inputs: np.ndarray, seen: Any, out: np.ndarray, terms: np.ndarray, slopes: np.ndarray) -> None:
    """Normal noise at its best variance, RSS / n, so that the highest likelihood is the least RSS."""
    squares = 0.0
    for i in range(len(seen)):
        slopes[i, 0] = seen[i].value - out[seen[i].row, 0]
        squares += slopes[i, 0] ** 2
    variance = max(squares / len(seen), LEAST_VARIANCE)
    each = -0.5 * (math.log(2 * math.pi * variance) + 1)
    for i in range(len(seen)):
        terms[i] = each
        slopes[i, 0] /= variance


@helper
def _held(value: Any) -> Any:
    return np.minimum(np.maximum(value, SCALE[0]), SCALE[1])


@helper
def _mixed(rlse: Any, simse: Any, phi: float) -> Any:
    return phi * rlse + (1 - phi) * simse  # Eq. 5


class TraitModel(Model):
    """Every trait's value starts at 4. On a trial for trait t with feedback F, and RLSE its value held to 1..7:

    expectation = φ·RLSE + (1 − φ)·SimSE          δ = F − RLSE
    value of j ← value of j + α·δ·reach(t, j), with α+ where δ > 0 and α− elsewhere
    """

    family = "traits"
    likelihood = Likelihood(("expectation", "rlse", "prediction_error"), (), _least_squares)
    fixed: ClassVar[Fixed] = {"phi": 1.0}
    trial_type = STEP
    extra_types = (types.Array(types.float64, 2, "C", readonly=True),)
    #: Where an error goes: through the trait's "community", or along paths "forward", "backward" or "overall".
    direction: ClassVar[str]

    @staticmethod
    def start(p: Any, state: np.ndarray, now: Any) -> None:
        state.fill(MIDPOINT)

    @staticmethod
    def step(p: Any, trial: Any, state: np.ndarray, now: Any, reach: np.ndarray) -> None:
        trait = trial.trait
        now.rlse = _held(state[0, trait])
        now.expectation = _mixed(now.rlse, trial.simse, p.phi)
        now.prediction_error = error = trial.feedback - now.rlse
        if not math.isnan(error):
            change = (p.alpha_pos if error > 0 else p.alpha_neg) * error
            for other in range(state.shape[1]):
                state[0, other] += change * reach[trait, other]

    @classmethod
    def reach(cls, network: Network) -> np.ndarray:
        """The share of an update to the row's trait that the column's trait receives (Eq. 3)."""
        kept = vars(network).setdefault("_reach", {})  # lives as long as the network, like its cached properties
        if cls.direction not in kept:
            if cls.direction == "community":
                shares = np.equal.outer(network.community_index, network.community_index)
            else:
                shares = 1 / (1 + network.distances(cls.direction))
            shares = np.ascontiguousarray(shares, float)
            shares.flags.writeable = False
            kept[cls.direction] = shares
        return kept[cls.direction]

    @classmethod
    def extras(cls, person: TraitPerson) -> tuple:
        return (cls.reach(person.network),)

    @classmethod
    def criteria(cls, log_likelihood: float, k: int, n: int) -> dict[str, float]:
        deviance = -2 * log_likelihood - n * (math.log(2 * math.pi) + 1)  # n·ln(RSS / n), as in Eq. 9
        return {"rss": n * math.exp(deviance / n)} | super().criteria(-deviance / 2, k, n)

    def run(self, person: TraitPerson, states: bool = True) -> Run:
        return super().run(person, states) | person.retrieved

    def trace(self, person: TraitPerson, ratings: str = "step") -> dict[str, np.ndarray]:
        run = self.run(person, states=False)
        names = ("rlse", "simse", "expectation", "prediction_error", "familiarity", "uncertainty")
        return {name: run[name] for name in names}

    def mean_rating(self, run: Run) -> np.ndarray:
        return run["expectation"]

    def expectations(self, person: TraitPerson) -> dict[str, np.ndarray]:
        """What each trait would bring if it came up next: before trial 1, and after each trial."""
        rlse = _held(self.run(person)["state"][:, 0])
        retrieved = person.retrieved_for_all
        expectation = _mixed(rlse, retrieved["simse"], self.implied().get("phi", 1.0))
        return {"rlse": rlse, "expectation": expectation, **retrieved}

    def final_expectations(self, person: TraitPerson) -> np.ndarray:
        """The last row of `expectations`' expectation, without the memory for all the rows before it."""
        state = self.roll(person, self.inputs())[0]
        return _mixed(_held(state[0]), person.final_simse(), self.implied().get("phi", 1.0))

    def simulate(self, person: TraitPerson, rng: np.random.Generator, noise: float = 0.0) -> TraitPerson:
        """The person, with a new rating wherever they have one. Their feedback stays as it was."""
        trials = person.trials.copy()
        drawn = self.run(person, states=False)["expectation"] + noise * rng.standard_normal(len(trials))
        trials["rating"] = np.where(np.isnan(trials["rating"]), np.nan, _held(drawn.round()))
        return replace(person, trials=trials)

    def take_task(
        self, network: Network, rng: np.random.Generator, trials: int | None = None, noise: float = 0.0, name: str = ""
    ) -> TraitPerson:
        """A simulated person who does the published task, in which feedback depends on the rating just given."""
        traits, positive, draws = task.deal(network, rng, trials)
        jitter = noise * rng.standard_normal(len(traits))
        steps = records(STEP, len(traits), trait=traits)
        memory = Memory(network.similarity, np.arange(SCALE[0], SCALE[1] + 1))
        step, inputs, extras = self.program().step, self.inputs(), (self.reach(network),)
        state, out = self.begin(TraitPerson.of(network, traits), inputs)
        for t, trial in enumerate(steps):
            last, this = steps[max(t - 1, 0) : t], steps[t : t + 1]
            asked = np.full((len(last) + 1, 1), traits[t])
            trial["simse"] = memory.go_through(last["trait"], last["feedback"], asked)["simse"][-1, 0]
            advance(step, inputs, this, extras, state.copy(), out[t : t + 2], NO_HISTORY)  # look ahead
            trial["rating"] = rating = min(max(round(out[t + 1, 0] + jitter[t]), SCALE[0]), SCALE[1])
            trial["feedback"] = task.feedback_for(rating, positive[t], draws[t])
            advance(step, inputs, this, extras, state, out[t : t + 2], NO_HISTORY)
        return TraitPerson.of(network, traits, steps["feedback"], steps["rating"], name)
