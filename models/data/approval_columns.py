"""The columns of approval trials, decoded and checked."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import limits
from sociometer.models.data.cells import Texts, as_code, as_number, as_text, without_decimals
from sociometer.models.data.coding import CodedColumn, Codes, Coding
from sociometer.models.data.pile import Pile
from sociometer.models.data.questions import Ambiguous
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError

SCALE_COLUMN = "rating_scale"
_RANGE = re.compile(r"([-−]?\d[\d.,]*)\s*(?:to|[-–])\s*([-−]?\d[\d.,]*)", re.IGNORECASE)
_USUAL_SCALES = ((1, 5), (0, 6), (1, 7), (1, 9), (0, 10), (1, 10), (0, 100), (1, 100), (-3, 3), (-1, 1), (-50, 50))


def outcomes(pile: Pile, approval: Codes, disapproval: Codes) -> tuple[dict[str, np.ndarray], dict[str, Coding]]:
    """Feedback and any predictions as 1, 0 or NaN, and how each was coded."""
    values: dict[str, np.ndarray] = {}
    codings: dict[str, Coding] = {}
    for role in filter(pile.has, ("feedback", "prediction")):
        codes = Texts.join([file.codes(role) for file in pile.files])
        column = CodedColumn(role, codes, pile.origin, partial(pile.where, role=role))
        codings[role] = column.coding(approval, disapproval, codings.get("feedback"))
        values[role] = codings[role].decode(codes)
    return values, codings


def ratings(pile: Pile, scale: Sequence[float] | None) -> np.ndarray:
    """On the user's own scale, which is never guessed: 1 to 7 and 0 to 10 look alike."""
    low, high = _ends(scale)
    values = pile.numbers("rating")
    outside = (values < low) | (values > high)
    if outside.any():
        row, least, most = int(outside.argmax()), np.nanmin(values), np.nanmax(values)
        in_header = _read_scale(pile.files[0].headers["rating"])  # such as Rating (1-10): offered first
        raise _ask_for_scale(
            f"{pile.where(row, 'rating')}: {as_text(values[row])} is outside the scale {low:g} to {high:g} "
            f"(the ratings run from {least:g} to {most:g}).",
            [(a, b) for a, b in (*filter(None, [in_header]), *_USUAL_SCALES) if a <= least and most <= b],
        )
    return values


def _ask_for_scale(problem: str, likely: Iterable[tuple[float, float]]) -> Ambiguous:
    return Ambiguous(
        problem,
        "What were the ends of the rating scale?",
        "Give the scale's ends with --scale LOW HIGH, or empty the cell if it marks a missed rating.",
        {f"{low:g} to {high:g}": {"scale": (low, high)} for low, high in likely},
        open_option="scale",
    )


def stated_scale(pile: Pile, given: Sequence[float] | None) -> tuple[float, float] | None:
    """The scale that the files state, as those saved by `with_scale` do. One that is `given` has to agree."""
    headers = [scale_header(file.table) for file in pile.files]
    if not any(headers):
        return None
    cells = Texts.join(
        [
            file.table.texts(header) if header else Texts.repeat("", len(file.table))
            for file, header in zip(pile.files, headers, strict=True)
        ]
    )
    stated = set(map(_read_scale, cells.compact().values))
    if not (scales := {scale for scale in stated if scale}):
        return None
    if len(scales := scales if given is None else scales | {_ends(given)}) > 1:
        found = " and ".join(f"{low:g} to {high:g}" for low, high in sorted(scales))
        raise InputError(f"The {SCALE_COLUMN} column does not allow both {found}. Read each scale's files apart.")
    if given is None and None in stated:
        raise _ask_for_scale(f"Only some of the trials have a {SCALE_COLUMN}.", scales)
    return scales.pop()


def scale_header(table: Table) -> str | None:
    return next((header for header in table.columns if key(header) == key(SCALE_COLUMN)), None)


def _read_scale(text: str) -> tuple[float, float] | None:
    ends = _RANGE.search(text[:200])
    low, high = map(as_number, ends.groups()) if ends else (0, 0)
    return (low, high) if low < high else None


def scale_of(trials: pd.DataFrame) -> tuple[float, float] | None:
    """The scale that trials state, once they have been read."""
    return _read_scale(trials[SCALE_COLUMN].iloc[0]) if SCALE_COLUMN in trials and len(trials) else None


def with_scale(trials: pd.DataFrame, scale: Sequence[float] | None) -> pd.DataFrame:
    """The trials, stating their scale unless it is the usual one."""
    if "trait" in trials or _ends(scale) == (0, 1):
        return trials
    return trials.assign(**{SCALE_COLUMN: "{:.15g} to {:.15g}".format(*_ends(scale))})


def groups(pile: Pile, names: Texts, values: dict[str, np.ndarray]) -> Texts | None:
    """Each row's group, which is empty where there was no rater. None if no row has one."""
    spellings = {"": ""}
    labels = pile.texts(lambda file: file.texts("group")).compact()
    labels = labels.map(lambda text: spellings.setdefault(as_code(text), without_decimals(text))).compact()
    rated = labels.spread(bool)
    if not rated.any():
        return None
    _check_count(pile, labels)
    events = np.any([~np.isnan(values[role]) for role in ("feedback", "prediction") if role in values], axis=0)
    grouped = np.bincount(names.codes, rated)[names.codes] > 0
    if (lost := events & grouped & ~rated).any():
        raise InputError(
            f"{pile.where(int(lost.argmax()), 'group')}: the trial has feedback or a prediction, but no group. "
            "Fill in the rater's group."
        )
    return labels


def _check_count(pile: Pile, labels: Texts) -> None:
    named = [code for code, label in enumerate(labels.values) if label]
    row = int((labels.codes == named[: limits.GROUPS + 1][-1]).argmax())
    advice = "It should name the rater's group, not the rater"
    limits.check(len(named), limits.GROUPS, f"{pile.where(row, 'group')}: the column", "groups", advice)


def _ends(scale: Any) -> tuple[float, float]:
    try:
        low, high = (0.0, 1.0) if scale is None else map(float, scale)
    except (TypeError, ValueError):
        low = high = np.nan
    if not -np.inf < low < high < np.inf:
        raise InputError("A scale is two numbers with the lower first, such as --scale 1 7.")
    return low, high
