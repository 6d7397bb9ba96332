"""The report on a whole study. It names no participant."""

from typing import Any

import pandas as pd

from sociometer.explorer.plots import comparison, parameters, pieces
from sociometer.explorer.plots.pieces import model_title, parameter_title
from sociometer.explorer.provenance import provenance
from sociometer.explorer.report.markup import document
from sociometer.models import participants
from sociometer.models.accounts.account import CANDIDATES, has_enough_ratings
from sociometer.models.accounts.readouts import READOUTS, measure
from sociometer.models.accounts.wording import Units
from sociometer.models.errors import InputError
from sociometer.models.fitting.associations import associate, is_measure, matched, usable_columns
from sociometer.models.fitting.cohort import fit
from sociometer.models.fitting.comparison import CRITERIA, compare
from sociometer.models.fitting.notes import beats_constant
from sociometer.models.pairing import check_same_trials, fitted

SMALLEST_GROUP = 5


def fit_study(trials: pd.DataFrame, model: Any = None, **options: Any) -> pd.DataFrame:
    """Fits of the models named, or else of all the trait models, or of the plainest approval model of each kind."""
    return fit(trials, model or ("all" if "trait" in trials else list(CANDIDATES)), **options)


def check_fits(trials: pd.DataFrame, fits: pd.DataFrame, **settings: Any) -> None:
    """Refuse fits that are not of exactly these trials."""
    cohort = participants.people(trials, **settings)
    if set(fits["participant"]) != {person.name for person in cohort}:
        raise InputError("The fits are not of the same people as the trials. Fit these trials first.")
    check_same_trials(fits, cohort)


def study_report(trials: pd.DataFrame, fits: pd.DataFrame, people: pd.DataFrame | None = None, **settings: Any) -> str:
    """The report as HTML. `settings` are the groups, scale and network."""
    by = "aic" if "trait" in trials else "bic"  # as each paper did
    ranking = compare(fits, by).dropna(subset=f"sum_{by}")
    best = ranking["model"].iloc[0]
    pairs = fitted(trials, fits[fits["model"] == best], **settings)
    explained = [
        (model, person) for model, person in pairs if has_enough_ratings(person) and beats_constant(model, person)
    ]

    method, tests = _method(fits, best), None if people is None else _tests(fits, people, best)
    # The plots carry each dot's name for their tooltips, and this file is meant to be passed on.
    fits = fits.assign(participant=(pd.factorize(fits["participant"])[0] + 1).astype(str))
    pictures = {"parameters": (parameters.parameter_plot(fits, best), parameters.parameter_summary(fits, best))}
    if len(ranking) > 1:
        pictures["frequency"] = comparison.frequency_plot(ranking), comparison.frequency_summary(ranking)
        pictures["scores"] = comparison.person_scores_plot(fits, by), comparison.person_scores_summary(fits, by)
    if tests is not None:
        pictures["associations"] = parameters.association_plot(tests), parameters.association_summary(tests)
    plots = {key: pieces.render(plot) for key, (plot, _) in pictures.items()}
    for key, plot in plots.items():
        plot.height = {"frequency": 130 + 22 * len(ranking)}.get(key, 340)
    return document(
        "report-study.html",
        plots,
        title="Report on the study",
        provenance=provenance(trials),
        overview=_overview(trials, pairs[0][1]),
        summaries={key: summary for key, (_, summary) in pictures.items()},
        method=method,
        tests=[] if tests is None else _clearest(tests),
        criterion=CRITERIA[by],
        ranking=[
            (model_title(row["model"]), row[f"sum_{by}"], row[f"delta_{by}"], row["best_for"])
            for _, row in ranking.iterrows()
        ],
        best=model_title(best),
        explained=len(explained),
        everyone=trials["participant"].nunique(),
        readouts=[] if "trait" in trials else _readouts(explained),
        fitted="",
    )


def _method(fits: pd.DataFrame, best: str) -> str:
    """What a paper has to state about the fits."""
    own = fits[fits["model"] == best].reindex(columns=["ratings", "notes"])
    rule = "".join(f"Ratings were scored by the {rule} rule. " for rule in own["ratings"].dropna().unique())
    noted = int(own["notes"].fillna("").ne("").sum())
    return f"{rule}{noted:,} of this model's {len(own):,} fits have a caution in the notes column of the fits table."


def _tests(fits: pd.DataFrame, people: pd.DataFrame, best: str) -> pd.DataFrame | None:
    """The tests of association that could be made, if any. A group of a few people would give them away."""
    known = matched(people, pd.Index(fits["participant"].unique()))
    columns = [
        name
        for name in usable_columns(known)
        if is_measure(known[name]) or known[name].value_counts().min() >= SMALLEST_GROUP
    ]
    if not columns:
        return None
    tests = associate(fits, people, model=best, columns=columns).dropna(subset="p")
    return tests if len(tests) else None


def _clearest(tests: pd.DataFrame) -> list[tuple[Any, ...]]:
    """For each measure, its test with the lowest p value."""
    return [
        (
            parameters.measure_name(test),
            parameter_title(test["model"], test["parameter"]),
            *test[["n", "rho", "p_holm"]],
        )
        for _, test in tests.sort_values("p").drop_duplicates("column").iterrows()
    ]


def _overview(trials: pd.DataFrame, person: Any) -> str:
    lengths, means = trials.groupby("participant").size(), trials.groupby("participant")["rating"].mean()
    each = f"{lengths.min():,}" + f" to {lengths.max():,}" * int(lengths.max() > lengths.min())
    if person.family == "traits":
        task = f"the trait task, rating from 1 to 7. Network: {person.network.label}"
    else:
        task = f"the approval task, rating from {person.scale[0]:g} to {person.scale[1]:g}"
    return (
        f"{len(lengths):,} {'person' if len(lengths) == 1 else 'people'} did {each} trials of {task}. "
        f"Their mean ratings run from {means.min():.3g} to {means.max():.3g}, with a median of {means.median():.3g}."
    )


def _readouts(pairs: list[tuple[Any, Any]]) -> list[tuple[str, str, str, str]]:
    """Each read-out's title, median and quartiles, from the best fits."""
    measured = pd.DataFrame([measure(model, person) for model, person in pairs]).dropna(axis="columns", how="all")
    rows = []
    for name in map(str, measured):
        readout, person = READOUTS[name], pairs[0][1]
        units = Units.of(name, person)
        middle, low, high = readout.shown(measured[name].quantile([0.5, 0.25, 0.75]).to_numpy(), person)
        rows.append((readout.title, units.amount(middle), units.number(low), units.amount(high)))
    return rows
