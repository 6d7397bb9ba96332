"""The widgets that choose, edit and deal the feedback, and pin a run."""

from typing import Any

from sociometer.explorer.controls.layout import button, column, row
from sociometer.explorer.live.approval_run import group_name
from sociometer.explorer.pages.live.widgets import LiveWidgets, select
from sociometer.explorer.pages.self_esteem import feedback
from sociometer.explorer.pages.self_esteem.controls import Dealer, PhaseEditor
from sociometer.models.approval.scenarios import SCENARIOS

OWN_PHASES, OWN_TRIALS = "own-phases", "own-trials"
FIRST_PHASES = "48:0.85,0.7,0.3,0.15;48:0.4,0.3,0.1,0.05"


class SelfEsteemWidgets(LiveWidgets):
    def __init__(self, page: Any, notice: str) -> None:
        super().__init__(page)
        self.scenario = select("Feedback")
        self.pin = button("Pin this run", self._toggle_pin)
        self.shuffle = button("Shuffle feedback", lambda: page.param.update(seed=page.seed + 1))
        self.phases = PhaseEditor(sizing_mode="stretch_width", margin=4)
        self.dealer = Dealer(channel=page.player.channel, margin=4, align="center")

        self.on(self.scenario, self._choose_feedback)
        self.on(self.phases, lambda rows: page.param.update(scenario=feedback.from_rows(rows), length=None), "rows")
        self.dealer.on_msg(lambda event: page.deal(**event.data))
        self.view.param.watch(self.refresh, "pinned")
        controls = column(self.scenario, self.description, self.phases, row(self.shuffle, self.pin))
        self.layout = self.sheet([controls], self.dealer, self.view.stage, notice)

    def follow(self) -> None:
        super().follow()
        page, pinned = self.page, self.view.pinned is not None
        options = {"Their own trials": OWN_TRIALS} if page.who and page.who.person else {}
        options |= {scenario.title: key for key, scenario in SCENARIOS.items()}
        options |= {"Your own phases": OWN_PHASES, "Deal every trial by hand": feedback.BY_HAND}
        chosen = OWN_TRIALS if page.own_trials else page.scenario if page.scenario in options.values() else OWN_PHASES
        self.scenario.param.update(options=options, value=chosen)
        text = "" if page.own_trials else feedback.description(page.scenario)
        self.description.param.update(object=text, visible=bool(text))
        self.phases.visible = chosen == OWN_PHASES
        if chosen == OWN_PHASES:
            self.phases.rows = feedback.to_rows(page.scenario)
        self.shuffle.disabled = chosen in (OWN_TRIALS, feedback.BY_HAND)
        self.pin.param.update(
            label="Unpin" if pinned else "Pin this run", variant="contained" if pinned else "outlined"
        )
        groups = [group_name(label) for label in self.view.person.groups]
        self.dealer.param.update(groups=groups, visible=not page.own_trials)

    def _choose_feedback(self, key: str) -> None:
        if key == OWN_TRIALS:
            self.page.own_trials = True
        else:
            self.page.param.update(scenario=FIRST_PHASES if key == OWN_PHASES else key, length=None, own_trials=False)
        if not self.page.player.playing:
            self.page.player.seek(None)

    def _toggle_pin(self) -> None:
        if self.view.pinned is None:
            self.view.pin()
        else:
            self.view.pinned = None
