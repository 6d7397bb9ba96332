"""The parts that an analysis's result is made of: named tables, and sentences that say what they show."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from sociometer.models.data import write_table
from sociometer.models.data.writing import check_output, make_folder

Tables = dict[str, pd.DataFrame]


class Result(NamedTuple):
    tables: Tables
    findings: list[str]


def findings_table(findings: Mapping[str, Iterable[str]]) -> pd.DataFrame:
    """A row for each sentence, beside the analysis that it belongs to."""
    rows = [(analysis, sentence) for analysis, sentences in findings.items() for sentence in sentences]
    return pd.DataFrame(rows, columns=["analysis", "finding"])


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def write_tables(tables: Tables, output: str | os.PathLike[str], inputs: Iterable[Any]) -> None:
    """Write each table as NAME.csv, unless any of them would replace an input."""
    folder = make_folder(output)
    on_disk = [source for source in inputs if isinstance(source, str | os.PathLike | list)]
    paths = [check_output(folder / f"{name}.csv", on_disk) for name in tables]
    for path, table in zip(paths, tables.values(), strict=True):
        write_table(table, path)
