"""The same person under other feedback or with other habits, drawn over their own curve."""

from typing import Any

import panel as pn

from sociometer.explorer.controls.layout import column, flowing
from sociometer.explorer.controls.select import Select
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.live.approval_run import phase_marks
from sociometer.explorer.pages.clinic.widgets import fitted_view, report_button, words
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import part
from sociometer.models.accounts.account import Account
from sociometer.models.accounts.what_if import MEMORY_ROLES, REACTION_ROLES, Simulation, say, what_if, with_role
from sociometer.models.approval.scenarios import SCENARIOS

CAUTION = "This is a simulation, not a forecast of treatment. It shows what the fitted model would do."


class WhatIf(pn.viewable.Viewer):
    def __init__(self, case: Case, account: Account) -> None:
        super().__init__()
        self.case, self.account = case, account
        if account.doubt:
            self._layout: Any = words("text", "There is nothing to simulate, because the data do not pin down a model.")
            return
        runs = {"The same feedback": None} | {scenario.title: key for key, scenario in SCENARIOS.items()}
        slower = {"As fitted": 1.0, "Slower: half as fast": 0.5, "Much slower: a quarter as fast": 0.25}
        softer = {"As fitted": 1.0, "Softer: half the size": 0.5, "Much softer: a quarter of the size": 0.25}
        can_slow, can_soften = (bool(with_role(account.model, roles)) for roles in (MEMORY_ROLES, REACTION_ROLES))
        self.scenario = Select(label="Feedback", options=runs, value="recovery")
        self.forgetting = Select(label="Forgetting", options=slower, visible=can_slow, width=250)
        self.reactions = Select(label="Reactions", options=softer, visible=can_soften, width=270)
        self.view = fitted_view(case, account.model, "with a what-if", 320)
        self.outcome, self.job, self.actions = words(), JobPanel(), column()
        menus = self.scenario, self.forgetting, self.reactions
        self._layout = column(
            words("warning", CAUTION), flowing(*menus), self.view, self.outcome, self.job, self.actions
        )
        for menu in menus:
            menu.param.watch(self._simulate, "value")
        self._simulate()

    def __panel__(self) -> Any:
        return self._layout

    def _simulate(self, *events: Any) -> None:
        choices = self.scenario.value, self.forgetting.value, self.reactions.value
        self.job.start(lambda progress, cancel: what_if(self.account, *choices), self._show, "Simulating")

    def _changes(self) -> str:
        feedback = SCENARIOS[self.scenario.value].title.lower() if self.scenario.value else ""
        habits = "slower forgetting" * (self.forgetting.value < 1), "softer reactions" * (self.reactions.value < 1)
        return "; ".join(filter(None, (feedback, *habits)))

    def _show(self, simulation: Simulation) -> None:
        scenario, said = self.scenario.value, say(self.account, simulation)
        label = f"Simulation: {self._changes() or 'no change'}"
        # Under other feedback, the marks of what was really given would seem to belong to the simulation.
        self.view.param.update(
            phases=phase_marks(scenario, simulation.person) if scenario else [], show_feedback=not scenario
        )
        self.view.compare(label, *simulation.band)
        shown = label, simulation.band, f"{CAUTION} {said}"
        self.actions.objects = [report_button(self.case, self.account, "what-if", what_if=shown)]
        said += " The percentages mark how often the simulated raters approve." * bool(self.view.phases)
        self.outcome.object = part("text", said)
