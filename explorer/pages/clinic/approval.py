"""The Clinic for approval data: the ratings first, and then the model's account."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from sociometer.explorer.controls.export import plot_card
from sociometer.explorer.controls.layout import column, flowing, halves
from sociometer.explorer.controls.tables import table_downloads, table_view
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.pages.clinic.what_if import WhatIf
from sociometer.explorer.pages.clinic.widgets import LazyTabs, fitted_view, words
from sociometer.explorer.plots.person import reaction_plot, reaction_summary
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import part
from sociometer.models.accounts import sentences
from sociometer.models.accounts.account import Account
from sociometer.models.data.approval_columns import with_scale
from sociometer.models.registry import models


class ApprovalSection:
    """Shows a person's data at once, and the account when it comes. `visits` makes the tab for a second one."""

    table = staticmethod(sentences.account_table)

    def __init__(
        self, visits: Callable[[], Any] | None, job: JobPanel, voice: sentences.Voice = sentences.THEY
    ) -> None:
        self.visits, self.voice = visits, voice
        self.view = ApprovalView(plots=["esteem"], height=260, observed=True, show_model=False)
        self.happened, self.account, self.more = words(), words(), column()
        self.layout = column(self.happened, self.view, self.view.player, job, self.account, self.more)
        self._tabs: Any = None

    def show_data(self, case: Case) -> None:
        subject = case.provenance.subject
        self.account.object, self.more.objects = "", []
        self.happened.object = part("section", "What happened", sentences.ratings_summary(case.person, self.voice))
        self.view.param.update(person=case.person, subject=subject, title=case.heading("as rated"))
        self.view.player.seek(None)

    def show_account(self, case: Case, account: Account) -> None:
        said = sentences.verdict(account, self.voice), sentences.readings(account, self.voice)
        self.account.object = part("account", "What the model makes of it", *said)
        tabs: dict[str, Callable[[], Any]] = {
            "The model's curve": partial(_curves, case, account),
            "What if": partial(WhatIf, case, account),
        }
        if self.visits is not None:
            tabs["Two visits"] = self.visits
        tabs["How it works"] = partial(_workings, case, account)
        self._tabs = LazyTabs(tabs, self._tabs.menu.active if self._tabs else 0)
        self.more.objects = [self._tabs]


def _curves(case: Case, account: Account) -> Any:
    if account.model is None:
        return words("text", "There are too few ratings to draw a model's curve.")
    view = fitted_view(case, account.model, "with the model", 300)
    fitted = column(view, view.player)
    if account.doubt:
        return fitted
    plot, title = reaction_plot(account, case.provenance.subject, height=250), "After one piece of feedback"
    return halves(fitted, plot_card(plot, reaction_summary(account), title=title))


def _workings(case: Case, account: Account) -> Any:
    tables = (
        table_downloads(sentences.account_table(account), "Read-outs"),
        table_downloads(with_scale(case.rows, case.person.scale), "Trials"),
    )
    if account.model is None:
        return column(words("method"), flowing(*tables))
    return column(
        words("equations", _rule(account.model)),
        table_view(_parameters(account), "Best fit", page_size=15),
        flowing(*tables),
    )


def _rule(model: Any) -> str:
    """The equations, which a model or its nearest ancestor states in its docstring."""
    stated = (inspect.cleandoc(kind.__doc__ or "") for kind in type(model).__mro__)
    # In IPython, Param appends a coloured table to every docstring.
    return next((doc.split("\x1b")[0].strip() for doc in stated if "←" in doc), "")


def _parameters(account: Account) -> pd.DataFrame:
    values = {name: getattr(account.model, name) for name in account.model.free(account.person)}
    table = models().query("model == @account.model.key and parameter in @values")
    return table.assign(value=table["parameter"].map(values))[["symbol", "name", "value", "meaning"]]
