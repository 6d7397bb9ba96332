"""The page's state, and the view that follows it."""

from functools import cached_property
from typing import Any

import param

from sociometer.explorer.controls.model_choice import ModelChoice
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.live.saving import run_html
from sociometer.explorer.pages.live.page import HEIGHT, LivePage
from sociometer.explorer.pages.self_esteem import feedback, pinning
from sociometer.explorer.pages.self_esteem.widgets import SelfEsteemWidgets
from sociometer.explorer.provenance import Provenance


class SelfEsteem(LivePage):
    """Sliders, feedback and playback for the approval models.

    `SelfEsteem(model="belief", zeta=0.9, scenario="recovery")` opens on those settings, and
    `SelfEsteem(trials, fits, participant="007")` on a person. Afterwards, set `page.model.zeta` or `page.scenario`,
    move `page.player`, and take `page.trace()`.
    """

    key = "self_esteem"
    title = "Self-esteem"
    family = "approval"
    shared = ("model", "scenario", "length", "seed", "dealt", "pinned")

    model: Any = ModelChoice("approval")
    scenario: Any = feedback.ScenarioText("published")
    dealt: Any = feedback.DealsText("")
    pinned: Any = pinning.PinnedText("")

    def deal(self, trial: int, group: int, approves: bool) -> None:
        """Replace a trial of the scenario, or add one at its end. Trials and groups count from 1."""
        self.dealt = feedback.with_deal(self.dealt, trial, group, approves)

    @cached_property
    def view(self) -> ApprovalView:  # type: ignore[override]
        view = ApprovalView(**self._shown(), height=HEIGHT, show_simulated=True, pinned=pinning.from_text(self.pinned))
        self.param.watch(lambda event: view.param.update(pinned=pinning.from_text(event.new)), "pinned")
        view.param.watch(self._note_pin, "pinned")
        self.param.watch(lambda *_: view.param.update(self._shown()), list(SelfEsteem.param), precedence=1)
        return view

    def html(self) -> str:
        """The run on show, as a web page that plays offline."""
        title = f"{self.view.subject}: the {self.model.key} model"
        return run_html(self.view.stage, title, f"{self.caption()} {self.model.written()}")

    def build(self) -> Any:
        notice = self.settings.apply(self.workspace.query)
        return SelfEsteemWidgets(self, notice).layout

    def _shown(self) -> dict[str, Any]:
        subject = (self.who.provenance if self.who else Provenance()).subject
        shown = {"model": self.model, "seed": self.seed, "observed": self.own_trials, "subject": subject}
        if self.own_trials:
            person = self.who.trials(self.model.key)
            title = f"{subject}: {person.name}{self.who.provenance.suffix}"
            return shown | {"person": person, "phases": [], "title": title}
        dealt = feedback.feedback(self.scenario, self.length, self.seed, self.dealt)
        return shown | dealt | {"title": f"{subject}, simulated"}

    def _note_pin(self, event: param.parameterized.Event) -> None:
        with param.discard_events(self):  # a participant's fit stays out of links, even after they leave the page
            self.pinned = "" if self.who else pinning.to_text(event.new)

    @param.depends("scenario", "length", "seed", watch=True)
    def _forget_deals(self) -> None:
        self.param.update(dealt="", own_trials=False)
