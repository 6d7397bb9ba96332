"""CPU time per person beside the JAX baseline, on the same people in one run, and the time for whole studies."""

import time

import inputs
import numpy as np
import pandas as pd
from baselines import belief_fit
from measuring import HERE, row, table

from sociometer.models import fit, simulate

GROUPS = "1,2,3,4"


def each_person(trials, function):
    """Each person's log-likelihood and CPU seconds. A first, untimed call leaves compiling out."""
    tables = [rows for _, rows in trials.groupby("participant", sort=False)]
    function(tables[0])
    found = []
    for rows in tables:
        began = time.process_time()
        found.append((function(rows), time.process_time() - began))
    return np.array(found).T


def beside_jax(cohorts):
    engine = belief_fit.jax_engine()
    table("People", "Fitted by", "Mean CPU ms", "Times faster", "Log-likelihood over JAX's, least to most")
    for name, trials in cohorts.items():
        theirs, slow = each_person(trials, lambda rows: belief_fit.fit(engine, belief_fit.columns(rows), 8))
        row(name, "JAX, density", f"{slow.mean() * 1e3:.0f}", "", "")
        for rule in ("density", "step"):
            ours, fast = each_person(
                trials, lambda rows, rule=rule: fit(rows, ratings=rule, groups=GROUPS, jobs=1)["log_likelihood"][0]
            )
            lead = f"{min(ours - theirs):+.3f} to {max(ours - theirs):+.3f}" if rule == "density" else ""
            row("", f"sociometer, {rule}", f"{fast.mean() * 1e3:.0f}", f"{slow.sum() / fast.sum():.1f}", lead)


def whole_studies():
    table("Study", "Seconds", "CPU seconds")
    for name, trials, network in (
        ("121 people × 10 approval models", inputs.trials("approval", 121), None),
        ("46 people × 6 trait models", inputs.trials("traits", 46), "stand-in"),
    ):
        fit(trials.query("participant == 'sim001'"), "all", network=network)
        began, used = time.perf_counter(), time.process_time()
        fit(trials, "all", network=network)
        row(name, f"{time.perf_counter() - began:.1f}", f"{time.process_time() - used:.1f}")


def main():
    awkward = pd.read_csv(HERE.parent / "tests" / "reference" / "fitting" / "cohort.csv")
    fresh = simulate("belief", participants=24, vary=True, seed=inputs.seed())
    beside_jax({"24 freshly drawn": fresh, "12 reference, half of them awkward": awkward})
    whole_studies()
