"""Runs of feedback to give a model: the published task, some telling patterns, and the user's own phases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.data import limits
from sociometer.models.errors import InputError


@dataclass(frozen=True)
class Phase:
    """`length` trials in which each group approves at its rate. A share `silent` of them has no feedback."""

    length: int
    rates: tuple[float, ...]
    silent: float = 0.0

    def __post_init__(self) -> None:
        if self.length < 1 or not 1 <= len(self.rates) <= limits.GROUPS or not all(0 <= r <= 1 for r in self.rates):
            raise InputError(f"A phase needs at least one trial, and 1 to {limits.GROUPS} approval rates from 0 to 1.")

    def deal(self, length: int, groups: int, rng: np.random.Generator) -> np.ndarray:
        """Rows of group and feedback, with the rates as exact counts, shuffled."""
        group = np.sort(rng.permutation(groups)[np.arange(length) % groups])
        feedback = []
        for count, rate in zip(np.bincount(group, minlength=groups), np.resize(self.rates, groups), strict=True):
            shown = count - round(count * self.silent)
            approved = round(shown * rate)
            feedback += [1.0] * approved + [0.0] * (shown - approved) + [np.nan] * (count - shown)
        return rng.permutation(np.column_stack([group, feedback]))


@dataclass(frozen=True)
class Scenario:
    """Phases, one after another. A phase with a single rate gives it to every group."""

    title: str
    description: str
    phases: tuple[Phase, ...]

    def __post_init__(self) -> None:
        if not self.phases or len({len(phase.rates) for phase in self.phases} - {1}) > 1:
            raise InputError("Give at least one phase, and the same number of approval rates in each.")

    @property
    def length(self) -> int:
        return sum(phase.length for phase in self.phases)

    def boundaries(self, trials: int) -> np.ndarray:
        """How many trials come before each phase, and then `trials`, once the phases are stretched to that."""
        return (np.cumsum([0, *(phase.length for phase in self.phases)]) * trials / self.length).round().astype(int)

    def deal(self, rng: np.random.Generator, trials: int | None = None) -> ApprovalPerson:
        """Feedback for one person, with the phases stretched to `trials`.

        Every second or third trial has a rating of 0.5, which marks it for a model's `simulate` to fill in.
        """
        trials = self.length if trials is None else trials
        if not 1 <= trials <= limits.TRIALS:
            raise InputError(f"A run has from 1 to {limits.TRIALS:,} trials, not {trials:,}.")
        lengths = np.diff(self.boundaries(trials))
        groups = max(len(phase.rates) for phase in self.phases)
        dealt = [phase.deal(length, groups, rng) for phase, length in zip(self.phases, lengths, strict=True)]
        group, feedback = np.concatenate(dealt).T
        asked = rng.integers(2, 4, trials).cumsum() - 1
        rating = np.where(np.isin(np.arange(trials), asked), 0.5, np.nan)
        labels = tuple(str(i + 1) for i in range(groups))
        return ApprovalPerson.of(group, feedback, rating=rating, groups=labels).ranked()


def _crowd(length: int, rate: float) -> Phase:
    return Phase(length, tuple(round(rate + offset, 2) for offset in (0.09, 0.03, -0.03, -0.09)))


SCENARIOS = {
    "published": Scenario(
        "The published task",
        "Four groups approve in 85, 70, 30 and 15 % of their trials. One trial in eight has no feedback.",
        (Phase(192, (0.85, 0.7, 0.3, 0.15), silent=1 / 8),),
    ),
    "acceptance": Scenario("Steady acceptance", "Every group nearly always approves.", (_crowd(192, 0.88),)),
    "rejection": Scenario("Steady rejection", "Every group nearly always disapproves.", (_crowd(192, 0.12),)),
    "recovery": Scenario(
        "Rejection, then recovery",
        "A friendly crowd turns cold for 48 trials, and then warms again.",
        (_crowd(64, 0.75), _crowd(48, 0.1), _crowd(80, 0.75)),
    ),
    "warming": Scenario(
        "Slowly warming up",
        "Approval climbs from 10 to 90 %.",
        tuple(_crowd(32, rate) for rate in (0.1, 0.26, 0.42, 0.58, 0.74, 0.9)),
    ),
    "volatile": Scenario(
        "A volatile crowd",
        "Approval swings between 85 and 15 % every 24 trials.",
        tuple(_crowd(24, rate) for rate in (0.85, 0.15) * 4),
    ),
}


def get_scenario(spec: str | Scenario | Sequence[Phase]) -> Scenario:
    """A scenario from its name, its phases, or phases written as `48:0.9,0.7;48:0.2` (length:rates)."""
    if isinstance(spec, Scenario):
        return spec
    if isinstance(spec, str):
        if spec in SCENARIOS:
            return SCENARIOS[spec]
        try:
            parts = [part.split(":") for part in spec.split(";") if part.strip()]
            numbers = [(int(length), tuple(map(float, rates.split(",")))) for length, rates in parts]
        except ValueError:
            raise InputError(
                f"There is no scenario {spec}. Choose from {', '.join(SCENARIOS)}, "
                "or give phases as length:rates, such as '48:0.9,0.7;48:0.2,0.1'."
            ) from None
        spec = [Phase(*phase) for phase in numbers]
    return Scenario("Your own phases", "Each phase has its own length and approval rates.", tuple(spec))
