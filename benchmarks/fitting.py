"""CPU time per person beside the JAX baseline, on the same people in one run, and the time for whole studies."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
from baselines import belief_fit

from sociometer.models import fit, simulate

GROUPS = "1,2,3,4"


def each_person(trials, function):
    """Each person's log-likelihood and CPU seconds. A first, untimed call leaves compiling out."""
    tables = [table for _, table in trials.groupby("participant", sort=False)]
    function(tables[0])
    found = []
    for table in tables:
        began = time.process_time()
        found.append((function(table), time.process_time() - began))
    return np.array(found).T


def beside_jax(cohorts):
    engine = belief_fit.jax_engine()
    print("| People | Fitted by | Mean CPU ms | Times faster | Log-likelihood over JAX's, least to most |")
    print("|---|---|---|---|---|")
    for name, trials in cohorts.items():
        theirs, slow = each_person(trials, lambda table: belief_fit.fit(engine, belief_fit.columns(table), 8))
        print(f"| {name} | JAX, density | {slow.mean() * 1e3:.0f} | | |")
        for rule in ("density", "step"):
            ours, fast = each_person(
                trials, lambda table, rule=rule: fit(table, ratings=rule, groups=GROUPS, jobs=1)["log_likelihood"][0]
            )
            lead = f"{min(ours - theirs):+.3f} to {max(ours - theirs):+.3f}" if rule == "density" else ""
            print(f"| | sociometer, {rule} | {fast.mean() * 1e3:.0f} | {slow.sum() / fast.sum():.1f} | {lead} |")


def whole_studies():
    print("\n| Study | Seconds | CPU seconds |\n|---|---|---|")
    for name, model, count, options in (
        ("121 people × 10 approval models", "belief", 121, {}),
        ("46 people × 6 trait models", "mixture", 46, {"network": "stand-in"}),
    ):
        trials = simulate(model, participants=count, vary=True, seed=1, noise=1.0 if options else 0, **options)
        fit(trials.query("participant == 'sim001'"), "all", **options)
        began, used = time.perf_counter(), time.process_time()
        fit(trials, "all", **options)
        print(f"| {name} | {time.perf_counter() - began:.1f} | {time.process_time() - used:.1f} |")


if __name__ == "__main__":
    awkward = pd.read_csv(Path(__file__).parents[1] / "tests" / "reference" / "fitting" / "cohort.csv")
    fresh = simulate("belief", participants=24, vary=True, seed=time.time_ns())
    beside_jax({"24 freshly drawn": fresh, "12 reference, half of them awkward": awkward})
    whole_studies()
