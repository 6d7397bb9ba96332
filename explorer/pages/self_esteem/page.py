"""The page's state: a model, its feedback, and perhaps a participant. The view and the widgets follow it."""

from functools import cached_property
from typing import Any

import pandas as pd
import param

from sociometer.explorer.controls.model_choice import ModelChoice
from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.settings import Settings
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.live.saving import run_html
from sociometer.explorer.pages.base import DATA_SETTINGS, Page
from sociometer.explorer.pages.self_esteem import feedback
from sociometer.explorer.pages.self_esteem.participant import Participant, names
from sociometer.explorer.pages.self_esteem.widgets import Widgets
from sociometer.models.data import limits
from sociometer.models.model import Model
from sociometer.models.registry import get_model

# The window, less the header, the player and the line of commentary.
HEIGHT = "clamp(480px, 100vh - 158px, min(72vw, 1000px))"


class SelfEsteem(Page):
    """Sliders, feedback and playback for the approval models.

    `SelfEsteem(model="belief", zeta=0.9, scenario="recovery")` opens on those settings, and
    `SelfEsteem(trials, fits, participant="007")` on a person. Afterwards, set `page.model.zeta` or `page.scenario`,
    move `page.player`, and take `page.trace()`.
    """

    key = "self_esteem"
    title = "Self-esteem"

    model: Any = ModelChoice("approval")
    scenario: Any = feedback.ScenarioText("published")
    length: Any = param.Integer(None, bounds=(1, limits.TRIALS), doc="Stretches the scenario to this many trials.")
    seed: Any = param.Integer(0, bounds=(0, 2**32), doc="Shuffles the feedback.")
    dealt: Any = feedback.DealsText("")
    who: Any = param.ClassSelector(class_=Participant, doc="The participant on show. Set it by `show`.")
    own_trials: Any = param.Boolean(False, doc="Whether the participant's trials replace the scenario.")

    def __init__(self, trials: Any = None, fits: Any = None, people: Any = None, **settings: Any) -> None:
        ours = {*type(self).param, *DATA_SETTINGS, "workspace", "participant"}
        values = {name: settings.pop(name) for name in list(settings) if name not in ours}
        participant, model = settings.pop("participant", None), settings.pop("model", None)
        super().__init__(trials, fits, people, model=model or "belief", **settings)
        if participant is None and (trials is not None or fits is not None):
            participant = next(iter(names(self.workspace)), None)
        self.settings = Settings(
            self, ("model", "scenario", "length", "seed", "dealt"), lambda: self.model, lambda: self.who is not None
        )
        self.show(participant, model)
        if values:
            self.model = type(self.model)(**self.model.values() | values)
        self.param.watch(self._forget_deals, ["scenario", "length", "seed"])
        self.workspace.param.watch(self._follow_workspace, ["trials", "fits", "scale", "groups"])

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        """Turn to a participant's trials and fitted parameters, to a model, or to both."""
        who = self.who if participant is None else Participant.of(self.workspace, participant)
        if who and not isinstance(model, Model):
            keys = [self.model.key] if self.model.key in who.fits or not who.fits else list(who.fits)
            model = who.model(keys[0] if model is None else get_model(model).key)
        own_trials = self.own_trials if who is None or participant is None else who.person is not None
        self.param.update(model=model or self.model, who=who, own_trials=own_trials)

    def leave(self) -> None:
        """Go back to a simulated person. The participant's parameters go too, so that no link can hold them."""
        self.param.update(model=self.model.key, who=None, own_trials=False)

    def deal(self, trial: int, group: int, approves: bool) -> None:
        """Replace a trial of the scenario, or add one at its end. Trials and groups count from 1."""
        self.dealt = feedback.with_deal(self.dealt, trial, group, approves)

    @cached_property
    def view(self) -> ApprovalView:
        view = ApprovalView(**self._shown(), height=HEIGHT, show_simulated=True)
        self.param.watch(lambda *_: view.param.update(self._shown()), list(SelfEsteem.param))
        return view

    @property
    def player(self) -> Player:
        return self.view.player

    def trace(self) -> pd.DataFrame:
        """The run on show, a row for each trial."""
        return self.view.trace()

    def html(self) -> str:
        """The run on show, as a web page that plays offline."""
        values = ", ".join(
            f"{p.symbol or name} = {getattr(self.model, name):.3g}" for name, p in self.model.parameters().items()
        )
        return run_html(
            self.view.stage, f"Self-esteem under the model “{self.model.title}”", f"{self.caption()} {values}"
        )

    def caption(self) -> str:
        """Whose parameters and whose feedback these are."""
        if self.who is None:
            return "A simulated person."
        fit = "Starts from their fit" if self.model.key in self.who.fits else "This model is not fitted to them"
        trials = "their own trials" if self.own_trials else "simulated feedback"
        return f"{self.who.name}, on {trials}. {fit}." + (
            f" Data: {self.workspace.label}." if self.workspace.label else ""
        )

    def build(self) -> Any:
        notice = self.settings.apply(self.workspace.query)
        return Widgets(self, notice).layout

    def _shown(self) -> dict[str, Any]:
        shown = {"model": self.model, "seed": self.seed, "observed": self.own_trials}
        if self.own_trials:
            return shown | {"person": self.who.trials(self.model.key), "phases": [], "title": self.who.name}
        dealt = feedback.feedback(self.scenario, self.length, self.seed, self.dealt)
        return shown | dealt | {"title": "Self-esteem, simulated"}

    def _forget_deals(self, *events: param.parameterized.Event) -> None:
        self.param.update(dealt="", own_trials=False)

    def _follow_workspace(self, *events: param.parameterized.Event) -> None:
        if self.who is not None:
            self.leave()  # the name may now be someone else's
