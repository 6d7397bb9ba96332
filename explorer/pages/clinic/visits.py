"""Two visits side by side. The other visit is someone already loaded, or comes from a file of its own."""

import math
from typing import Any

import pandas as pd
import panel as pn

from sociometer.explorer.controls.export import plot_card
from sociometer.explorer.controls.layout import column, fill, flowing, halves
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.tables import table_downloads
from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.clinic.caseload import DATA, case_in, names, start_explaining
from sociometer.explorer.pages.clinic.widgets import fitted_view, report_button, words
from sociometer.explorer.plots.person import shifts_plot, shifts_summary
from sociometer.explorer.report.case import Case
from sociometer.explorer.workspace import Workspace
from sociometer.models.accounts.readouts import READOUTS
from sociometer.models.accounts.visits import CAUTION, check_comparable, compare_trait_visits, compare_visits
from sociometer.models.accounts.wording import Units
from sociometer.models.errors import InputError

HELP = "The person above is the first visit. Choose the second from the data already loaded, or add its file here."


class Visits(pn.viewable.Viewer):
    def __init__(self, workspace: Workspace, case: Case, explained: Any) -> None:
        super().__init__()
        self.workspace, self.case, self.explained = workspace, case, explained
        # A workspace of its own lets the second file use the same participant name as the first.
        self.second = Workspace(groups=workspace.groups, scale=workspace.scale, network=workspace.network)
        self.loader = DataLoader(
            self.second, family=case.person.family, fit=False, samples=False, familiar=workspace.columns
        )
        self.other, self.job, self.result = Select(label="Second visit", width=320), JobPanel(), column()
        self._layout = column(words("text", HELP), self.loader, self.other, self.job, self.result)
        self._list()
        self.second.param.watch(self._list, DATA)
        self.other.param.watch(self._compare, "value")

    def __panel__(self) -> Any:
        return self._layout

    def follow(self, case: Case, explained: Any) -> None:
        """Compare the same two visits again, under another account of the first."""
        self.case, self.explained = case, explained
        self._compare()

    def _source(self) -> Workspace:
        return self.workspace if self.second.trials is None else self.second

    def _list(self, *events: Any) -> None:
        source, own = self._source(), self.case.person.name
        others = [name for name in names(source) if source is self.second or name != own]
        # Someone else's row must never be taken for a second visit unasked.
        obvious = own if own in others else others[0] if source.trials is None and own == names(source)[0] else None
        self.other.param.update(options={"Choose…": None} | {f"{name} ": name for name in others}, value=obvious)
        self.other.visible = bool(others)
        self._compare()

    def _compare(self, *events: Any) -> None:
        self.result.objects, self._other = [], None
        if self.other.value is None:
            return
        try:
            other = case_in(self._source(), self.other.value)
            check_comparable(self.case.person, other.person)
        except InputError as error:
            self.result.objects = [words("warning", str(error))]
            return
        self._other = other
        # The same model for both, or a change of model could pass for a change in the person.
        model = self.explained.model and type(self.explained.model)
        start_explaining(self.job, other, model, self._show)

    def _show(self, explained: Any) -> None:
        if self._other is None or explained.person is not self._other.person:
            return
        compare, picture, rows = _KINDS[self.case.person.family]
        table = compare(self.explained, explained)
        visits = (self.case, self.explained, "first visit"), (self._other, explained, "second visit")
        warning = self._other.provenance.warning * (self._other.provenance != self.case.provenance)
        said = rows(table, self.case.person)
        whose = {"first_visit": self.case.person.name, "second_visit": explained.person.name}
        fill(
            self.result,
            words("warning", warning),
            halves(*(picture(*visit) for visit in visits)),
            words("visits", said, CAUTION),
            flowing(
                report_button(self.case, self.explained, "second visit", second=(self._other, explained, said)),
                table_downloads(table.assign(**whose)[[*whose, *table]], "Two visits"),
            ),
        )


def _ratings(case: Case, account: Any, which: str) -> Any:
    return fitted_view(case, account.model, which, 250)


def _traits(case: Case, found: Any, which: str) -> Any:
    return plot_card(shifts_plot(found), shifts_summary(found), title=case.heading(which))


def _row(title: str, row: Any, units: Units) -> tuple:
    first, second = ("Not clear" if math.isnan(value) else units.amount(value) for value in (row.first, row.second))
    return title, first, second, row.sentence, row.beyond


def _readout_rows(table: pd.DataFrame, person: Any) -> list[tuple]:
    rows: Any = table.itertuples()
    return [_row(READOUTS[row.readout].title, row, Units.of(row.readout, person)) for row in rows]


def _trait_rows(table: pd.DataFrame, person: Any) -> list[tuple]:
    return [_row(str(row.readout), row, Units(2)) for row in table.itertuples()]


_KINDS: dict[str, Any] = {
    "approval": (compare_visits, _ratings, _readout_rows),
    "traits": (compare_trait_visits, _traits, _trait_rows),
}
