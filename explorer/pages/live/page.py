"""A live page's state: a model, its feedback, and perhaps a participant. The view and the widgets follow it."""

from typing import Any, ClassVar

import pandas as pd
import param

from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.settings import Settings
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.live.participant import Participant, names
from sociometer.explorer.workspace import READING, SETTINGS
from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.model import Model
from sociometer.models.registry import WINNERS, get_model

# The window, less the header, the player and the line of commentary.
HEIGHT = "clamp(480px, 100vh - 158px, min(72vw, 1000px))"


class LivePage(Page):
    """Subclasses declare `model` as a `ModelChoice`, and have a `view`. The model's parameters are settings too."""

    family: ClassVar[str]
    #: The parameters that go into a link or a settings file.
    shared: ClassVar[tuple[str, ...]]
    model: Any
    view: Any

    length: Any = param.Integer(None, bounds=(1, limits.TRIALS), doc="Stretches the feedback to this many trials.")
    seed: Any = param.Integer(0, bounds=(0, 2**32), doc="Shuffles the feedback.")
    who: Any = param.ClassSelector(class_=Participant, doc="The participant on show. Set it by `show`.")
    own_trials: Any = param.Boolean(False, doc="Whether the participant's trials replace the simulated feedback.")

    def __init__(self, trials: Any = None, fits: Any = None, people: Any = None, **settings: Any) -> None:
        ours = {*type(self).param, *SETTINGS, *READING, "workspace", "participant"}
        values = {name: settings.pop(name) for name in list(settings) if name not in ours}
        participant, model = settings.pop("participant", None), settings.pop("model", None)
        super().__init__(trials, fits, people, model=model or WINNERS[self.family], **settings)
        if participant is None and (trials is not None or fits is not None):
            participant = next(iter(self.participants()), None)
        self.settings = Settings(self, self.shared, lambda: self.model, lambda: self.who is not None)
        self.show(participant, model)
        if values:
            self.model = self.model.copy(**values)
        self.workspace.param.watch(self._follow_workspace, ["trials", "fits", "scale", "groups", "network"])

    def participants(self) -> list[str]:
        """Those in the workspace whom this page can show."""
        return names(self.workspace, self.family)

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        """Turn to a participant's trials and fitted parameters, to a model, or to both."""
        who = self.who if participant is None else Participant.of(self.workspace, self.family, participant)
        if who and not isinstance(model, Model):
            key = self.model.key if self.model.key in who.fits else next(iter(who.fits), WINNERS[self.family])
            model = who.model(key if model is None else get_model(model).key)
        own_trials = self.own_trials if who is None or participant is None else who.person is not None
        if who and own_trials and (objection := get_model(model).objection(who.person)):
            raise InputError(objection)
        self.param.update(model=model or self.model, who=who, own_trials=own_trials)

    def leave(self) -> None:
        """Go back to a simulated person. The participant's parameters go too, so that no link can hold them."""
        self.param.update(model=self.model.key, who=None, own_trials=False)

    @property
    def player(self) -> Player:
        return self.view.player

    def trace(self) -> pd.DataFrame:
        """The run on show, a row for each trial."""
        return self.view.trace()

    def caption(self) -> str:
        """Whose parameters and whose feedback these are."""
        if self.who is None:
            return "A simulated person."
        fit = "Starts from their fit" if self.model.key in self.who.fits else "This model is not fitted to them"
        trials = "their own trials" if self.own_trials else "simulated feedback"
        data = f" Data: {self.workspace.label}." if self.workspace.label else ""
        return f"{self.who.name}, on {trials}. {fit}.{data}"

    def _follow_workspace(self, *events: param.parameterized.Event) -> None:
        if self.who is not None:
            self.leave()  # the name may now be someone else's
