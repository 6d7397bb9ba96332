"""Read tables that need no decoding: questionnaire scores, and any other."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import columns as headers
from sociometer.models.data.cells import Texts, as_number
from sociometer.models.data.formats import tables
from sociometer.models.data.questions import quoted
from sociometer.models.data.sources import Source
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError

LABELS = ("participant", "group", "trait", "community", "source", "target", "model", "notes")


def read_table(
    source: Source,
    *,
    text: Collection[str] | bool = LABELS,
    expected: Collection[str] = (),
    header: bool = True,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Any table, under its own headers, with numbers where a whole column is numbers.

    `text` names the columns that stay text whatever they hold, or is True for all. The `expected` headers help to
    tell the header from a title above it. Without a `header` the columns are 'column 1', 'column 2' and so on.
    """
    known = {key(name) for name in expected or LABELS} if header else None
    frames = []
    for table in tables(source, known, sheet=sheet, encoding=encoding):
        labels = {key(name) for name in (table.columns if text is True else text or ())}
        frames.append(
            pd.DataFrame(
                {
                    name: table.texts(name).array() if key(name) in labels else inferred(table, name)
                    for name in table.columns
                }
            )
        )
    return pd.concat(frames, ignore_index=True)


def read_people(source: Source, *, columns: Mapping[str, str | None] | None = None, **options: Any) -> pd.DataFrame:
    """A row per participant, with whatever was measured about them. The options are `sheet` and `encoding`."""
    frames = []
    seen: dict[str, str] = {}
    for table in tables(source, headers.known_headers(["participant"], columns), **options):
        found = headers.match(table, ["participant"], columns or {})
        headers.require(table, found, ["participant"])
        header = found["participant"]
        names = participants(table, header)
        for row, name in enumerate(names):
            if name in seen:
                raise InputError(f"{table.where(row, header)}: {quoted(name)} is also in {seen[name]}. Keep one row.")
            seen[name] = f"row {table.rows[row]} of {table.name}"
        others = {name: _measure(table, name) for name in table.columns if name not in (header, "participant")}
        frames.append(pd.DataFrame({"participant": names, **others}))
    return pd.concat(frames, ignore_index=True)


def participants(table: Table, header: str) -> pd.api.extensions.ExtensionArray:
    names = table.texts(header)
    table.refuse(~names.spread(bool), header, "is empty. Give every row its participant's name.")
    return names.array()


def inferred(table: Table, header: str) -> Any:
    """A column as numbers or truth values if every cell is one, and otherwise as text."""
    cells = table.columns[header]
    if not isinstance(cells, Texts):
        return cells
    filled = table.filled(header)
    truth = cells.spread(lambda text: {"true": 1, "false": 0}.get(text.lower(), np.nan), float)
    if filled.any() and not np.isnan(truth[filled]).any():
        return truth.astype(bool) if filled.all() else pd.array(truth, dtype="boolean")
    infinite = cells.spread(lambda text: text.lower() in ("inf", "-inf"))
    numbers = cells.spread(lambda text: float(text) if text.lower() in ("inf", "-inf") else as_number(text), float)
    if np.isnan(numbers[filled]).any():
        return cells.array()
    if not infinite.any():
        numbers = table.numbers(header)
    return (
        numbers.astype(np.int64)
        if cells.spread(lambda text: text.lstrip("-").isdecimal() and len(text) < 16).all()
        else numbers
    )


def _measure(table: Table, header: str) -> Any:
    """One slip of the hand should not turn a column of scores into labels, to be left out of every analysis."""
    numeric = ~np.isnan(table.texts(header).spread(as_number, float))
    return (
        table.numbers(header)
        if numeric.sum() > 0.8 * table.filled(header).sum() and not numeric.all()
        else inferred(table, header)
    )
