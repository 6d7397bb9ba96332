"""Whether a person's read-outs changed between two visits by more than their uncertainty."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models.accounts.account import FEWEST_RATINGS, Account
from sociometer.models.accounts.intervals import Interval
from sociometer.models.accounts.readouts import READOUTS
from sociometer.models.accounts.shifts import Shifts
from sociometer.models.accounts.wording import Units
from sociometer.models.errors import InputError

# Five read-outs are compared at once. At 99 % each, their nominal chances of a false alarm add up to 5 %.
CHANGE_LEVEL = 0.99
CAUTION = (
    "The range for a change is a 99 % interval, because several things are compared at once. It covers noise within "
    "each visit, but not how much people differ from day to day, and a change does not show what caused it."
)


def check_comparable(first: Any, second: Any) -> None:
    """Refuse two people's trials unless they come from the same kind of task."""
    if first.family != second.family:
        raise InputError("The two visits differ in their task, so they cannot be compared.")
    if first.family == "approval" and first.scale != second.scale:
        scales = " and ".join("{:g} to {:g}".format(*each.scale) for each in (first, second))
        raise InputError(
            f"The two visits differ in their rating scale ({scales}). People use two scales differently, and that "
            "would pass for a change in them. Compare visits at which they were asked in the same way."
        )
    if first.units != second.units:
        advice = "If both had the same raters, read the file again and name its group column"
        raise InputError(
            f"The two visits differ in their number of groups or traits ({first.units} and {second.units}), so they "
            f"cannot be compared. {advice if first.family == 'approval' else 'Use the same network for both'}."
        )


def change(first: Account, second: Account, name: str) -> Interval | None:
    """The second visit's read-out minus the first's, in the person's units, if both visits pin it down."""
    if first.pinned(name) is None or second.pinned(name) is None:
        return None
    before, after = (READOUTS[name].shown(each.draws[name].to_numpy(), each.person) for each in (first, second))
    return Interval.of(np.subtract.outer(after, before), CHANGE_LEVEL)


def compare_visits(first: Account, second: Account) -> pd.DataFrame:
    """A row for each read-out: both estimates, the change with its interval, and whether it is `beyond` doubt."""
    check_comparable(first.person, second.person)
    rows = []
    for name in READOUTS:
        before, after, moved = first.shown(name), second.shown(name), change(first, second, name)
        numbers = {"first": before and before.middle, "second": after and after.middle}
        numbers |= {"change": moved and moved.middle, "low": moved and moved.low, "high": moved and moved.high}
        if moved is None:
            which = (
                "Neither visit pins" if before is after else f"The {'second' if before else 'first'} visit does not pin"
            )
            sentence = f"{which} this down, so no change can be judged."
        else:
            sentence = say_change(moved, Units.of(name, first.person))
        numbers = {column: math.nan if value is None else value for column, value in numbers.items()}
        rows.append({"readout": name, **numbers, "beyond": bool(moved and not moved.spans_zero), "sentence": sentence})
    return pd.DataFrame(rows)


def say_change(moved: Interval, units: Units) -> str:
    """Whether a change is larger than its uncertainty, with its range."""
    if moved.spans_zero:
        return f"Within the uncertainty: the change could be anywhere {units.between(moved)}."
    size, way = moved.size, "rose" if moved.middle > 0 else "fell"
    return f"Larger than the uncertainty: it {way} by about {units.amount(size.middle)}, {units.between(size)}."


def compare_trait_visits(first: Shifts, second: Shifts) -> pd.DataFrame:
    """Mean self-ratings at two visits, and their change with a paired t interval over the traits rated at both."""
    check_comparable(first.person, second.person)
    both = first.table.merge(second.table, on="trait")
    measures = {"Ratings before feedback": "rating"}
    if first.rerated and second.rerated:
        measures |= {"Ratings afterwards": "after", "Change within the visit": "change"}
    rows = []
    for title, column in measures.items():
        before, after = both[[f"{column}_x", f"{column}_y"]].dropna().to_numpy().T
        row = {"readout": title, "beyond": False, "sentence": "Too few traits were rated at both visits."}
        if len(before) >= FEWEST_RATINGS:
            mean = float(np.mean(after - before))
            reach = stats.t.ppf((1 + CHANGE_LEVEL) / 2, len(before) - 1) * stats.sem(after - before)
            moved = Interval(mean - reach, mean, mean + reach)
            row |= {
                "first": before.mean(),
                "second": after.mean(),
                "change": mean,
                "low": moved.low,
                "high": moved.high,
            }
            row |= {"beyond": not moved.spans_zero, "sentence": say_change(moved, Units(2))}
        rows.append(row)
    return pd.DataFrame(rows, columns=["readout", "first", "second", "change", "low", "high", "beyond", "sentence"])
