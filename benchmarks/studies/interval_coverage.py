"""How often 90 % posterior intervals hold the truth. Usage: interval_coverage.py [MODEL]...."""

import sys
import time

import numpy as np
import pandas as pd

from sociometer.models import get_model, posterior
from sociometer.models.fitting.workers import map_jobs
from sociometer.models.seeds import generator
from sociometer.models.simulation import simulate_person

PEOPLE = 200


def one_person(item):
    key, number = item
    rng = generator(2022, number)
    truth = get_model(key).sample(rng)
    person = simulate_person(truth, rng, network="stand-in", noise=1.0)
    started = time.thread_time()
    found = posterior(key, person)
    table, true = found.summary(), pd.Series(truth.values())
    return (table["low"] <= true) & (true <= table["high"]), found.converged, time.thread_time() - started


def main(keys):
    print("| Model | Coverage of each parameter, % | All | Converged | CPU s a person |\n|---|---|---|---|---|")
    for key in keys:
        covered, converged, seconds = zip(*map_jobs(one_person, [(key, n) for n in range(PEOPLE)], jobs=1), strict=True)
        shares = 100 * pd.DataFrame(covered).mean()
        each = ", ".join(f"`{name}` {share:g}" for name, share in shares.items())
        print(f"| `{key}` | {each} | {shares.mean():.1f} | {sum(converged)} | {np.mean(seconds):.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["belief", "associative", "mixture"])
