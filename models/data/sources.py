"""Whatever a user points at, as files in memory: a path, a folder, an upload, or several of these."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from sociometer.models.data import limits
from sociometer.models.errors import InputError

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".rdata", ".rda", ".rds")

Source = pd.DataFrame | str | os.PathLike[str] | tuple[str, bytes] | Mapping[str, bytes] | Iterable[Any]
"""A table, a path to a file or folder, an upload as `(name, bytes)`, `{name: bytes}`, or a list of these."""


@dataclass(frozen=True)
class File:
    name: str
    stem: str
    data: bytes = field(repr=False)


def files(source: Source) -> Iterator[File | pd.DataFrame]:
    """Each table or file of a source in turn, so that only one file's bytes need be held at a time."""
    items = list(flatten(source))
    if not items:
        raise InputError("No file was given. Choose a CSV or Excel file.")
    names = Counter(item.name for item in items if isinstance(item, Path))
    for item in items:
        if isinstance(item, pd.DataFrame):
            yield item
        elif isinstance(item, Path):
            # In sub-01/data.csv and sub-02/data.csv it is the folder that names the person.
            shared = names[item.name] > 1
            name = f"{item.parent.name}/{item.name}" if shared else item.name
            yield File(name, item.absolute().parent.name if shared else item.stem, _read(item))
        else:
            name, data = item
            limits.check_size(len(data), limits.UPLOAD_BYTES, name)
            check_rows([data], name)
            yield File(name, PurePosixPath(name).stem, data)


def paths(source: Source | None) -> list[Path]:
    """The files on disk that a source stands for."""
    return [] if source is None else [item for item in flatten(source) if isinstance(item, Path)]


def flatten(source: Any) -> Iterator[pd.DataFrame | Path | tuple[str, bytes]]:
    if isinstance(source, pd.DataFrame):
        yield source
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        yield from _folder(path) if path.is_dir() else [path]
    elif isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes):
        yield source
    elif isinstance(source, Mapping) and all(isinstance(data, bytes) for data in source.values()):
        yield from source.items()
    elif isinstance(source, Iterable) and not isinstance(source, bytes | Mapping) and not hasattr(source, "read"):
        for item in source:
            yield from flatten(item)
    else:
        raise InputError(f"Give a DataFrame, a path or (name, bytes) to read, not {type(source).__name__}.")


def _folder(folder: Path) -> list[Path]:
    """The tables in a folder, or else in its subfolders, with p2 before p10."""
    for pattern in ("*", "*/*"):
        found = [path for path in folder.glob(pattern) if _holds_data(path)]
        if found:
            return sorted(found, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()))
    raise InputError(f"The folder {folder} holds no CSV, TSV, Excel or R data file.")


def _holds_data(path: Path) -> bool:
    # Excel keeps a lock file named ~$… beside an open workbook.
    aside = path.name.lower().startswith((".", "~$", "readme"))
    return path.suffix.lower() in SUFFIXES and not aside and path.is_file()


def _read(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        limits.check_size(size, limits.FILE_BYTES, path.name)
        with path.open("rb") as stream:
            if size > limits.ROWS:
                check_rows(iter(lambda: stream.read(2**20), b""), path.name)
                stream.seek(0)
            return stream.read()
    except FileNotFoundError:
        raise InputError(f"There is no file or folder {path}. Check the name.") from None
    except OSError as error:
        raise InputError(f"{path} could not be opened: {error.strerror}.") from None


def check_rows(chunks: Iterable[bytes], name: str) -> None:
    """Count line ends, to refuse an overlong file before it is held whole or parsed."""
    lines = 0
    for chunk in chunks:
        lines += chunk.count(b"\n") or chunk.count(b"\r")
        limits.check(lines - limits.HEAD_ROWS, limits.ROWS, name, "rows")
