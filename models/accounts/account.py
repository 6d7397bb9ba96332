"""A model's account of one person: their read-outs with intervals, or the reason why none can be given."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models.accounts.intervals import Band, Interval
from sociometer.models.accounts.readouts import HORIZON, READOUTS, measure, reactions
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.errors import InputError
from sociometer.models.fitting.cohort import choose_models
from sociometer.models.fitting.notes import beats_constant
from sociometer.models.fitting.optimum import Optimum, maximise
from sociometer.models.fitting.posterior import sample_posterior
from sociometer.models.fitting.problem import Problem
from sociometer.models.fitting.sampling import diagnose
from sociometer.models.person import Person

#: The plainest model of each kind. Unless one is named, a person gets whichever of these has the lower BIC.
CANDIDATES = ("belief", "associative")
FEWEST_RATINGS = 10
FEWEST_OF_EACH = 3  # approvals and disapprovals
DRAWS_PER_CHAIN = 15
CURVES = 100  # of those draws are enough for a band
MAX_R_HAT = 1.1

Doubt = Literal["few", "one-sided", "constant", "contrary", "unsettled"]


@dataclass(frozen=True, eq=False)
class Account:
    """`model` is the best fit, `models` are draws from the posterior, and `draws` holds the read-outs of each.

    With a `doubt` there are no draws. With too few ratings there is no model either.
    """

    person: ApprovalPerson
    model: Any = None
    doubt: Doubt | None = None
    models: list[Any] = field(default_factory=list)
    draws: pd.DataFrame = field(default_factory=pd.DataFrame)

    def interval(self, name: str) -> Interval | None:
        """A read-out as measured, on 0..1, however wide. None if it was not measured."""
        return None if self.doubt or self.draws[name].isna().any() else Interval.of(self.draws[name])

    def pinned(self, name: str) -> Interval | None:
        """A read-out as measured, if the data pin it down."""
        found = self.interval(name)
        if found is None or not READOUTS[name].is_pinned(found.low, found.middle, found.high):
            return None
        return None if name == "lingering" and (self.outlasts_visit or not self.reacts) else found

    def shown(self, name: str) -> Interval | None:
        """A read-out in the person's own units, if the data pin it down."""
        found = self.pinned(name)
        if found is None:
            return None
        return Interval(*READOUTS[name].shown(np.array(astuple(found)), self.person).tolist())

    @property
    def few_models(self) -> list[Any]:
        return self.models[:: max(1, len(self.models) // CURVES)]

    @cached_property
    def reactions(self) -> tuple[Band, Band]:
        """Self-esteem around one surprising disapproval, and around one surprising approval."""
        down, up = zip(*(reactions(model, self.person) for model in self.few_models), strict=True)
        return Band.of(down), Band.of(up)

    @property
    def reacts(self) -> bool:
        """Whether approval and disapproval clearly leave this person in different places."""
        return not self.doubt and not Interval.of(self.draws["drop"] + self.draws["lift"]).spans_zero

    @property
    def outlasts_visit(self) -> bool:
        """Whether a reaction may linger for longer than we can see."""
        found = self.interval("lingering")
        return found is not None and found.high >= min(HORIZON, len(self.person.trials))


def has_enough_ratings(person: Person) -> bool:
    return int(np.count_nonzero(~np.isnan(person.trials["rating"]))) >= FEWEST_RATINGS


def best_fit(person: Person, kinds: Sequence[Any], seed: int) -> tuple[Problem, Optimum]:
    """The fit of whichever of these models has the lowest BIC."""
    problems = [Problem(kind, person) for kind in kinds]
    return min(
        ((problem, maximise(problem, seed)) for problem in problems),
        key=lambda fit: fit[0].model_class.criteria(fit[1].log_likelihood, fit[0].k, fit[0].n)["bic"],
    )


def account(person: ApprovalPerson, model: Any = None, seed: int = 0) -> Account:
    """Fit one person, sample their posterior, and measure the read-outs at each draw. Of several models, the best."""
    if person.family != "approval":
        raise InputError("Read-outs are for the approval task, and these are trait data.")
    kinds = choose_models(model or CANDIDATES, [person])
    if not has_enough_ratings(person):
        return Account(person, doubt="few")
    problem, optimum = best_fit(person, kinds, seed)
    best = problem.model(optimum.unit)
    if doubt := _doubt_about(best, person):
        return Account(person, best, doubt)
    posterior = sample_posterior(problem, optimum, seed)
    models = posterior.models(DRAWS_PER_CHAIN * len(posterior.chains.units))
    draws = pd.DataFrame([measure(drawn, person) for drawn in models])
    if not posterior.converged and not _chains_agree(draws):
        return Account(person, best, "unsettled")
    return Account(person, best, None, models, draws)


def _doubt_about(model: Any, person: ApprovalPerson) -> Doubt | None:
    """Why the read-outs of this fit would say more about the model than about the person, if they would."""
    feedback = person.trials["feedback"]
    if min((feedback == 0).sum(), (feedback == 1).sum()) < FEWEST_OF_EACH:
        return "one-sided"
    if not beats_constant(model, person):
        return "constant"
    # Weights cannot go below zero, so someone who reacts the other way round would be said not to react at all.
    ratings = person.trials["rating"]
    residuals = ratings - model.mean_rating(model.run(person, states=False))
    return "contrary" if _falls_with(ratings, feedback) and _falls_with(residuals, feedback) else None


def _falls_with(values: np.ndarray, feedback: np.ndarray) -> bool:
    liked, disliked = (values[(feedback == outcome) & ~np.isnan(values)] for outcome in (1, 0))
    return bool(len(liked) and len(disliked) and stats.mannwhitneyu(liked, disliked, alternative="less").pvalue < 0.05)


def _chains_agree(draws: pd.DataFrame) -> bool:
    """Chains that wander slowly along a ridge of parameters may still agree on everything that we report."""
    by_chain = draws.dropna(axis="columns").to_numpy().reshape(len(draws) // DRAWS_PER_CHAIN, DRAWS_PER_CHAIN, -1)
    return bool(diagnose(by_chain.swapaxes(0, 1)).r_hat.max() <= MAX_R_HAT)
