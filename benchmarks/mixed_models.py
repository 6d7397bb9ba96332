"""The change model, which is most of `analyse`, beside lmerTest on the same rows if R is installed."""

import shutil
import subprocess
from functools import partial

import inputs
from measuring import HERE, cost, row, table

from sociometer.models.traits.analysis_change import change_model, change_table
from sociometer.models.traits.fitted import FittedCohort

PEOPLE = (46, 115, 230, 460)


def lmertest_seconds(rows, folder):
    rows.to_csv(folder / "change.csv", index=False)
    words = ["Rscript", HERE / "baselines" / "change_model.R", folder / "change.csv"]
    return float(subprocess.run(words, capture_output=True, check=True).stdout)


def main():
    folder = inputs.study("traits", PEOPLE[-1])
    fitted = FittedCohort.read(folder / "trials.csv", folder / "fits.csv", None, None, {})
    whole = change_table(fitted.trace(fitted.values), fitted.final_expectations(fitted.values))
    change_model(whole[whole["participant"].isin(fitted.names[:5])])  # loads the library
    table("People", "Ours, s", "lmerTest, s", "Times faster")
    for people in PEOPLE:
        rows = whole[whole["participant"].isin(fitted.names[:people])]
        ours = cost(partial(change_model, rows)).seconds
        theirs = shutil.which("Rscript") and lmertest_seconds(rows, folder)
        row(people, f"{ours:.1f}", *((f"{theirs:.1f}", f"{theirs / ours:.1f}") if theirs else ("", "")))
