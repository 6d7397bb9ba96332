"""Reading and writing trials, beside pandas doing the same with no checks."""

from functools import partial

import inputs
import pandas as pd
from measuring import least_cpu, row, table

from sociometer.models.data import read_trials, write_table

PEOPLE = (6, 60, 600)


def read_folder(folder):
    return pd.concat([pd.read_csv(path) for path in folder.iterdir()])


def jobs(people):
    """Each job's name, our way and pandas's. A job reads what the one before it wrote."""
    folder, trials = inputs.new_folder(), inputs.trials("approval", people)
    text, book, each = folder / "trials.csv", folder / "trials.xlsx", inputs.new_folder()
    ours, theirs = partial(read_trials, text), partial(pd.read_csv, text)
    yield "Write CSV", partial(write_table, trials, text), partial(trials.to_csv, text, index=False)
    yield "Read CSV", ours, theirs
    trials.sample(frac=1, random_state=inputs.rng).to_csv(text, index=False, sep=";", decimal=",")
    yield "Read shuffled rows, decimal commas", ours, partial(theirs, sep=";", decimal=",")
    trials.assign(rating=trials["rating"] * inputs.rng.random(len(trials))).to_csv(text, index=False)
    yield "Read unrounded ratings", ours, theirs
    for name, rows in trials.groupby("participant"):
        rows.to_csv(each / f"{name}.csv", index=False)
    yield "Read a file per person", partial(read_trials, each), partial(read_folder, each)
    yield "Write Excel", partial(write_table, trials, book), partial(trials.to_excel, book, index=False)
    yield "Read Excel", partial(read_trials, book), partial(pd.read_excel, book, engine="calamine")


def main():
    table("CPU ms, ours / pandas", *(f"{people} people" for people in PEOPLE))
    for same_job in zip(*map(jobs, PEOPLE), strict=True):
        name = same_job[0][0]
        repeats = 1 if "Excel" in name else 3
        row(name, *(" / ".join(f"{1000 * least_cpu(way, repeats):,.0f}" for way in ways) for _, *ways in same_job))
