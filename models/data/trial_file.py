"""One file's trials: which column is which, and which rows are trials."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sociometer.models.data import columns
from sociometer.models.data.cells import Texts, as_code, as_number
from sociometer.models.data.table import Table
from sociometer.models.errors import InputError

ROLES = (*dict.fromkeys(columns.APPROVAL + columns.TRAITS), "no_feedback", "trait_number")
_EVENTS = ("group", "prediction", "feedback", "trait", "trait_number")


@dataclass(frozen=True)
class TrialFile:
    table: Table
    headers: dict[str, str]
    """The header of each role that has one."""
    skipped: int
    """How many rows were not trials."""
    renamed: Texts | None = None
    renumbered: np.ndarray | None = None
    """These replace the file's own names or trial numbers, where it holds several visits."""

    @property
    def family(self) -> str:
        return "traits" if {"trait", "trait_number"} & self.headers.keys() else "approval"

    def where(self, row: int, role: str) -> str:
        return self.table.where(row, self.headers.get(role) or self.headers.get(f"{role}_number", role))

    def texts(self, role: str) -> Texts:
        return self.table.texts(self.headers[role]) if role in self.headers else Texts.repeat("", len(self.table))

    def numbers(self, role: str, *, whole: bool = False) -> np.ndarray:
        if role not in self.headers:
            return np.full(len(self.table), np.nan)
        return self.table.numbers(self.headers[role], whole=whole)

    def names(self) -> Texts:
        """Here NA is a name like any other, and only an empty cell is missing."""
        if self.renamed is not None:
            return self.renamed
        names = self.texts("participant")
        blank = ~names.spread(bool)
        if blank.all():
            return Texts.repeat(self.table.stem, len(self.table))
        advice = "is empty. Give every row its participant's name (pandas empties the name NA unless told not to)."
        self.table.refuse(blank, self.headers["participant"], advice)
        return names

    def trial_numbers(self) -> np.ndarray:
        """All NaN if the file has none."""
        if self.renumbered is not None:
            return self.renumbered.copy()
        numbers = self.numbers("trial", whole=True)
        if not np.isnan(numbers).all():
            advice = "is not a trial number. Number every trial, or take the rows in order with --column trial="
            self.table.refuse(np.isnan(numbers), self.headers["trial"], advice)
        return numbers

    def codes(self, role: str) -> Texts:
        codes = self.texts(role).map(as_code)
        if role == "feedback" and "no_feedback" in self.headers:
            withheld = self.texts("no_feedback").spread(lambda text: as_code(text) in ("1", "true"))
            return Texts(np.where(withheld, len(codes.values), codes.codes), [*codes.values, ""]).map(str)
        return codes


def trial_file(table: Table, chosen: Mapping[str, str | None]) -> TrialFile:
    headers = columns.match(table, ("trait", "trait_number"), chosen)
    if "trait" in headers or ("trait_number" in headers and "selfRespT1" in table.columns):
        roles = (*columns.TRAITS, *(() if "trait" in headers else ("trait_number",)))
    else:
        roles = (*columns.APPROVAL, "no_feedback")
    headers = columns.match(table, roles, chosen)
    if not headers and any(np.isfinite(as_number(header)) for header in table.columns):
        raise InputError(f"{table.name} seems to have no header. Add a first row that names the columns.")
    columns.require(table, headers, ("feedback", "rating"))
    optional = [role for role in roles if role in ("participant", "trial", "group", "prediction", "rerating")]
    columns.query_misspellings(table, headers, [role for role in optional if role not in chosen])
    trials = table.take(_trial_rows(table, headers, named=any(chosen.values())))
    if not len(trials):
        raise InputError(f"{table.name} has a header, but no trials. Give each trial a row below it.")
    return TrialFile(trials, headers, len(table) - len(trials))


def is_companion(table: Table) -> bool:
    """Whether a table is one that lies beside trials in a folder, such as the fits or the questionnaire scores."""
    headers = columns.match(table, ("feedback", "prediction"), {})
    fits = {"participant", "model"} <= table.columns.keys() and not table.columns.keys().isdisjoint(("bic", "aic"))
    return not headers and (fits or table.stem.lower() in ("people", "participants"))


def _trial_rows(table: Table, headers: Mapping[str, str], *, named: bool) -> np.ndarray:
    """Experiment software writes a row for each screen of instructions too."""

    def any_of(*roles: str) -> np.ndarray:
        return np.any([table.filled(headers[role]) for role in roles if role in headers], axis=0)

    events = any_of(*_EVENTS)
    grouped = "group" in headers and table.filled(headers["group"]).any()
    if {"trial_type", "trial_index"} <= table.columns.keys() and events.any():
        # jsPsych has one response column for all screens, so the button that closed the instructions would pass as a
        # rating of 0. A trial is a screen of the same kind as those with feedback.
        kinds = table.texts("trial_type").codes
        return np.isin(kinds, kinds[events]) & (events | any_of("rating") | (not grouped))
    answered = events | any_of("rating", "rerating")
    if "trait" in headers or "trait_number" in headers:
        return answered
    # A trial may have neither feedback nor a rating, and with one group nothing else marks it.
    if "trial" in headers:
        return answered | table.texts(headers["trial"]).spread(lambda text: text[:1].isdigit())
    if named or grouped:
        return answered
    if "participant" in headers:
        names = table.texts(headers["participant"]).codes
        return np.isin(names, names[answered])
    return np.ones(len(table), dtype=bool)
