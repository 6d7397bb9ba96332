"""From any source to its tables. A file's first bytes say what it is, whatever its name ends in."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from sociometer.models.data import limits, r_files, workbooks
from sociometer.models.data.delimited import read_delimited
from sociometer.models.data.questions import Ambiguous, listed, quoted
from sociometer.models.data.sources import File, Source, check_rows, files
from sociometer.models.data.table import Table, recognised, without_filler
from sociometer.models.errors import InputError

ALL_SHEETS = "*"
_PACKED: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}


def tables(
    source: Source, known: Collection[str] | None = (), *, sheet: str | None = None, encoding: str | None = None
) -> Iterator[Table]:
    """The tables of a source. The `known` headers tell a header from a title, and the data's sheet from the notes."""
    rows = 0
    for number, item in enumerate(files(source), 1):
        if isinstance(item, pd.DataFrame):
            limits.check(len(item), limits.ROWS, "The table", "rows")
            found = [Table.from_frame(item, "The table" if item is source else f"Table {number}", str(number))]
        else:
            found = _in_file(_unpacked(item), known, sheet, encoding)
        for table in map(without_filler, found):
            rows += len(table)
            limits.check(rows, limits.ROWS, f"The input, up to the end of {table.name},", "rows")
            yield table


def _in_file(file: File, known: Collection[str] | None, sheet: str | None, encoding: str | None) -> list[Table]:
    if file.data.startswith(workbooks.SIGNATURES):
        return _choose(file, workbooks.read_workbook(file, known), known or (), sheet)
    if file.data.startswith(r_files.SIGNATURES):
        return _choose(file, r_files.read_r(file), known or (), sheet)
    return [read_delimited(file, known, encoding)]


def _unpacked(file: File) -> File:
    """R compresses its files by default, and large CSV files often are."""
    for signature, unpack in _PACKED.items():
        if file.data.startswith(signature):
            try:
                with unpack(io.BytesIO(file.data)) as stream:
                    # Seeking unpacks in small pieces and keeps none, so a file past the limit costs no memory.
                    limits.check_size(
                        stream.seek(limits.UNPACKED_BYTES + 1), limits.UNPACKED_BYTES, file.name, "unpacks to"
                    )
                    stream.seek(0)
                    data = stream.read()
            except (OSError, EOFError, zlib.error, lzma.LZMAError):
                raise InputError(f"{file.name} is compressed, but damaged or cut short. Copy it again.") from None
            check_rows([data], file.name)
            return replace(file, data=data)
    return file


def _choose(file: File, sheets: dict[str, Table], known: Collection[str], sheet: str | None) -> list[Table]:
    if not sheets:
        raise InputError(f"{file.name} holds no table.")
    if sheet in sheets:
        return [sheets[sheet]]
    hits = {title: recognised(list(table.columns), known) for title, table in sheets.items()}
    # A sheet of one person's trials may have a column fewer than another's, but a sheet of notes has almost none.
    likely = [title for title in sheets if hits[title] >= min(2, max(hits.values()))]
    if sheet == ALL_SHEETS:
        return [replace(sheets[title], stem=title if len(likely) > 1 else file.stem) for title in likely]
    if len(sheets) == 1 or (len(likely) == 1 and sheet is None):
        return [sheets[likely[0]]]
    raise Ambiguous(
        f"{file.name} holds several tables{f', none called {quoted(sheet)}' if sheet else ''}: {listed(likely)}.",
        "Which should be read?",
        f"Choose one with --sheet NAME, or pool them all with --sheet '{ALL_SHEETS}'.",
        {title: {"sheet": title} for title in likely} | {"All of them, pooled": {"sheet": ALL_SHEETS}},
    )
