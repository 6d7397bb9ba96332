"""The two pages about one person."""

from typing import Any

from sociometer.explorer.plots.person import (
    ratings_plot,
    reaction_plot,
    reaction_summary,
    shifts_plot,
    shifts_summary,
    what_if_plot,
)
from sociometer.explorer.report.case import Case
from sociometer.explorer.report.markup import document
from sociometer.models.accounts import sentences, shifts
from sociometer.models.accounts.account import Account
from sociometer.models.accounts.visits import CAUTION

TRAITS_LISTED = 24


def person_report(case: Case, explained: Any, seed: int = 0, *, second: Any = None, what_if: Any = None) -> str:
    """The report as HTML, from a case and what its `explain` gave.

    `second` adds another visit: its case, its account and the rows that compare the two. `what_if` adds a
    simulation: its label, its band and what to say of it.
    """
    contents = _traits(explained) if case.person.family == "traits" else _approval(case, explained)
    if second:
        other, found, contents["visits"] = second
        traits = other.person.family == "traits"
        plot = shifts_plot(found) if traits else ratings_plot(other.person, other.provenance.subject, found.model, 250)
        overview = shifts.overview(found) if traits else sentences.ratings_summary(other.person)
        contents["plots"]["second"], contents["caution"] = plot, CAUTION
        contents["second"] = f"The second visit: {other.person.name}. {overview} {other.provenance.warning}"
    if what_if:
        label, band, contents["what_if"] = what_if
        contents["plots"]["what-if"] = what_if_plot(case.person, case.provenance.subject, explained.model, label, band)
    fitted = f"Fit: {explained.model!r}, seed {seed}." if explained.model else ""
    return document(title=f"Report on {case.person.name}", provenance=case.provenance, fitted=fitted, **contents)


def _approval(case: Case, account: Account) -> dict[str, Any]:
    person, subject = case.person, case.provenance.subject
    plots = {"ratings": ratings_plot(person, subject)}
    if account.model is not None:
        plots["model"] = ratings_plot(person, subject, account.model, height=250)
    if not account.doubt:
        plots["reaction"] = reaction_plot(account, subject, height=240)
    return {
        "template": "report-approval.html",
        "plots": plots,
        "overview": sentences.ratings_summary(person),
        "verdict": sentences.verdict(account),
        "readings": sentences.readings(account),
        "reaction": "" if account.doubt else reaction_summary(account),
    }


def _traits(found: shifts.Shifts) -> dict[str, Any]:
    order = found.known["change"].abs().sort_values(ascending=False, kind="stable").index
    return {
        "template": "report-traits.html",
        "plots": {"shifts": shifts_plot(found)},
        "overview": shifts.overview(found),
        "verdict": shifts.verdict(found),
        "readings": shifts.findings(found),
        "central": shifts_summary(found),
        "network": found.person.network.label,
        "rerated": found.rerated,
        "moved": list(found.table.loc[order[:TRAITS_LISTED]].itertuples()),
    }
