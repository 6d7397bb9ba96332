"""The parts that an analysis's result is made of: named tables, and sentences that say what they show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from sociometer.models.data.writing import Tables


class Result(NamedTuple):
    tables: Tables
    findings: list[str]


def findings_table(findings: Mapping[str, Iterable[str]]) -> pd.DataFrame:
    """A row for each sentence, beside the analysis that it belongs to."""
    rows = [(analysis, sentence) for analysis, sentences in findings.items() for sentence in sentences]
    return pd.DataFrame(rows, columns=["analysis", "finding"])


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
