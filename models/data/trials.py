"""The one reader of trials, behind Python, the command line and every page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sociometer.models.data import approval_columns, trait_columns
from sociometer.models.data.approval_columns import scale_header
from sociometer.models.data.cells import Texts
from sociometer.models.data.coding import Codes, Coding
from sociometer.models.data.columns import APPROVAL, TRAITS, check_roles, for_each, known_headers
from sociometer.models.data.formats import tables
from sociometer.models.data.pile import Pile
from sociometer.models.data.sources import Source
from sociometer.models.data.trial_file import ROLES, is_companion, trial_file
from sociometer.models.data.visits import query_across_files, settle_visits
from sociometer.models.errors import InputError


@dataclass(frozen=True)
class Reading:
    """Clean trials, and how they were understood."""

    trials: pd.DataFrame
    family: str
    files: int
    headers: dict[str, str]
    """Which of the first file's columns gave each of ours."""
    ignored: list[str]
    """Its other columns."""
    codings: dict[str, Coding]
    skipped: int
    """Rows that were not trials, such as instructions."""


def read_trials(source: Source, **options: Any) -> pd.DataFrame:
    """Trials in our columns and codes, sorted by participant and trial. See `understand_trials` for the options."""
    return understand_trials(source, **options).trials


def understand_trials(
    source: Source,
    *,
    scale: Sequence[float] | None = None,
    columns: Mapping[str, str | None] | None = None,
    approval: Codes = None,
    disapproval: Codes = None,
    sheet: str | None = None,
    same_name: str | None = None,
    visits: str | None = None,
    encoding: str | None = None,
    network: Any = None,
) -> Reading:
    """Read trials as people really save them, or raise an InputError that names the file, row and column.

    source       a DataFrame, a file, a folder, `(name, bytes)`, or a list of these, which are pooled
    scale        the ends of the approval ratings' scale, if not 0 and 1 or in a rating_scale column; ratings stay on it
    columns      the file's header for any of our columns, such as {"rating": "slider.response"}; "" for none
    approval     the code for approval, where it is not a usual one; "prediction=left" is for one column
    disapproval  the code for disapproval, where more than one other is used; the rest then mean none
    sheet        a workbook's sheet or an R file's object; "*" pools them all
    same_name    "separate" or "join", for files that have the same participant's same trials, or different visits
    visits       "separate" or "join", for a file in which a participant has several
    encoding     of text that is not UTF-8, UTF-16 or Windows-1252
    network      whose words the traits must be; "default" is the one for users' data, and None checks nothing
    """
    chosen = columns or {}
    check_roles(chosen, ROLES[:-2])
    found = list(tables(source, known_headers(ROLES, chosen), sheet=sheet, encoding=encoding))
    found = [table for table in found if not is_companion(table)] or found
    files = map(trial_file, found, for_each(found, chosen))
    pile = Pile([settle_visits(file, table, visits) for file, table in zip(files, found, strict=True)])
    if same_name is None and len(found) > 1:
        query_across_files(pile.files)
    first = pile.files[0]
    if other := next((file for file in pile.files if file.family != first.family), None):
        raise InputError(f"Only one of {first.table.name} and {other.table.name} has a trait column. Read them apart.")

    names, numbers, order = pile.arrange(same_name)
    values: dict[str, Any] = {"participant": names, "trial": numbers}
    codings: dict[str, Coding] = {}
    stated = approval_columns.stated_scale(pile, scale)
    if first.family == "traits":
        values |= trait_columns.numbers(pile, stated or scale) | {"trait": trait_columns.words(pile, network)}
        values["run"] = trait_columns.runs(pile) if pile.has("run") else None
    else:
        outcomes, codings = approval_columns.outcomes(pile, approval, disapproval)
        values |= outcomes | {"rating": approval_columns.ratings(pile, stated or scale)}
        values["group"] = approval_columns.groups(pile, names, values)

    ordered = {
        role: column.take(order).array() if isinstance(column, Texts) else column.take(order)
        for role in (TRAITS if first.family == "traits" else APPROVAL)
        if (column := values.get(role)) is not None
    }
    trials = approval_columns.with_scale(pd.DataFrame(ordered, copy=False), stated)
    if groups := _stated_groups(source, pile, trials):
        trials.attrs["groups"] = groups
    ignored = [
        header for header in first.table.columns if header not in (*first.headers.values(), scale_header(first.table))
    ]
    skipped = sum(file.skipped for file in pile.files)
    return Reading(trials, first.family, len(pile.files), first.headers, ignored, codings, skipped)


def _stated_groups(source: Source, pile: Pile, trials: pd.DataFrame) -> list[str] | None:
    """Low et al. number their groups from the most approving. That order stays with the table when it is read again."""
    if "group" not in trials:
        return None
    if all(file.headers.get("group") == "gp" for file in pile.files):
        labels = trials["group"].dropna().unique().tolist()
        return sorted(labels, key=int) if all(label.isdecimal() for label in labels) else None
    return source.attrs.get("groups") if isinstance(source, pd.DataFrame) else None
