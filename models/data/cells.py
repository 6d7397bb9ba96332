"""Columns of text. A long column has few distinct values, so each is examined once and the result spread by index."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import pandas as pd

MISSING = frozenset({"", "na", "nan", "none", "null", "n/a", "#n/a", "<na>", "undefined", "."})

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*((?!\1)[.,]\d+)?", re.ASCII)


def as_text(value: Any) -> str:
    """A cell as a person sees it. Spreadsheets and pandas hold the 7 that was typed as 7.0."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def as_number(text: str) -> float:
    """The number that a cell spells, with a decimal point or comma, or NaN if it spells none."""
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    if not text.isascii():  # a typeset minus, full-width digits, or a no-break space between thousands
        text = normalize("NFKC", text).replace("−", "-")
    if not _PLAIN.fullmatch(text):
        grouped = _GROUPED.fullmatch(text)
        if not grouped:
            return np.nan
        text = text.replace(grouped[1], "")
    return float(text.replace(",", "."))


def as_code(text: str) -> str:
    """One spelling for a label or code: 1, 1.0 and +1 are the same code, and so are 'Yes.' and 'yes'."""
    if is_missing(text):
        return ""
    number = as_number(text)
    return normalize("NFKC", text).casefold().rstrip(". ") if np.isnan(number) else as_text(number)


@dataclass(frozen=True)
class Texts:
    """A column as its distinct `values`, and each row's position among them. An empty cell is ''."""

    codes: np.ndarray
    values: Sequence[str]

    @classmethod
    def of(cls, cells: Any) -> Self:
        codes, values = pd.factorize(np.asarray(cells) if cells.dtype == "str" else cells)
        # factorize marks a missing cell -1, which indexes the value added at the end.
        return cls(codes % (len(values) + 1), [*values.tolist(), ""]).map(as_text)

    @classmethod
    def repeat(cls, text: str, count: int) -> Self:
        return cls(np.zeros(count, dtype=np.intp), [text])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Columns end to end."""
        if len(parts) == 1:
            return parts[0]
        positions: dict[str, int] = {}
        codes = [part.spread(lambda text: positions.setdefault(text, len(positions)), np.intp) for part in parts]
        return cls(np.concatenate(codes), list(positions))

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.codes[rows], self.values)

    def spread(self, function: Callable[[str], Any], dtype: type = bool) -> np.ndarray:
        """`function` of every row."""
        return np.fromiter(map(function, self.values), dtype, len(self.values)).take(self.codes)

    def map(self, function: Callable[[str], str]) -> Self:
        """`function` of every row, with values that become the same merged."""
        mapped = type(self)(self.codes, list(map(function, self.values)))
        if len(set(mapped.values)) == len(mapped.values):
            return mapped
        positions: dict[str, int] = {}
        return type(self)(
            mapped.spread(lambda text: positions.setdefault(text, len(positions)), np.intp), list(positions)
        )

    def compact(self) -> Self:
        """Without unused values, and with the rest in order of first appearance."""
        codes, used = pd.factorize(self.codes, size_hint=len(self.values))
        return type(self)(codes, [self.values[position] for position in used])

    def array(self) -> pd.api.extensions.ExtensionArray:
        """As pandas' text, in which an empty cell is missing."""
        return pd.array([value or None for value in self.values], dtype="str").take(self.codes)


def without_decimals(label: str) -> str:
    """pandas writes the label 1 as 1.0 as soon as one row has none."""
    code = as_code(label)
    return code if code.isdigit() and not label.isdigit() else label
