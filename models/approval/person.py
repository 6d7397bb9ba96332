"""One person's trials in the approval task."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.person import DENSITY, INTERVAL, OBSERVATION, PREDICTION, Person, check_rating_rule, records

TRIAL = np.dtype([("group", "i8"), ("prediction", "f8"), ("feedback", "f8"), ("rating", "f8")])
NO_RATER = -1
EDGE = 1e-10  # how near an end of the scale the density rule lets a rating come


@dataclass(frozen=True, eq=False)
class ApprovalPerson(Person):
    """`trials["group"]` indexes `groups`, most approving first. Ratings and `step` are held on 0..1."""

    groups: tuple[str, ...] = ("1",)
    scale: tuple[float, float] = (0.0, 1.0)
    step: float = 0.01

    family: ClassVar[str] = "approval"

    @classmethod
    def of(
        cls, group: Any, feedback: Any, prediction: Any = None, rating: Any = None, name: str = "", **rest: Any
    ) -> Self:
        """A person from columns. There are as many groups as `group` uses, unless `groups` names them."""
        trials = records(TRIAL, len(feedback), group=group, prediction=prediction, feedback=feedback, rating=rating)
        rest.setdefault("groups", tuple(str(i + 1) for i in range(trials["group"].max(initial=0) + 1)))
        return cls(name, trials, **rest)

    @property
    def units(self) -> int:
        return len(self.groups)

    @property
    def steps(self) -> np.ndarray:
        if self.trials["group"].max(initial=0) >= self.units:  # compiled rules do not check their indices
            raise InputError(f"A trial names a group beyond this person's {self.units}.")
        return super().steps

    def has(self, what: str) -> bool:
        return self.units > 1 if what == "groups" else bool(self._predicted().any())

    def _predicted(self) -> np.ndarray:
        return ~np.isnan(self.trials["prediction"]) & (self.trials["group"] != NO_RATER)

    def on_scale(self, rating: Any) -> Any:
        """A rating from 0..1, on the person's own scale."""
        low, high = self.scale
        return low + rating * (high - low)

    def ranked(self) -> Self:
        """The same person, with the groups in order of the approval that they gave. Ties go by label."""
        group, feedback = self.trials["group"], self.trials["feedback"]
        shown = ~np.isnan(feedback) & (group != NO_RATER)
        given, approved = (np.bincount(group[shown], weights, self.units) for weights in (None, feedback[shown]))
        share = np.divide(approved, given, out=np.full(self.units, 0.5), where=given > 0)
        order = sorted(range(self.units), key=lambda i: (-share[i], _label_order(self.groups[i])))
        return self.ordered([self.groups[i] for i in order])

    def ordered(self, groups: Sequence[str]) -> Self:
        """The same person, with the groups in this order."""
        limits.check(len(groups), limits.GROUPS, "The group order", "groups", "Name only those in the trials")
        places = {label.casefold(): i for i, label in enumerate(groups)} | {label: i for i, label in enumerate(groups)}
        moved = [places.get(label, places.get(label.casefold())) for label in self.groups]
        if None in moved or len(set(groups)) < len(groups):
            found, given = ", ".join(self.groups), ", ".join(groups)
            raise InputError(f"The group order ({given}) must name each group in the trials once ({found}).")
        trials = self.trials.copy()
        trials["group"] = np.array([*moved, NO_RATER])[trials["group"]]
        return replace(self, trials=trials, groups=tuple(groups))

    def observations(self, ratings: str) -> np.ndarray:
        check_rating_rule(ratings)
        predicted, rated = np.flatnonzero(self._predicted()), np.flatnonzero(~np.isnan(self.trials["rating"]))
        value = self.trials["rating"][rated]
        if ratings == "density":
            low = high = value.clip(EDGE, 1 - EDGE)
        else:  # an interval that reaches an end takes all the probability beyond it
            low, high = value - self.step / 2, value + self.step / 2
            low, high = np.where(low < EDGE, -np.inf, low), np.where(high > 1 - EDGE, np.inf, high)
        with np.errstate(divide="ignore"):
            logit_low, logit_high = (np.log(y) - np.log1p(-y) for y in (low.clip(0, 1), high.clip(0, 1)))
        kind = DENSITY if ratings == "density" else INTERVAL
        ends = {"low": low, "high": high, "logit_low": logit_low, "logit_high": logit_high}
        choices = self.trials["prediction"][predicted]
        return np.concatenate(
            [
                records(OBSERVATION, len(predicted), row=predicted + 1, kind=PREDICTION, value=choices),
                records(OBSERVATION, len(rated), row=rated + 1, kind=kind, value=value, **ends),
            ]
        )

    def settings(self, ratings: str) -> dict[str, str]:
        scale = " ".join(f"{end:.15g}" for end in self.scale)
        return {"ratings": ratings, "scale": scale, "groups": json.dumps(self.groups, ensure_ascii=False)}

    def columns(self) -> dict[str, np.ndarray]:
        return {
            "group": np.array([*self.groups, None], object)[self.trials["group"]],
            "prediction": self.trials["prediction"],
            "feedback": self.trials["feedback"],
            "rating": self.on_scale(self.trials["rating"]).round(10),
        }


def _label_order(label: str) -> tuple[float, str]:
    return (int(label) if label.isdecimal() else np.inf), label


def from_columns(
    name: str, columns: dict[str, np.ndarray], groups: Sequence[str] | None, scale: tuple[float, float]
) -> ApprovalPerson:
    """A person from their rows of a trials table, in which an empty group is ""."""
    feedback, rating = columns["feedback"], columns["rating"]
    labels, group = np.unique(columns["group"], return_inverse=True)
    if list(labels) == [""]:  # one group; a first row with only a rating is a baseline
        if groups and len(groups) > 1:
            raise InputError(
                f"A group order was given, but {name} has no groups. Name the column: --column group=NAME."
            )
        labels = np.array(groups or ["1"])
        if np.isnan(feedback[0]) and not np.isnan(rating[0]):
            group[0] = NO_RATER
    elif labels[0] == "":
        labels, group = labels[1:], group - 1
        for row in np.flatnonzero((group == NO_RATER) & ~np.isnan(feedback)):
            raise InputError(f"{name} has feedback but no group in their row {row + 1}. Fill in the rater's group.")
    low, high = scale
    whole = high - low > 1 and bool(np.all(np.isnan(rating) | (rating == rating.round())))
    person = ApprovalPerson.of(
        group,
        feedback,
        columns["prediction"],
        (rating - low) / (high - low),
        name,
        groups=tuple(map(str, labels)),
        scale=(low, high),
        step=1 / (high - low) if whole else 0.01,
    )
    if not groups:
        return person.ranked()
    ordered = person.ordered(groups)
    return ordered if person.units > 1 else person  # someone who met one group has no p_min, whoever else there was
