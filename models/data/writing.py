"""Write tables whole or not at all, and never over the files that they came from."""

import io
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import limits
from sociometer.models.data.formulas import defuse
from sociometer.models.data.sources import Source, paths
from sociometer.models.errors import InputError

_KINDS = {".xlsx": "xlsx", ".tsv": "tsv", ".tab": "tsv"}
_UNWRITTEN = {".xls", ".xlsm", ".ods", ".json", ".parquet", ".rdata", ".rda", ".rds", ".gz", ".zip"}
_EXCEL_ROWS = 1_048_575

Tables = dict[str, pd.DataFrame]


def write_table(table: pd.DataFrame, path: str | os.PathLike[str], *, inputs: Iterable[Source | None] = ()) -> Path:
    """Save a table as CSV, or as Excel or TSV if the name ends in .xlsx or .tsv."""
    suffix = Path(path).suffix.lower()
    if suffix in _UNWRITTEN:
        raise InputError(f"Tables are not written as {suffix} files. End the name in .csv, .tsv or .xlsx.")
    return write_bytes(path, table_bytes(table, _KINDS.get(suffix, "csv")), inputs=inputs)


def table_text(table: pd.DataFrame, separator: str = ",") -> str:
    """A table as CSV in which no text can run as a spreadsheet's formula."""
    safe = table.rename(columns=lambda name: defuse(str(name)))
    for position, (_, column) in enumerate(table.items()):
        if column.dtype.kind in "OU":
            risky = {text: defuse(text) for text in set(column) if isinstance(text, str) and defuse(text) != text}
            if risky:
                safe.isetitem(position, np.array([risky.get(cell, cell) for cell in column], dtype=object))
    return safe.to_csv(index=False, sep=separator, lineterminator="\n")


def table_bytes(table: pd.DataFrame, kind: str = "csv") -> bytes:
    """A table as the content of a "csv", "tsv" or "xlsx" file."""
    if kind == "xlsx":
        return _workbook(table)
    text = table_text(table, {"csv": ",", "tsv": "\t"}[kind])
    # Excel reads Zoë rightly only after a byte-order mark. Other programs prefer none, so it is left out if it can be.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def check_output(path: str | os.PathLike[str], inputs: Iterable[Source | None] = ()) -> Path:
    """Refuse a place that cannot or must not be written. Call it before long work, to fail early."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give the name of a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent} to write {target.name} in. Create it first.")
    if target.exists():
        if not os.access(target, os.W_OK):
            raise InputError(f"{target} is read-only. Write to another name or folder.")
        sources = [inputs] if isinstance(inputs, str) else inputs
        if any(read.exists() and target.samefile(read) for source in sources for read in paths(source)):
            raise InputError(f"{target} is one of the inputs, and would be lost. Write to another name or folder.")
    return target


def make_folder(output: str | os.PathLike[str]) -> Path:
    """The folder to write in, made if it is not there."""
    folder = Path(output).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} could not be made: {error.strerror}. Choose another.") from None
    return folder


def write_bytes(path: str | os.PathLike[str], data: bytes, inputs: Iterable[Source | None] = ()) -> Path:
    """Write beside the target and then rename, so that a failure leaves what was there."""
    target = check_output(path, inputs)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be renamed over
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise InputError(
            f"{target} could not be written: {error.strerror}. Close it if it is open, or choose another place."
        ) from None
    return target


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)  # a file that was private stays private
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _workbook(table: pd.DataFrame) -> bytes:
    import xlsxwriter

    limits.check(len(table), _EXCEL_ROWS, "The table", "rows for an Excel sheet", "Save it as CSV")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:  # no temporary files holding participants' data
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        text_format = book.add_format({"num_format": "@"})
        for position, (name, column) in enumerate(table.items()):
            sheet.set_column(
                position, position, max(len(str(name)) + 2, 11), text_format if column.dtype == "str" else None
            )
            _write_cell(sheet, 0, position, str(name))
            cells = column.tolist()
            for row in np.flatnonzero(column.notna()).tolist():
                _write_cell(sheet, row + 1, position, cells[row])
    return buffer.getvalue()


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    """XlsxWriter's own `write` turns some texts into formulas and links."""
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float | np.number) and np.isfinite(float(value)):
        sheet.write_number(row, column, value)
    elif (text := str(value)).startswith("<r>"):  # it would copy this into the file as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def write_tables(tables: Tables, output: str | os.PathLike[str], inputs: Iterable[Any]) -> None:
    """Write each table as NAME.csv, unless any of them would replace an input."""
    folder = make_folder(output)
    on_disk = [source for source in inputs if isinstance(source, str | os.PathLike | list)]
    paths = [check_output(folder / f"{name}.csv", on_disk) for name in tables]
    for path, table in zip(paths, tables.values(), strict=True):
        write_table(table, path)
