"""What a page says about the files that were dropped on it, and about the data that it holds."""

from collections import Counter
from typing import Any

import pandas as pd

from sociometer.explorer.controls.tables import MOST_COLUMNS, as_text
from sociometer.explorer.controls.upload.draft import Draft
from sociometer.models import get_network
from sociometer.models.data.columns import APPROVAL, TRAITS
from sociometer.models.data.questions import Ambiguous, listed
from sociometer.models.data.table import Table

PREVIEW_ROWS = 7
Facts = list[tuple[str, str]]


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def holdings(held: dict[str, Any]) -> str:
    """The data on the page, in a line."""
    trials, fits, people, network = (held[name] for name in ("trials", "fits", "people", "network"))
    parts = []
    if trials is not None:
        parts.append(f"{count(trials['participant'].nunique(), 'person', 'people')}, {count(len(trials), 'trial')}")
    if fits is not None:
        parts.append(count(len(fits), "fit"))
    if people is not None:
        parts.append(count(people.shape[1] - 1, "other measure"))
    if network is not None and (trials is None or "trait" in trials):
        parts.append(get_network(network).label)
    return " · ".join(parts)


def review(draft: Draft) -> dict[str, Any]:
    """Everything that assets/scripts/upload-review.js shows."""
    problem = draft.problem
    shown: dict[str, Any] = {"title": listed((name for name, _ in draft.files), 3, str), "ready": problem is None}
    if isinstance(problem, Ambiguous):
        shown |= {"problem": problem.problem, "question": problem.question, "choices": list(problem.choices)}
    elif problem is not None:
        shown["problem"] = str(problem)
    else:
        shown["facts"] = _trial_facts(draft) + _other_facts(draft)
    tables = [draft.changes.get(name) for name in ("trials", "fits", "people")]
    clean = next((table for table in tables if table is not None), None)
    if clean is not None:
        shown |= {"preview": as_text(clean.head(PREVIEW_ROWS)), "caption": "The first rows, as they were understood"}
    elif draft.raw is not None:
        shown |= {"preview": as_text(_head(draft.raw)), "caption": f"The first rows of {draft.raw.name}"}
    return shown | _settings(draft)


def _head(table: Table) -> pd.DataFrame:
    top = table.take(table.rows <= table.rows[:PREVIEW_ROWS].max(initial=0))
    return pd.DataFrame({name: top.texts(name).array() for name in list(top.columns)[:MOST_COLUMNS]})


def _trial_facts(draft: Draft) -> Facts:
    reading = draft.reading
    if reading is None:
        return []
    trials = reading.trials
    lengths = trials["participant"].value_counts(sort=False)
    each = f"{lengths.min():,}" + (f" to {lengths.max():,}" if lengths.max() > lengths.min() else "")
    skipped = f"; skipped {count(reading.skipped, 'row')} with no trial" if reading.skipped else ""
    missing = trials.drop(columns=["participant", "trial"]).isna().sum()
    facts = [
        ("People", f"{len(lengths):,}: {listed(lengths.index, 6)}"),
        ("Trials", f"{len(trials):,} ({each} each){skipped}"),
        ("Missing", ", ".join(f"{name} {number:,}" for name, number in missing.items() if number) or "nothing"),
        *((role.capitalize(), str(coding) or "none given") for role, coding in reading.codings.items()),
    ]
    low, high = (1, 7) if reading.family == "traits" else draft.cohort[0].scale
    used = f"; ratings run from {trials['rating'].min():g} to {trials['rating'].max():g}"
    facts.append(("Scale", f"{low:g} to {high:g}{used if trials['rating'].notna().any() else ''}"))
    if reading.family == "approval":
        facts.append(("Group order", _group_order(draft)))
    if reading.ignored:
        facts.append(("Not used", listed(reading.ignored, 8)))
    return facts


def _group_order(draft: Draft) -> str:
    orders = Counter(person.groups for person in draft.cohort)
    usual, people = orders.most_common(1)[0]
    if max(map(len, orders)) == 1:
        return "one group"
    how = "as given" if draft.changes["groups"] else "by the approval that each person got"
    share = f" for {people:,} of {len(draft.cohort):,} people" if len(orders) > 1 else ""
    return f"{' › '.join(usual)}{share}, most approving first, {how}"


def _other_facts(draft: Draft) -> Facts:
    fits, people, network = (draft.changes.get(name) for name in ("fits", "people", "network"))
    trials = draft.changes.get("trials", draft.held["trials"])
    facts = []
    if fits is not None:
        names = fits["participant"].drop_duplicates()
        absent = names[:0] if trials is None else names[~names.isin(trials["participant"])]
        rest = f"; no trials for {listed(absent, 3)}" if len(absent) else ""
        facts.append(("Fits", f"{count(len(names), 'person', 'people')} under {listed(fits['model'].unique())}{rest}"))
    if people is not None:
        facts.append(("Measures", f"{listed(people.columns[1:], 8)} of {count(len(people), 'person', 'people')}"))
    if network is not None:
        facts.append(("Network", f"{network.label}, {count(len(network.traits), 'trait')}"))
    lost = [name for name in ("trials", "fits", "people") if name in draft.changes and draft.held[name] is not None]
    if lost and not draft.chosen("trials").get("add"):
        facts.append(("Replaces", f"the {', '.join(lost)} now on the page"))
    return facts


def _settings(draft: Draft) -> dict[str, Any]:
    """The choices about trials that can be changed even when nothing was asked."""
    reading, chosen = draft.reading, draft.chosen("trials")
    if draft.trial_headers is None:
        return {}
    traits = "trait" in reading.trials if reading else "trait" in map(str.lower, draft.trial_headers)
    found, picked = reading.headers if reading else {}, chosen.get("columns", {})
    settings: dict[str, Any] = {
        "headers": draft.trial_headers,
        "roles": [(role, picked.get(role), found.get(role)) for role in (TRAITS if traits else APPROVAL)],
        "add": bool(chosen.get("add")) if draft.can_add else None,
    }
    asked = isinstance(draft.problem, Ambiguous) and draft.problem.open_option == "scale"
    if not traits and (draft.cohort or asked or "scale" in chosen):
        scale = chosen.get("scale") or (draft.cohort[0].scale if draft.cohort else ("", ""))
        settings |= {"scale": list(scale), "askScale": asked}
    if draft.cohort and not traits:
        orders = Counter(person.groups for person in draft.cohort)
        labels = list(dict.fromkeys(label for order, _ in orders.most_common() for label in order))
        settings |= {"groups": labels if len(labels) > 1 else None, "ownOrder": bool(draft.changes.get("groups"))}
    return settings
