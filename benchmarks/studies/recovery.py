"""Parameter and model recovery, with Elder et al.'s two procedures. Usage: recovery.py [NETWORK] (default: published).

Their 46 people's fits are not public. A stand-in cohort takes their place, whose learning rates follow the published
medians and means. Nothing was published about the spread of phi, so it is drawn evenly from 0 to 1.
"""

import sys

import numpy as np
import pandas as pd
from scipy import optimize, stats

from sociometer.models import all_models, model_recovery, parameter_recovery, recover

PUBLISHED = {"quartiles": (0.81, 0.57, 0.72), "fits": (0.82, 0.76, 0.74)}
MEDIAN_AND_MEAN = {"alpha_pos": (0.136, 0.354), "alpha_neg": (0.039, 0.080)}
SHARES = (np.arange(46) + 0.5) / 46


def rates(median, mean):
    """Quantiles of a log-normal that is held to 1, with this median and mean."""

    def spread(sd):
        return np.minimum(median * np.exp(sd * stats.norm.ppf(SHARES)), 1)

    return spread(optimize.brentq(lambda sd: spread(sd).mean() - mean, 0.1, 10))


def stand_in_cohort():
    rng = np.random.default_rng(2023)
    columns = {name: rates(*moments) for name, moments in MEDIAN_AND_MEAN.items()} | {"phi": SHARES}
    shuffled = {name: rng.permutation(values) for name, values in columns.items()}
    return pd.DataFrame({"participant": [f"p{n}" for n in range(46)], "model": "mixture", **shuffled})


def line(*cells):
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*cells):
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def elder(network):
    cohort = stand_in_cohort()
    print(f"The stand-in cohort's SDs: {cohort[list(MEDIAN_AND_MEAN)].std().round(3).to_dict()}")
    header("Procedure", "Result", "α+", "α−", "φ")
    for source, count in (("quartiles", 500), ("fits", None)):
        line(f"`{source}`", "Published", *PUBLISHED[source])
        for noise in (0.0, 1.0):
            table = recover("mixture", cohort, source=source, participants=count, network=network, noise=noise)
            # The paper correlates the raw values, where `parameter_recovery` uses each parameter's own scale.
            line("", f"Ours, noise {noise:g}", *(table[p].corr(table[f"{p}_true"]) for p in cohort.columns[2:]))


def by_length(key):
    tables = {n: parameter_recovery(recover(key, participants=200, trials=n)) for n in (48, 96, 192)}
    header(f"`{key}`, trials", *(f"`{name}`" for name in tables[48]["parameter"]))
    for trials, table in tables.items():
        line(trials, *table["r"])


def confusion(keys, **task):
    table = model_recovery(recover(keys, participants=50, **task))
    header("Simulated with", *(f"`{key}`" for key in table.columns[1:]))
    for key, *shares in table.itertuples(index=False):
        line(f"`{key}`", *shares)


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else "published"
    elder(chosen)
    by_length("belief")
    by_length("associative")
    confusion(["belief", "associative", "sigmoid", "two-rates", "competence"])
    confusion(all_models("traits"), network=chosen)
