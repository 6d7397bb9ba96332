"""What the browser needs to draw a run of an approval model.

Series start with the state before trial 1, so that index t is the state after t trials. Ratings are on the
person's own scale.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sociometer.explorer import theme
from sociometer.models.approval.model import ApprovalModel
from sociometer.models.approval.person import NO_RATER, ApprovalPerson
from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.seeds import generator

MAX_ROWS = 6  # of groups in the beliefs plot; more would be too thin to read
BAND = 0.9
_ALONG = np.linspace(0, 1, 121)


class OtherCurve(NamedTuple):
    """A second curve for the self-esteem plot: one value a trial, on 0..1, with or without a band."""

    label: str
    curve: np.ndarray
    low: np.ndarray | None = None
    high: np.ndarray | None = None


def group_name(label: str) -> str:
    return f"Group {label}" if label.isdecimal() else label


def phase_marks(scenario: Any, person: ApprovalPerson) -> list[tuple[int, str]]:
    """The first trial of each of a scenario's phases, and its approval rate. A single phase needs no mark."""
    scenario = get_scenario(scenario)
    phases, starts = scenario.phases, scenario.boundaries(len(person.trials))[:-1] + 1
    marks = [(int(start), f"{100 * np.mean(phase.rates):.0f} %") for start, phase in zip(starts, phases, strict=True)]
    return marks if len(marks) > 1 else []


def responses(model: ApprovalModel, person: ApprovalPerson, seed: int) -> ApprovalPerson:
    """The person with simulated responses, which stay as they were when a trial is added."""
    # A trial's random draws depend on the length of the run, so that is rounded up with trials that have no rater.
    count = len(person.trials)
    idle = np.array([(NO_RATER, np.nan, np.nan, np.nan)] * (-count % 256), person.trials.dtype)
    padded = replace(person, trials=np.concatenate([person.trials, idle]))
    return model.simulate(padded, generator(seed)).head(count)


def _single(values: Any) -> np.ndarray:
    return np.asarray(values, np.float32)


@dataclass
class ApprovalRun:
    """One model on one person's trials."""

    model: ApprovalModel
    person: ApprovalPerson

    @cached_property
    def outputs(self) -> dict[str, Any]:
        return self.model.run(self.person)

    @cached_property
    def series(self) -> dict[str, np.ndarray]:
        return {name: np.append(first, self.outputs[name]) for name, first in self.outputs["start"].items()}

    @cached_property
    def esteem(self) -> np.ndarray:
        return self.rating(self.series["self_esteem"].clip(0, 1))

    def rating(self, unit: Any) -> np.ndarray:
        return _single(self.person.on_scale(unit))

    def common(self) -> dict[str, Any]:
        trials = self.person.trials
        predicts = self.person.has("predictions") or len(trials) == 0
        groups = [
            {"name": group_name(label), "colour": theme.colour(i), "marker": theme.MARKERS[i % len(theme.MARKERS)]}
            for i, label in enumerate(self.person.groups)
        ]
        return {
            "trials": len(trials),
            "scale": self.person.scale,
            "groups": groups,
            "verdicts": {
                "approval": {"colour": theme.APPROVAL, "marker": theme.APPROVAL_MARKER},
                "disapproval": {"colour": theme.DISAPPROVAL, "marker": theme.DISAPPROVAL_MARKER},
                "none": {"colour": theme.MUTED, "marker": "circle"},
            },
            "group": np.append(-1, trials["group"]),
            **{name: _single(np.append(np.nan, trials[name])) for name in ("feedback", "prediction")},
            "rating": self.rating(np.append(np.nan, trials["rating"])),
            "esteem": self.esteem,
            **{name: _single(self.series[name]) for name in ("expectation", "prediction_error")},
            # With no predictions to fit it to, the prediction rule would show only its defaults.
            "predicts": predicts,
            "chance": _single(self.series["p_approve" if predicts else "expectation"]),
        }

    def band(self) -> dict[str, np.ndarray]:
        low, high = self.model.band(self.series, BAND, self.person.step)
        return {"low": self.rating(low), "high": self.rating(high)}

    def other(self, comparison: OtherCurve) -> dict[str, np.ndarray]:
        curves = {"y": comparison.curve, "low": comparison.low, "high": comparison.high}
        return {name: self.rating(np.clip(curve, 0, 1)) for name, curve in curves.items() if curve is not None}

    def response_curve(self) -> dict[str, np.ndarray]:
        start, end = self.model.latent_range
        x = start + (end - start) * _ALONG
        return {"x": _single(x), "y": self.rating(self.model.response(x))}

    def response(self) -> dict[str, Any]:
        latent = _single(self.model.latent(self.series))
        return self.response_curve() | {"latent": latent, "label": self.model.latent_label}

    def beliefs(self, with_self: bool) -> dict[str, Any]:
        """A row for each group, and one for the self if the model has such a belief: Beta(a, b), or else a value."""
        shown = np.unique(np.linspace(0, self.person.units - 1, MAX_ROWS).round().astype(int))
        state = self.outputs["state"][:, :, shown]
        rows = [{"group": int(i), "name": group_name(self.person.groups[i]), "colour": theme.colour(i)} for i in shown]
        if self.model.state[:2] != ("a", "b"):
            return {"rows": rows, "value": _single(state[:, 0].clip(0, 1))}
        a, b = state[:, 0], state[:, 1]
        if with_self and "self_alpha" in self.series:
            a, b = np.column_stack([a, self.series["self_alpha"]]), np.column_stack([b, self.series["self_beta"]])
            rows.append({"group": None, "name": "The self", "colour": theme.SELF})
        return {"rows": rows, "a": _single(a), "b": _single(b)}
