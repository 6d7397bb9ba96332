"""Several visits of one person. Run together unasked, they would pass for one long session."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from sociometer.models.data.cells import Texts, as_code, as_number, without_decimals
from sociometer.models.data.pile import ask_whose
from sociometer.models.data.questions import Ambiguous, listed, quoted
from sociometer.models.data.table import Table, key
from sociometer.models.data.trial_file import TrialFile
from sociometer.models.errors import InputError

_NOUNS = ("visit", "session", "wave", "timepoint", "occasion")
HEADERS = (*(noun + ending for noun in _NOUNS for ending in ("", "number", "no", "nr", "id", "date")), "date")
FEWEST_ROWS = 5  # in a visit, on average. A column that changes more often is a counter
CHOICES = {"separate": "Separate visits: add the visit to the name", "join": "One session: join them in order"}
_TIME_OF_DAY = re.compile(r"[ T_]?(?<!\d)\d{1,2}[:h]\d\d.*")


def settle_visits(file: TrialFile, source: Table, visits: str | None) -> TrialFile:
    """The file, with its people renamed or its trials renumbered if someone came more than once."""
    if visits not in (None, *CHOICES):
        raise InputError(f"--visits is {' or '.join(CHOICES)}, not {quoted(visits)}.")
    headers = [header for header in _visit_headers(file) if len(set(source.texts(header).values) - {""}) > 1]
    if not headers:
        return file
    names = pd.Series(file.names().array())
    count = names.nunique()
    telling: dict[str, pd.Series] = {}  # the columns that each split somebody further
    for header in headers:
        labels = _labels(file, source, header, names)
        found = names.groupby([names, *telling.values(), labels]).ngroups
        if count < found <= len(names) / FEWEST_ROWS:
            count, telling[header] = found, labels
    if not telling:
        return file
    if visits is None:
        header, labels = next(iter(telling.items()))
        name = labels.groupby(names, sort=False).nunique().idxmax()
        raise Ambiguous(
            f"{file.table.name}, column {quoted(header)}: participant {quoted(name)} has trials under "
            f"{listed(labels[names == name].unique(), 4)}.",
            "Are these separate visits?",
            "Pass --visits separate to fit each on its own, or --visits join for one session.",
            {label: {"visits": choice} for choice, label in CHOICES.items()},
        )
    if visits == "join":
        return replace(file, renumbered=_joined(file, names, list(telling.values())))
    visit = reduce(lambda a, b: a + ", " + b, (f"{header} " + labels for header, labels in telling.items()))
    again = visit.groupby(names).transform("nunique") > 1
    return replace(file, renamed=Texts.of(names.mask(again, names + " (" + visit + ")")))


def query_across_files(files: Sequence[TrialFile]) -> None:
    """Ask about files that give one person different visits, even if their trials are numbered on."""
    seen: dict[tuple[str, str], tuple[TrialFile, set[str]]] = {}
    files = [file for file in files if _visit_headers(file)]
    named = [set(file.names().compact().values) for file in files]
    uses = Counter(name for names in named for name in names)
    for file, names in zip(files, named, strict=True):
        for header in _visit_headers(file) if any(uses[name] > 1 for name in names) else ():
            pairs = pd.Series(_spelled(file.table.texts(header)).array()).dropna()
            for name, labels in pairs.groupby(pd.Series(file.names().array())):
                earlier, known = seen.setdefault((str(name), key(header)), (file, set(map(as_code, labels.unique()))))
                if known.isdisjoint(map(as_code, labels.unique())):
                    both = f"{earlier.table.name} and {file.table.name}"
                    raise ask_whose(f"{both} differ in column {quoted(header)} for participant {quoted(name)}.")


def _visit_headers(file: TrialFile) -> list[str]:
    spare = {key(header): header for header in file.table.columns if header not in file.headers.values()}
    return [spare[name] for name in HEADERS if name in spare]


def _spelled(cells: Texts) -> Texts:
    """Without any time of day, and with labels that differ only in case as one."""
    spellings = {"": ""}
    return cells.map(lambda text: _TIME_OF_DAY.sub("", text[:200])).map(
        lambda text: spellings.setdefault(as_code(text), without_decimals(text))
    )


def _labels(file: TrialFile, source: Table, header: str, names: pd.Series) -> pd.Series:
    """Each trial's visit. It is often typed only on the first trial, or on a row of its own above that."""
    labels = pd.Series(_spelled(source.texts(header)).array())
    rows = np.searchsorted(source.rows, file.table.rows)
    headings = labels.mask(labels.index.isin(rows)).ffill()
    own, above = (each.iloc[rows].reset_index(drop=True) for each in (labels, headings))
    return own.groupby(names).ffill().fillna(above).groupby(names).bfill().fillna("")


def _joined(file: TrialFile, names: pd.Series, columns: list[pd.Series]) -> np.ndarray:
    """Trial numbers that run on through each person's visits: by their numbers, or else as they come in the file."""
    trials = pd.Series(file.trial_numbers())
    if trials.notna().all() and not pd.concat([names, trials], axis="columns").duplicated().any():
        return trials.to_numpy()
    order: list[pd.Series] = []
    for labels in columns:
        numbers = labels.map({label: as_number(label) for label in labels.unique()})
        if numbers.isna().any():
            changes = labels != labels.groupby([names, *order]).shift()
            numbers = changes.groupby([names, *order]).cumsum()
            if (numbers.groupby([names, *order, labels]).nunique() > 1).any():
                raise InputError(f"{file.table.name} mixes its visits' rows, so their order is unknown. Number them.")
        order.append(numbers)
    places = names.groupby([*order, trials.fillna(pd.Series(range(len(trials))))]).ngroup()
    return places.groupby(names).rank(method="dense").to_numpy()
