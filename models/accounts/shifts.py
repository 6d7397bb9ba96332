"""Which of one person's views of themselves moved, which held, and which others depend on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.accounts.account import best_fit, has_enough_ratings
from sociometer.models.accounts.wording import Statement
from sociometer.models.fitting.cohort import choose_models
from sociometer.models.fitting.notes import beats_constant
from sociometer.models.traits.person import TraitPerson

MOVED = 0.5  # the least change that rounds to another point of the scale
CHALLENGE = 2  # feedback this far from a rating contradicts it
NAMED = 5


@dataclass(frozen=True, eq=False)
class Shifts:
    """`table` has a row for each trait that came up, the most depended on first.

    `before` and `after` are the person's first and second ratings. If they gave no second ratings, both are the
    model's expectations instead: when the trait came up, and at the end. `model` is None if it explains nothing.
    """

    person: TraitPerson
    model: Any
    table: pd.DataFrame
    rerated: bool

    @property
    def known(self) -> pd.DataFrame:
        """The traits for which a change can be given."""
        return self.table.dropna(subset="change")


def shifts(person: TraitPerson, reratings: Any = None, model: Any = None, seed: int = 0) -> Shifts:
    """What became of each trait. `reratings` has the second rating, if any, for each of the person's trials."""
    fitted, network, trait = _fit(person, model, seed), person.network, person.trials["trait"]
    rerated = reratings is not None and bool(pd.notna(reratings).any())
    if rerated:
        before, after = person.trials["rating"], np.asarray(reratings, float)
    elif fitted is not None:
        before, after = fitted.run(person, states=False)["expectation"], fitted.final_expectations(person)[trait]
    else:
        before, after = person.trials["rating"], np.full(len(trait), np.nan)
    trials = person.table().assign(dependents=network.outdegree[trait], before=before, after=after)
    first = dict.fromkeys(("dependents", "rating"), "first")
    table = trials.groupby("trait", sort=False).agg(first | {"feedback": "mean", "before": "first", "after": "last"})
    table = table.assign(change=table["after"] - table["before"]).reset_index()
    return Shifts(person, fitted, table.sort_values("dependents", ascending=False, kind="stable"), rerated)


def _fit(person: TraitPerson, model: Any, seed: int) -> Any:
    kinds = choose_models(model, [person])
    if not has_enough_ratings(person):
        return None
    problem, optimum = best_fit(person, kinds, seed)
    best = problem.model(optimum.unit)
    return best if beats_constant(best, person) else None


def overview(found: Shifts) -> str:
    """What happened, and where the changes come from."""
    table = found.table
    opening = f"They rated themselves on {table['rating'].count():,} traits, from 1 (not at all) to 7 (very much)"
    if table["rating"].count() and table["feedback"].count():
        opening += f": {table['rating'].mean():.1f} on average, against feedback of {table['feedback'].mean():.1f}"
    if found.rerated:
        return (
            f"{opening}. Afterwards they rated {len(found.known):,} of them again. A change of one point is often no "
            "more than ordinary inconsistency."
        )
    if found.model is None:
        return f"{opening}. They gave no second ratings, so the data do not say which traits moved."
    return f"{opening}. They gave no second ratings, so the changes here are the model's estimates, not their answers."


def verdict(found: Shifts) -> str:
    """How far the model's account can be trusted."""
    if found.model is None:
        return "The model does no better than a constant, or has too few ratings to go on, so it is left out."
    return f"The model ({found.model.title.lower()}) follows their ratings better than a constant does."


def findings(found: Shifts) -> dict[str, Statement]:
    """The traits that rose, fell and held, and the central ones, each with a count and a sentence."""
    known, said = found.known, {}
    if len(known):
        moved = known.iloc[np.argsort(-known["change"].abs().to_numpy(), kind="stable")]
        for key, title, sign in (("rose", "Moved up", 1), ("fell", "Moved down", -1)):
            rows = moved[sign * moved["change"] >= MOVED]
            words = [f"{row.trait} ({row.before:.2g} to {row.after:.2g})" for row in rows.head(NAMED).itertuples()]
            said[key] = Statement(title, _count(rows), f"Furthest: {', '.join(words)}." if words else "None did.")
        held = known[known["change"].abs() < MOVED]
        against = held[(held["feedback"] - held["before"]).abs() >= CHALLENGE]
        sentence = f"{_count(against)} held although the feedback differed by {CHALLENGE} points or more"
        among = f", {'among them ' * (len(against) > NAMED)}{', '.join(against['trait'].head(NAMED))}"
        said["held"] = Statement("Held", _count(held), f"{sentence}{among if len(against) else ''}.")
    return said | {"central": _central(found.table.head(NAMED))}


def _count(rows: pd.DataFrame) -> str:
    return f"{len(rows):,} trait{'s' * (len(rows) != 1)}"


def _central(rows: pd.DataFrame) -> Statement:
    fates = np.select(
        [rows["change"] >= MOVED, rows["change"] <= -MOVED, rows["change"].notna()], [", rose", ", fell", ", held"], ""
    )
    words = [f"{row.trait} ({row.dependents}{fate})" for row, fate in zip(rows.itertuples(), fates, strict=True)]
    return Statement(
        "Others depend on these", f"The top {len(rows)}", f"With how many traits depend on each: {', '.join(words)}."
    )
