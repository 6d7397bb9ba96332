"""Read the sheets of an Excel workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Sequence
from typing import IO, Any

import numpy as np

from sociometer.models.data import limits
from sociometer.models.data.cells import Texts, as_text
from sociometer.models.data.sources import File
from sociometer.models.data.table import Table, find_header, named
from sociometer.models.errors import InputError

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")  # .xlsx and .xls

_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)\d+["'][^>/]*>""")
_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*(\d{1,12})["'][^>/]*>""")
_UNPLACED = re.compile(rb"[<:](row|c)(?=[\s>/])(?![^<>]*\sr\s*=)")


def read_workbook(file: File, known: Collection[str] | None) -> dict[str, Table]:
    """Each visible sheet that holds anything, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    tables = {}
    cells = 0
    try:
        if file.data.startswith(ZIP):
            _check_unpacked(file)
        with CalamineWorkbook.from_filelike(io.BytesIO(file.data)) as book:
            titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            for title in titles:
                name = file.name if len(titles) == 1 else f"{file.name}, sheet {title}"
                sheet = book.get_sheet_by_name(title, load_merged_cells=False)
                cells += sheet.height * sheet.width
                limits.check(cells, limits.SHEET_CELLS, file.name, "cells", "Save it as CSV")
                if sheet.start is not None:
                    grid = sheet.to_python(preserve_errors=True)
                    tables[title] = _table(name, file.stem, grid, sheet.start[0] + 1, known)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(
            f"{file.name} could not be opened as an Excel workbook: it is damaged, or needs a password. "
            "Save it again without one, or as CSV."
        ) from None
    return tables


def _check_unpacked(file: File) -> None:
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{file.name} is an archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx.")
        limits.check_size(sum(part.file_size for part in parts), limits.UNPACKED_BYTES, file.name, "unpacks to")
        for part in parts:
            # Reading a part through also checks that it is no longer than it claims.
            with archive.open(part) as stream:
                _check_extent(stream, file.name)


def _check_extent(stream: IO[bytes], name: str) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would fill the memory."""
    last_row = last_column = more_rows = more_columns = 0
    chunk = b""
    while piece := stream.read(2**21):
        chunk = chunk[-500:] + piece  # a tag may lie across the cut
        last_row = max([last_row, *map(int, set(_ROW.findall(chunk)))])
        last_column = max([last_column, *map(_column_number, set(_COLUMN.findall(chunk)))])
        if _UNPLACED.search(chunk):  # these follow whatever came before them
            more_rows += _UNPLACED.findall(chunk).count(b"row")
            more_columns = max(more_columns, *(len(_UNPLACED.findall(row)) for row in chunk.split(b"row>")))
        extent = (last_row + more_rows) * (last_column + more_columns)
        advice = "Delete any cells far from the table, or save it as CSV"
        limits.check(extent, limits.SHEET_CELLS, f"A sheet of {name}", "cells", advice)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:8][::-1]))


def _table(name: str, stem: str, grid: Sequence[Sequence[Any]], first_row: int, known: Collection[str] | None) -> Table:
    head = [[as_text(cell) for cell in row] for row in grid[: limits.HEAD_ROWS]]
    skipped = 0 if known is None else find_header(head, known) + 1
    body = np.array(grid, dtype=object)[skipped:]
    # A cell's error is kept as its text: #N/A is missing, but #DIV/0! should be looked at.
    cells = [Texts.of(np.array([getattr(cell, "value", cell) for cell in column], dtype=object)) for column in body.T]
    return Table(
        name, stem, named(head[skipped - 1] if skipped else [], cells), np.arange(len(body)) + first_row + skipped
    )
