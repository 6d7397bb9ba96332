"""The feedback that the page streams: a scenario, and any trials dealt by hand on top of it."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import param

from sociometer.explorer.live.approval_run import phase_marks
from sociometer.models.approval.person import TRIAL, ApprovalPerson
from sociometer.models.approval.scenarios import SCENARIOS, get_scenario
from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.seeds import generator

BY_HAND = "by-hand"
_DEAL = re.compile(r"(\d{1,5}):(\d{1,2})([ad])")


class ScenarioText(param.String):
    """A scenario's key, "by-hand" for no feedback yet, or phases written as `48:0.9,0.7;48:0.2`."""

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if val != BY_HAND and get_scenario(val).length > limits.TRIALS:
            raise InputError(f"The phases may have {limits.TRIALS:,} trials in all: shorten them.")


class DealsText(param.String):
    """Trials dealt by hand: `5:2a,6:1d` has the second group approve on trial 5, and the first disapprove on 6."""

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if val and not all(map(_DEAL.fullmatch, val.split(","))):
            raise InputError("Write dealt trials as trial:group and a or d, such as '5:2a,6:1d'.")


def _deals(text: str) -> dict[int, tuple[int, bool]]:
    return {int(trial): (int(group), verdict == "a") for trial, group, verdict in _DEAL.findall(text)}


def with_deal(text: str, trial: int, group: int, approves: bool) -> str:
    """The dealt trials, with one more. Trials and groups count from 1."""
    deals = sorted((_deals(text) | {trial: (group, approves)}).items())
    return ",".join(f"{trial}:{group}{'a' if approves else 'd'}" for trial, (group, approves) in deals)


def _overlay(person: ApprovalPerson, text: str) -> ApprovalPerson:
    """A dealt trial replaces the scenario's, or extends the run by one. Any that can do neither is passed over."""
    trials = person.trials.tolist()
    for trial, (group, approves) in sorted(_deals(text).items()):
        if 1 <= trial <= min(len(trials) + 1, limits.TRIALS) and 1 <= group <= person.units:
            asked = trials[trial - 1][-1] if trial <= len(trials) else 0.5
            trials[trial - 1 : trial] = [(group - 1, np.nan, approves, asked)]
    return replace(person, trials=np.array(trials, TRIAL))


def feedback(scenario: str, length: int | None, seed: int, dealt: str) -> dict[str, Any]:
    """The `person` and `phases` for an approval view."""
    source = "published" if scenario == BY_HAND else scenario
    person = get_scenario(source).deal(generator(seed), None if scenario == BY_HAND else length)
    phases = phase_marks(source, person)
    person = replace(person.head(0) if scenario == BY_HAND else person, name="simulated")
    return {"person": _overlay(person, dealt), "phases": phases}


def description(scenario: str) -> str:
    if scenario == BY_HAND:
        return "Pick a group above the plots, then approve or disapprove."
    return SCENARIOS[scenario].description if scenario in SCENARIOS else ""


def to_rows(scenario: str) -> list[list[float]]:
    """Each phase's length, and then each group's rate in per cent."""
    phases = get_scenario(scenario).phases
    groups = max(len(phase.rates) for phase in phases)
    return [[phase.length, *(100 * np.resize(phase.rates, groups)).round(4).tolist()] for phase in phases]


def from_rows(rows: list[list[float]]) -> str:
    return ";".join(f"{length}:{','.join(f'{rate / 100:g}' for rate in rates)}" for length, *rates in rows)
