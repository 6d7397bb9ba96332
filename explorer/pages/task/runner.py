"""Deals the task to the browser, and takes the answers back."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import param

from sociometer.explorer import theme
from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.templates import FOLDER
from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.errors import InputError

LENGTHS = {"short": 80, "full": 192}  # 80 trials give the 27 ratings that a model of nine parameters needs
COLUMNS = ("participant", "trial", "group", "prediction", "feedback", "rating")
KEEP_MINUTES = 30
#: As in the published task, people are told which groups are the more approving, but not by how much.
HABITS = {
    "1": "This group likes most people.",
    "2": "This group likes many people.",
    "3": "This group likes some people.",
    "4": "This group likes few people.",
}


def deal(length: int, rng: np.random.Generator) -> list[dict[str, Any]]:
    """One visitor's trials, with their answers still empty."""
    person = get_scenario("published").deal(rng, length)
    return [
        {
            "trial": number,
            "group": person.groups[group],
            "feedback": None if np.isnan(feedback) else int(feedback),
            "asked": not np.isnan(rating),
            "prediction": None,
            "rating": None,
        }
        for number, (group, _, feedback, rating) in enumerate(person.trials.tolist(), 1)
    ]


def answers_table(run: Any) -> pd.DataFrame:
    """A browser's answers as trials. They include the feedback, since after a reload we no longer know the deal."""
    try:
        if 0 < len(run["rows"]) <= max(LENGTHS.values()):
            table = pd.DataFrame(run["rows"], columns=list(COLUMNS[1:]))
            table.insert(0, "participant", str(run["name"])[:40])
            return table
    except (KeyError, TypeError, ValueError):
        pass
    raise InputError("These answers could not be read. Erase them, and start again.")


class Runner(Script):
    """Runs the trials in the browser, which sends nothing until the visitor asks for their results."""

    deals = param.Dict()
    groups = param.Dict(
        {label: {"habit": habit, "colour": theme.colour(i)} for i, (label, habit) in enumerate(HABITS.items())}
    )

    _esm = component("renderTask", "task")
    _stylesheets = [stylesheet("task")]
    _constants = {
        "screens": (FOLDER / "task.html").read_text(encoding="utf-8"),
        "columns": list(COLUMNS),
        "keep_minutes": KEEP_MINUTES,
        "colours": f"--approval: {theme.APPROVAL}; --disapproval: {theme.DISAPPROVAL}",
    }

    def __init__(self, on_answers: Callable[[Any], None]) -> None:
        """`on_answers` gets the run as the browser holds it, or None when the answers are withdrawn."""
        super().__init__(sizing_mode="stretch_width")
        self._on_answers = on_answers
        self._deal()

    def _deal(self) -> None:
        self.deals = {key: deal(length, np.random.default_rng()) for key, length in LENGTHS.items()}

    def _handle_msg(self, data: Any) -> None:
        if "rows" in data:
            self._send_msg("received")
        elif "erased" in data:
            self._deal()
        self._on_answers(data if "rows" in data else None)
