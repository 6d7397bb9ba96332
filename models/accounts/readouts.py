"""What a model implies about a person, measured by running it through one standard stretch of feedback.

Parameters trade off against one another, so a fit pins them down poorly. What they do together is pinned down
well, and means the same in every model. The stretch is the same for everybody, so that two visits can be compared
although their feedback differed.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from sociometer.models.approval.model import ApprovalModel
from sociometer.models.approval.person import ApprovalPerson

HORIZON = 48  # trials for which a reaction is followed

_BLOCK = 48
_PROBES = [block + trial for block in (0, _BLOCK) for trial in (17, 26, 35, 44)]
_NO_REACTION = 1e-6


@dataclass(frozen=True)
class Readout:
    """`unit` is a place on the rating scale, a distance along it, a number of trials or a share of raters.

    The data pin a read-out down if its interval is no wider than `width`, or than `share` of its size.
    """

    title: str
    unit: Literal["rating", "points", "trials", "share"]
    width: float
    share: float = 0.0

    def shown(self, value: np.ndarray, person: ApprovalPerson) -> np.ndarray:
        """A measured value in the person's own units."""
        low, high = person.scale
        return {"rating": person.on_scale(value), "points": value * (high - low)}.get(self.unit, value)

    def is_pinned(self, low: float, middle: float, high: float) -> bool:
        """Whether an interval of measured values is narrow enough to be worth giving."""
        return high - low <= max(self.width, self.share * abs(middle))


READOUTS = {
    "level": Readout("Resting level", "rating", width=0.2),
    "drop": Readout("Drop after disapproval", "points", width=0.08, share=1.0),
    "lift": Readout("Lift after approval", "points", width=0.08, share=1.0),
    "lingering": Readout("How long it lingers", "trials", width=2.0, share=1.5),
    "expected_approval": Readout("Approval expected", "share", width=0.3),
}


class _Stretch(NamedTuple):
    """The standard feedback, and copies with one surprise put in at each probe."""

    plain: ApprovalPerson
    disapproved: list[ApprovalPerson]
    approved: list[ApprovalPerson]


def measure(model: ApprovalModel, person: ApprovalPerson) -> dict[str, float]:
    """Each read-out, with ratings on 0..1, for a task with this person's number of groups. NaN where it has no meaning.

    level              mean self-esteem while half of all feedback is approval
    drop               the fall on one disapproval from the most approving group
    lift               the rise on one approval from the least approving group
    lingering          trials until the gap between those two outcomes has halved, up to HORIZON
    expected_approval  the share of raters from whom approval is predicted
    """
    predicts = person.has("predictions")
    plain = model.run(_stretch(person.units, predicts).plain, states=False)
    down, up = reactions(model, person)
    return {
        "level": float(plain["self_esteem"][: 2 * _BLOCK].clip(0, 1).mean()),
        "drop": float(down[0] - down[1]),
        "lift": float(up[1] - up[0]),
        "lingering": _half_life((up - down)[1:]),
        "expected_approval": float(plain["p_approve"][: 2 * _BLOCK].mean()) if predicts else math.nan,
    }


def reactions(model: ApprovalModel, person: ApprovalPerson) -> tuple[np.ndarray, np.ndarray]:
    """Self-esteem just before a surprising disapproval, just after, and for HORIZON more trials. Then approval."""
    stretch = _stretch(person.units, person.has("predictions"))
    return _aftermath(model, stretch.disapproved), _aftermath(model, stretch.approved)


def _aftermath(model: ApprovalModel, probed: list[ApprovalPerson]) -> np.ndarray:
    # Averaged over the probes, so that no single history colours it.
    inputs = model.inputs()
    endings = np.array([model.roll(person, inputs)[1][-HORIZON - 2 :] for person in probed])
    return model.describe(endings)["self_esteem"].clip(0, 1).mean(axis=0)


def _half_life(gap: np.ndarray) -> float:
    if abs(gap[0]) < _NO_REACTION:
        return math.nan
    left = gap / gap[0]
    for trial in np.flatnonzero(left <= 0.5):
        return float(trial - (0.5 - left[trial]) / (left[trial - 1] - left[trial]))
    return float(HORIZON)


@cache
def _stretch(groups: int, predicts: bool) -> _Stretch:
    # Multiples of irrational numbers mix groups and feedback evenly, with no random generator to change under us.
    turns = np.arange(1, _BLOCK + 1)
    rates = np.linspace(0.85, 0.15, groups) if groups > 1 else np.array([0.5])
    group = (turns * math.sqrt(2) % 1 * groups).astype(int)
    feedback = turns * (1 + math.sqrt(5)) / 2 % 1 < rates[group]
    # The second block mirrors the first, so exactly half of the feedback is approval.
    group, feedback = np.r_[group, groups - 1 - group, group], np.r_[feedback, ~feedback, feedback]
    prediction = rates[group] >= 0.5 if predicts else None
    plain = ApprovalPerson.of(group, feedback, prediction, groups=tuple(map(str, range(groups))))

    def surprised(probe: int, group: int, feedback: int) -> ApprovalPerson:
        trials = plain.trials[: probe + HORIZON + 1].copy()
        trials[probe] = (group, 1 - feedback if predicts else math.nan, feedback, math.nan)
        return replace(plain, trials=trials)

    return _Stretch(plain, [surprised(t, 0, 0) for t in _PROBES], [surprised(t, groups - 1, 1) for t in _PROBES])
