"""Tables on a page, and their CSV and Excel downloads.

Tabulator is not used: it runs a header as HTML, and its script would slow the first paint of every page.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import param

from sociometer.explorer.controls.downloads import FileSender
from sociometer.explorer.controls.script import component, stylesheet

MOST_COLUMNS = 80  # on the page; a download has them all


def column_text(column: pd.Series) -> list[str]:
    """A column for the eye, with its decimal points in line. Downloads keep every digit."""
    if column.dtype.kind != "f":
        return ["" if missing else str(value)[:1000] for value, missing in zip(column, column.isna(), strict=True)]
    values = column.to_numpy(float, na_value=np.nan)
    finite = values[np.isfinite(values)]
    largest = np.abs(finite).max(initial=0)
    most = 1 if largest >= 100 else 2 if largest >= 10 else 3
    decimals = next((places for places in range(most) if (finite.round(places) == finite).all()), most)
    # A small p value must not show as 0.000.
    return [
        "" if np.isnan(value) else f"{value:.2g}" if 0 < abs(value) < 10**-most else f"{value:z.{decimals}f}"
        for value in values
    ]


def as_text(table: pd.DataFrame) -> dict[str, list[Any]]:
    """A few rows as the text that assets/scripts/table.js draws."""
    table = table.iloc[:, :MOST_COLUMNS]
    return {
        "header": [str(name)[:200] for name in table.columns],
        "numeric": [dtype.kind in "iuf" for dtype in table.dtypes],
        "rows": [list(row) for row in zip(*(column_text(column) for _, column in table.items()), strict=True)],
    }


class TableDownloads(FileSender):
    """A name with its CSV and Excel buttons."""

    title: Any = param.String(doc="Plain text. It also names the file.")

    _esm = component("renderDownloads", "table")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("table")]

    def __init__(self, make: Callable[[], pd.DataFrame | None], **params: Any) -> None:
        super().__init__(**params)
        self._make = make

    def _handle_msg(self, message: Any) -> None:
        table = self._make()
        if table is None:
            self.refuse("There is nothing to download yet.")
        else:
            self.send_table(table, self.title, message.get("download"))


class TableView(FileSender):
    """A table that sorts by a click on a header. The browser holds only the page on show."""

    title: Any = param.String(doc="Plain text. It also names the file.")
    shown: Any = param.Dict(default={}, doc="The page on show, as text.")

    _esm = component("renderTable", "table")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("table")]

    def __init__(self, value: pd.DataFrame | None = None, page_size: int = 10, **params: Any) -> None:
        super().__init__(**params)
        self._page_size = page_size
        self.value = value

    @property
    def value(self) -> pd.DataFrame | None:
        return self._value

    @value.setter
    def value(self, table: pd.DataFrame | None) -> None:
        if table is not None and any(table.index.names):
            table = table.reset_index(allow_duplicates=True)
        self._value = table
        self._order = np.arange(0 if table is None else len(table))
        self._sort: tuple[int, bool] = (-1, False)
        self._turn_to(0)

    def _handle_msg(self, message: Any) -> None:
        if self._value is None:
            return
        if "download" in message:
            self.send_table(self._value, self.title, message["download"])
        elif "first" in message:
            self._turn_to(int(message["first"]))
        elif message.get("sort") in range(self._value.shape[1]):
            self._sort = position, ascending = message["sort"], self._sort != (message["sort"], True)
            column = self._value.iloc[:, position].reset_index(drop=True)
            column = column.astype("str") if column.dtype == object else column
            self._order = column.sort_values(ascending=ascending, kind="stable").index.to_numpy()
            self._turn_to(0)

    def _turn_to(self, first: int) -> None:
        total, size = len(self._order), self._page_size
        first = max(0, min(first, total - 1)) // size * size
        rows = pd.DataFrame() if self._value is None else self._value.iloc[self._order[first : first + size]]
        self.shown = as_text(rows) | {"first": first, "size": size, "total": total, "sort": list(self._sort)}


def table_view(table: pd.DataFrame | None, name: str, *, page_size: int = 10, **layout: Any) -> TableView:
    """A titled table with CSV and Excel downloads. Assign to its `value` to show another."""
    return TableView(table, page_size, title=name, **{"sizing_mode": "stretch_width", "margin": 4} | layout)


def table_downloads(
    table: pd.DataFrame | Callable[[], pd.DataFrame | None], name: str, **layout: Any
) -> TableDownloads:
    """Only the downloads, of a table or of whatever a function returns at the click."""
    return TableDownloads(table if callable(table) else lambda: table, title=name, **{"margin": 4} | layout)
