"""Time a study of the paper's size, 46 people × 148 trials: the fits, the analysis and the fMRI export.

Commands are timed whole, with start-up and imports. Functions are timed in a process that has run them once.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from sociometer.models import analyse, fit, regressors, simulate
from sociometer.models.traits.analysis_change import change_model

REPEATS = 3


def seconds(work):
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f}"


def timed_trials():
    trials = simulate("mixture", participants=46, vary=True, noise=1, resistance=0.5, network="stand-in")
    onset = (trials["trial"] - 1) % 37 * 12 + np.random.default_rng(0).uniform(0, 2, len(trials))
    return trials.assign(run=(trials["trial"] - 1) // 37 + 1, rating_onset=onset, feedback_onset=onset + 6)


def main(folder):
    def command(line):
        arguments = [sys.executable, "-m", "sociometer.explorer.cli", *line.split()]
        return lambda: subprocess.run(arguments, cwd=folder, check=True, capture_output=True)

    trials = timed_trials()
    trials.to_csv(folder / "trials.csv", index=False)
    fits = fit(trials, "all", network="stand-in")
    analyse(trials, fits)
    reference = pd.read_csv(Path(__file__).parents[1] / "tests/reference/change-model/table.csv")
    jobs = {
        "Fit all six models": (
            lambda: fit(trials, "all", network="stand-in"),
            command("fit trials.csv --model all --network stand-in -o fits.csv"),
        ),
        "`analyse`, tables": (
            lambda: analyse(trials, fits, folder / "analysis"),
            command("analyse trials.csv --fits fits.csv --no-plots -o analysis"),
        ),
        "`analyse`, tables and plots": (None, command("analyse trials.csv --fits fits.csv -o analysis")),
        "Change model alone, on the table fitted with lme4": (lambda: change_model(reference), None),
        "`regressors`, seven designs, BIDS and FSL": (
            lambda: regressors(trials, fits, folder / "designs"),
            command("regressors trials.csv --fits fits.csv -o designs"),
        ),
    }
    print(f"| 46 people × 148 trials, median of {REPEATS} | Function, s | Command, s |\n|---|---|---|")
    for name, ways in jobs.items():
        print(f"| {name} | {' | '.join(seconds(work) if work else '' for work in ways)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
