"""Several visits in one table. Run together unasked, they would pass for one long session."""

from dataclasses import replace

import pandas as pd

from sociometer.models.data.questions import Ambiguous, listed, quoted
from sociometer.models.data.table import key
from sociometer.models.data.trial_file import TrialFile

_NOUNS = ("visit", "session", "wave", "timepoint", "occasion")
HEADERS = (*(noun + ending for noun in _NOUNS for ending in ("", "number", "no", "nr", "id", "date")), "date")
FEWEST_ROWS = 5  # in a visit, on average. A column that changes more often is a counter or a time stamp
CHOICES = {"separate": "Separate visits: add the visit to the name", "join": "One session: join them in order"}


def by_visit(file: TrialFile, same_name: str | None) -> list[TrialFile]:
    """A part for each visit, if a column says that someone came more than once."""
    spare = {key(header): header for header in file.table.columns if header not in file.headers.values()}
    for header in (spare[name] for name in HEADERS if name in spare):
        cells, names = file.table.texts(header), file.names()
        labels = pd.Series(cells.array()).groupby(names.codes).ffill().fillna("")  # often typed on the first row only
        visits = labels.groupby(names.codes).nunique()
        if visits.max() == 1 or visits.sum() * FEWEST_ROWS > len(labels):
            continue
        if same_name is None:
            theirs = names.codes == visits.idxmax()
            raise Ambiguous(
                f"{file.table.name}, column {quoted(header)}: participant {quoted(names[int(theirs.argmax())])} has "
                f"trials under {listed(labels[theirs].unique(), 4)}.",
                "Are these separate visits?",
                "Pass --same-name separate to fit each visit on its own, or --same-name join for one session.",
                {label: {"same_name": choice} for choice, label in CHOICES.items()},
            )
        if same_name == "separate":
            return _parts(file, (f"{header} " + labels).str.strip())
        repeats = pd.DataFrame({"name": names.codes, "trial": file.trial_numbers()}).dropna().duplicated().any()
        # Where the count starts again, each person's visits follow one another as they do in the file.
        return (
            _parts(file, labels.groupby(names.codes).transform(lambda own: own.factorize()[0])) if repeats else [file]
        )
    return [file]


def _parts(file: TrialFile, visits: pd.Series) -> list[TrialFile]:
    return [
        replace(file, table=file.table.take((visits == visit).to_numpy()), visit=str(visit))
        for visit in visits.unique()
    ]
