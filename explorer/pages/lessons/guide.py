"""The words on the Lessons page: the list of lessons, and the steps of the one on show."""

import base64
from collections.abc import Callable
from typing import Any

import param

from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.pages.lessons.lesson import MAX_BYTES, Lesson


class Contents(Script):
    """A button for each lesson, and one that opens the visitor's own file."""

    labels = param.Dict(doc="Each lesson's key and label.")
    value = param.String()
    problem = param.String(doc="Why a lesson could not be opened, as plain text.")

    _esm = component("renderContents", "lessons")
    _stylesheets = [stylesheet("lessons")]
    _constants = {"max_bytes": MAX_BYTES}

    def __init__(self, choose: Callable[[str], None], receive: Callable[[str, bytes], None], **params: Any) -> None:
        super().__init__(sizing_mode="stretch_width", margin=4, **params)
        self._choose, self._receive = choose, receive

    def _handle_msg(self, data: dict[str, str]) -> None:
        if "base64" in data:
            self._receive(data["name"], base64.b64decode(data["base64"]))
        else:
            self._choose(data["key"])


class Guide(Script):
    """One lesson's text, a step at a time. `actions` are called by the buttons "run" and, if there is one, "next"."""

    text = param.Dict()
    step = param.String("Predict", doc="The section on show.")
    answer = param.Integer(-1, doc="The place of the learner's prediction among the choices, or -1.")

    _esm = component("renderGuide", "lessons")
    _stylesheets = [stylesheet("lessons")]

    def __init__(self, lesson: Lesson, actions: dict[str, Callable[[], None]]) -> None:
        text = {name: getattr(lesson, name) for name in ("title", "introduction", "choices", "correct")}
        text |= {"sections": list(map(list, lesson.sections.items())), "has_next": "next" in actions}
        super().__init__(text=text, sizing_mode="stretch_width", margin=4)
        self._actions, self._started = actions, False

    @param.depends("step", watch=True)
    def _start(self) -> None:
        if self.step in ("Run", "Explain") and not self._started:
            self._started = True
            self._actions["run"]()

    def _handle_msg(self, data: str) -> None:
        if data in self._actions:
            self._actions[data]()
