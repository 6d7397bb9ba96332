"""Chooses a person, and shows the section for their kind of data."""

from typing import Any

import pandas as pd
import panel as pn
import param

from sociometer.explorer.controls.layout import column, flowing
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.clinic.approval import ApprovalSection
from sociometer.explorer.pages.clinic.caseload import DATA, case_in, names, start_explaining
from sociometer.explorer.pages.clinic.traits import TraitSection
from sociometer.explorer.pages.clinic.visits import Visits
from sociometer.explorer.pages.clinic.widgets import report_button, retry_button, words
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import part
from sociometer.models.errors import InputError
from sociometer.models.registry import all_models, get_model

SECTIONS = {"approval": ApprovalSection, "traits": TraitSection}
USUAL = {"approval": "Belief or associative, by fit", "traits": "The paper's model"}


class Clinic(Page):
    """One person's ratings, and then what a model makes of them, in words.

    `Clinic(trials, participant="007")` opens on that person, and `Clinic()` on a simulated one.
    """

    key = "clinic"
    title = "Clinic"

    case: Any = param.ClassSelector(class_=Case, doc="The person on show.")
    explained: Any = param.Parameter(doc="The model's account of them, once it is ready.")

    def build(self) -> Any:
        self.participant, self.model = Select(label="Person", width=260), Select(label="Model", width=250)
        self.job, self.warning, self.body, self.actions = JobPanel(), words(), column(), pn.Row(align="center")
        self._sections: dict[str, Any] = {}
        self._visits: Visits | None = None
        self._stale = self._choosing = False
        self._list_people()
        self.workspace.param.watch(self._follow, [*DATA, "page"])
        for menu in (self.participant, self.model):
            menu.param.watch(self._open, "value")
        if not self._opening:  # otherwise `show` follows
            self._open()
        warning = column(self.warning, styles={"flex": "1 1 400px"}, align="center")
        bar = flowing(self.participant, self.model, warning, retry_button(self.job, self._open), self.actions)
        self.loader = DataLoader(self.workspace, fit=False)
        return column(self.loader, bar, self.body)

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        self.layout  # noqa: B018  (builds the menus)
        if participant is not None and participant not in names(self.workspace):
            raise InputError(f"There is no participant {participant} in these trials.")
        self._list_people(participant, model and get_model(model).key)
        self._open()

    def readouts(self) -> pd.DataFrame:
        """The numbers and sentences on show, as a table."""
        self.layout  # noqa: B018
        if self.explained is None:
            raise InputError("The model has not finished with this person yet.")
        return self._sections[self.case.person.family].table(self.explained)

    def _follow(self, *events: param.parameterized.Event) -> None:
        # Data that change while another page is on show are not worth a fit until the visitor comes back.
        self._stale |= any(event.name in DATA for event in events)
        if self._stale:
            self._visits = None
        if self._stale and self.workspace.page in ("", self.key):
            self._list_people()
            self._open()

    def _list_people(self, participant: str | None = None, model: str | None = None) -> None:
        family = self.workspace.family or "approval"
        models = {USUAL[family]: None} | {kind.title: kind.key for kind in all_models(family)}
        self._choosing, self._stale = True, False
        self.participant.param.update(options=names(self.workspace), value=participant or self.participant.value)
        self.model.param.update(options=models, value=model or self.model.value)
        self._choosing = False

    def _open(self, *events: Any) -> None:
        if self._choosing:
            return
        # Nothing of the last person may stay on show under the next one's name.
        self.explained, self.actions.objects = None, []
        if self._visits and self._visits.case.person.name != self.participant.value:
            self._visits = None
        try:
            self.case = case = case_in(self.workspace, self.participant.value)
        except InputError as error:
            self.job.cancel()
            self.case, self.body.objects, self.warning.object = None, [], part("warning", str(error))
            return
        family = case.person.family
        if family not in self._sections:
            self._sections[family] = SECTIONS[family](self._two_visits, self.job)
        section = self._sections[family]
        self.warning.object = part("warning", case.provenance.warning)
        section.show_data(case)
        self.body.objects = [section.layout]
        start_explaining(self.job, case, self.model.value, self._show_account)

    def _two_visits(self) -> Visits:
        """It is kept, with the file that was dropped on it, for as long as the same person is on show."""
        self._visits = self._visits or Visits(self.workspace, self.case, self.explained)
        return self._visits

    def _show_account(self, explained: Any) -> None:
        if self.case is not None and explained.person is self.case.person:
            self.explained = explained
            if self._visits:
                self._visits.follow(self.case, explained)
            self._sections[self.case.person.family].show_account(self.case, explained)
            self.actions.objects = [report_button(self.case, explained)]
