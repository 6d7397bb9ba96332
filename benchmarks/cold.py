"""Whole commands from a cold start, each beside the least that Python needs for such a job."""

import os

import inputs
import pandas as pd
from measuring import PYTHON, SOCIOMETER, command_cost, row, table

from sociometer.models import get_model

TRACED, FITTED = 1800, 10_000
FIT = "fit trials.csv -o out.csv"
COPY = "import pandas; pandas.read_csv('trace.csv').to_csv('copy.csv', index=False)"


def large_study():
    """Tracing costs the same under any parameters, so these are drawn and not fitted."""
    folder, trials, kind = inputs.new_folder(), inputs.trials("approval", TRACED), get_model("belief")
    trials.to_csv(folder / "trials.csv", index=False)
    names = trials["participant"].unique()
    fits = [{"participant": name, "model": kind.key, **kind.sample(inputs.rng).values()} for name in names]
    pd.DataFrame(fits).to_csv(folder / "fits.csv", index=False)
    return folder


def main():
    two = inputs.study("approval", 2)
    table("Command", "Cost", "Beside", "Cost", "Ratio")
    for name, line, code, folder, repeats in (
        ("`--help`", "--help", "import typer, rich.markdown", two, 9),
        ("`fit`, 2 people", FIT, "import pandas, scipy, numba", two, 9),
        (f"`trace`, {TRACED:,} people", "trace trials.csv --fits fits.csv -o trace.csv", COPY, large_study(), 1),
    ):
        pair = ([*SOCIOMETER, *line.split()], [*PYTHON, "-c", code])
        runs = [[command_cost(words, folder) for words in pair] for _ in range(repeats)]
        ours, theirs = (sorted(costs)[repeats // 2] for costs in zip(*runs, strict=True))
        row(name, ours, f"`{code}`", theirs, f"{ours.seconds / theirs.seconds:.2f}")
    uncompiled = os.environ | {"NUMBA_CACHE_DIR": str(inputs.new_folder())}
    row(
        "`fit`, 2 people, the first after installing",
        command_cost([*SOCIOMETER, *FIT.split()], two, uncompiled),
        "",
        "",
        "",
    )


def largest_study():
    folder = inputs.new_folder()
    inputs.trials("approval", FITTED).to_csv(folder / "trials.csv", index=False)
    table("Command", "Cost")
    row(f"`fit`, {FITTED:,} people", command_cost([*SOCIOMETER, *FIT.split()], folder))
