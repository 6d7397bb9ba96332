"""Reading and writing trials, beside pandas doing the same with no checks: python benchmarks/reading.py"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from sociometer.models.data import read_trials, write_table

TRIALS = 192


def cohort(people, rng):
    rows = people * TRIALS
    return pd.DataFrame(
        {
            "participant": np.repeat([f"p{number:04}" for number in range(people)], TRIALS),
            "trial": np.tile(np.arange(1, TRIALS + 1), people),
            "group": rng.integers(1, 5, rows),
            "prediction": rng.choice([0, 1, np.nan], rows, p=[0.49, 0.49, 0.02]),
            "feedback": rng.choice([0, 1, np.nan], rows, p=[0.4375, 0.4375, 0.125]),
            "rating": np.where(rng.random(rows) < 0.4, rng.random(rows), np.nan),
        }
    )


def seconds(work):
    """The least processor time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def read_folder(folder):
    return pd.concat([pd.read_csv(path) for path in folder.iterdir()])


def cases(folder):
    rng = np.random.default_rng()
    path = folder / "trials.csv"
    ours, theirs = partial(read_trials, path), partial(pd.read_csv, path)
    for people in (18, 180, 1800):
        unrounded = cohort(people, rng)
        table = unrounded.round(2)
        table.to_csv(path, index=False)
        yield "Read CSV", people, ours, theirs
    yield "Write CSV", people, partial(write_table, table, path), partial(table.to_csv, path, index=False)
    table.sample(frac=1, random_state=rng).to_csv(path, index=False, sep=";", decimal=",")
    yield "Read shuffled rows, decimal commas", people, ours, partial(theirs, sep=";", decimal=",")
    unrounded.to_csv(path, index=False)
    yield "Read unrounded ratings", people, ours, theirs

    table = table[: 180 * TRIALS]
    book = write_table(table, folder / "trials.xlsx")
    yield "Read Excel", 180, partial(read_trials, book), partial(pd.read_excel, book, engine="calamine")
    (each := folder / "people").mkdir()
    for name, rows in table.groupby("participant"):
        rows.to_csv(each / f"{name}.csv", index=False)
    yield "Read a file per person", 180, partial(read_trials, each), partial(read_folder, each)


def main():
    print(f"| Job | People, {TRIALS} trials each | Ours, ms | pandas, ms | Ratio |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for job, people, ours, theirs in cases(Path(folder)):
            ours, theirs = seconds(ours), seconds(theirs)
            print(f"| {job} | {people:,} | {ours * 1e3:,.0f} | {theirs * 1e3:,.0f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
