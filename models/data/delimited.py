"""Read text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import limits
from sociometer.models.data.cells import Texts
from sociometer.models.data.formulas import restore
from sociometer.models.data.sources import File
from sociometer.models.data.table import Table, find_header, named, recognised
from sociometer.models.errors import InputError

# Commas come last, and so lose ties, because they are also decimal marks.
SEPARATORS = "\t;|,"
_SHORT = 8  # bytes
_HEAD_LETTERS = 130_000  # under the csv module's limit on one cell


def read_delimited(file: File, known: Collection[str] | None, encoding: str | None) -> Table:
    """The table in a text file. With `known` None it has no header."""
    text = _decode(file, encoding)
    heads = {mark: _head(text, mark) for mark in SEPARATORS if mark in text[:_HEAD_LETTERS] or mark == ","}
    separator = max(heads, key=lambda mark: _evidence(heads[mark], known or ()))
    head = heads[separator]
    if not any(map(any, head)):
        raise InputError(f"{file.name} is empty.")
    skipped = 0 if known is None else find_header(head, known) + 1
    header = [restore(cell) for cell in head[skipped - 1]] if skipped else []

    # One column more than any first row has, to notice a row that spills over.
    width = max(map(len, head)) + 1
    limits.check(width - 1, limits.COLUMNS, file.name, "columns", "Give each trial a row of its own")
    limits.check(width * text.count("\n"), limits.CELLS, file.name, "cells")
    body = text[_offset(text, separator, skipped) :]
    long = {column for row in head[skipped:] for column, cell in enumerate(row) if len(cell) >= _SHORT}
    cells = _columns(partial(_parse, file.name, body, separator, skipped), width, long)
    if "'" in body:
        cells = [column.map(restore) for column in cells]
    rows = np.arange(len(cells[0].codes)) + skipped + 1
    for surplus in cells[len(header) :] if header else ():
        if any(surplus.values):
            raise _too_many_cells(file.name, rows[surplus.spread(bool).argmax()])
    return Table(file.name, file.stem, named(header, cells), rows)


def _decode(file: File, encoding: str | None) -> str:
    from bs4 import UnicodeDammit

    # A byte-order mark decides first. Guessing from letter frequencies would misread a lone name such as Zoë.
    text = UnicodeDammit(file.data, [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(
            f"{file.name} is not a table that can be read: it is not text, or is UTF-16 with no byte-order mark. "
            "Save it as CSV (UTF-8) or as an Excel workbook."
        )
    if re.match(r'\s*(\[\s*\{|\{\s*"|<[?!a-z]+[^,;\t]*>\s*<)', text[:200], re.IGNORECASE):
        raise InputError(f"{file.name} holds JSON, XML or HTML. Export it as CSV or as an Excel workbook.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "")  # files joined end to end keep their byte-order marks


def _head(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text[:_HEAD_LETTERS]), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in islice(rows, limits.HEAD_ROWS)]


def _offset(text: str, separator: str, rows: int) -> int:
    """Where the text goes on after its first rows, any of which may hold a quoted line break."""
    stream = io.StringIO(text[:_HEAD_LETTERS])
    for _ in islice(csv.reader(stream, delimiter=separator, skipinitialspace=True), rows):
        pass
    return stream.tell()


def _evidence(head: list[list[str]], known: Collection[str]) -> tuple[int, int]:
    """How well a separator does: by the known headers that it sets apart, then by rows of equal length."""
    lengths = Counter(len(row) for row in head if len(row) > 1)
    return max((recognised(row, known) for row in head), default=0), max(lengths.values(), default=0)


def _columns(parse: Callable[[list[Any]], pd.DataFrame], width: int, long: set[int]) -> list[Texts]:
    """Most cells are short, and comparing their bytes as one integer is several times faster than making strings."""
    frame = parse([object if position in long else f"S{_SHORT}" for position in range(width)])
    columns = []
    for position, (_, cells) in enumerate(frame.items()):
        if position in long:
            codes, values = pd.factorize(cells.to_numpy(), size_hint=256)
            columns.append(Texts(codes, values.tolist()))
            continue
        codes, values = pd.factorize(np.ascontiguousarray(cells, f"S{_SHORT}").view(np.uint64), size_hint=256)
        spelled = values.view(f"S{_SHORT}").tolist()
        if _SHORT in map(len, spelled):  # a cell below the first rows may have been cut short
            return _columns(parse, width, set(range(width)))
        columns.append(Texts(codes, list(map(bytes.decode, spelled))))
    return [column.map(str.strip) for column in columns]


def _parse(name: str, body: str, separator: str, skipped: int, types: list[Any]) -> pd.DataFrame:
    numbered = separator.join(map(str, range(len(types))))
    try:
        return pd.read_csv(
            io.BytesIO(f"{numbered}\n{body}".encode()),
            sep=separator,
            dtype=dict(enumerate(types)),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many_cells(name, int(line[1]) + skipped - 1) from None
        opened = re.search(r"starting at row (\d+)", str(error))
        place = f"{name}, row {int(opened[1]) + skipped}" if opened else name
        raise InputError(f'{place}: a quotation mark (") is never closed. Remove it, or close it.') from None


def _too_many_cells(name: str, row: int) -> InputError:
    return InputError(
        f"{name}, row {row}: there are more cells than the header has names. If a cell holds the separator, "
        "as a decimal comma does in a comma-separated file, put it in quotes or save the file as an Excel workbook."
    )
