"""A table as it stands in its file, before any meaning is given to its columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from sociometer.models.data.cells import Texts, as_number, as_text, is_missing
from sociometer.models.data.questions import quoted
from sociometer.models.errors import InputError

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

Column = Texts | np.ndarray


@dataclass(frozen=True)
class Table:
    """Named columns of text, or of floats where the source was already numeric."""

    name: str
    """What messages call it."""
    stem: str
    """The participant's name, if no column gives one."""
    columns: dict[str, Column]
    rows: np.ndarray
    """Each row's number as a spreadsheet shows it."""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "The table", stem: str = "1") -> Self:
        if any(level is not None and level not in frame.columns for level in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        cells = [
            column.to_numpy(float) if column.dtype.kind == "f" else Texts.of(column) for _, column in frame.items()
        ]
        return cls(name, stem, named(list(frame.columns), cells), np.arange(1, len(frame) + 1))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, keep: np.ndarray) -> Self:
        """The rows where `keep` is true."""
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        return replace(
            self, columns={name: cells.take(rows) for name, cells in self.columns.items()}, rows=self.rows[rows]
        )

    def where(self, row: int, column: str) -> str:
        return f"{self.name}, row {self.rows[row]}, column {quoted(column)}"

    def texts(self, column: str) -> Texts:
        cells = self.columns[column]
        return cells if isinstance(cells, Texts) else Texts.of(cells)

    def filled(self, column: str) -> np.ndarray:
        """Which rows hold something other than a missing value."""
        cells = self.columns[column]
        return ~(cells.spread(is_missing) if isinstance(cells, Texts) else np.isnan(cells))

    def numbers(self, column: str, *, whole: bool = False) -> np.ndarray:
        """A column as floats, NaN where missing. Anything else that is not a number is refused."""
        cells = self.columns[column]
        if isinstance(cells, Texts):
            if whole:
                cells = cells.map(lambda text: text.replace(",", "") if _THOUSANDS.fullmatch(text) else text)
            self._refuse_unclear_commas(column, cells)
        numbers = cells.spread(as_number, float) if isinstance(cells, Texts) else cells
        usable = (numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53) if whole else np.isfinite(numbers)
        kind = "a whole number" if whole else "a number"
        self.refuse(self.filled(column) & ~usable, column, f"is not {kind}. Correct it, or leave the cell empty.")
        return numbers

    def refuse(self, wrong: np.ndarray, column: str, reason: str) -> None:
        """Stop at the first row that is `wrong`, if there is one. The reason follows the cell's text."""
        if wrong.any():
            row = int(wrong.argmax())
            text = self.texts(column)[row]
            raise InputError(f"{self.where(row, column)}: {quoted(text) if text else 'the cell'} {reason}")

    def _refuse_unclear_commas(self, column: str, cells: Texts) -> None:
        letters = "".join(cells.values)
        if "," in letters and "." in letters:
            self.refuse(
                cells.spread(_THOUSANDS.fullmatch),
                column,
                "could be thousands or a decimal, as other rows use a point. Save it without thousands separators.",
            )


def key(header: str) -> str:
    """A header without its case, spacing, punctuation or bracketed unit: 'Rating (0-1)' is 'rating'."""
    return re.sub(r"(?<=\w)\s*[(\[][^(\[]*[)\]]$|[\W_]", "", header[:200]).casefold()


def recognised(row: Sequence[str], known: Collection[str]) -> int:
    """How many of the known headers a row holds."""
    return len({key(cell) for cell in row if cell and not cell[0].isdigit()}.intersection(known))


def find_header(head: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """Which of a table's first rows is its header: the one with most known names, or else the first broad one."""
    hits = [recognised(row, known) for row in head]
    if max(hits) >= 2:
        return hits.index(max(hits))
    filled = [sum(map(bool, row)) for row in head]
    return next(row for row, count in enumerate(filled) if count >= 0.6 * max(filled))


def named(header: Sequence[object], cells: Sequence[Column]) -> dict[str, Column]:
    """Columns under distinct names. One with neither a name nor content is left out."""
    columns: dict[str, Column] = {}
    seen: Counter[str] = Counter()
    for position, column in enumerate(cells):
        name = as_text(header[position]) if position < len(header) else ""
        if name or not isinstance(column, Texts) or any(column.values):
            name = base = name or f"column {position + 1}"
            while name in columns:
                seen[base] += 1
                name = f"{base} ({seen[base] + 1})"
            columns[name] = column
    return columns


def without_filler(table: Table) -> Table:
    """Without empty rows, or the header's repeats where files were joined end to end."""
    empty = np.ones(len(table), dtype=bool)
    repeats = np.zeros(len(table), dtype=int)
    for name, cells in table.columns.items():
        if not isinstance(cells, Texts):
            empty &= np.isnan(cells)
            continue
        if empty.any():
            empty &= cells.spread(lambda text: not text)
        if name in cells.values:
            repeats += cells.codes == cells.values.index(name)
    return table.take(~empty & (repeats < max(2, len(table.columns) - 1)))
