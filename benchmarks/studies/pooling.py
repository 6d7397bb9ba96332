"""Pooled against separate fits on short data, in simulated cohorts whose parameters are known."""

import pandas as pd

from sociometer.models import fit, get_model, group_summary
from sociometer.models.seeds import generator
from sociometer.models.simulation import simulate_person

PEOPLE, TRIALS = 100, 48


def study(key):
    model, rng = get_model(key), generator(2011)
    truths = [model.sample(rng) for _ in range(PEOPLE)]
    task = {"trials": TRIALS, "network": "stand-in", "noise": 1.0}
    trials = pd.concat(simulate_person(truth, rng, name=f"p{n}", **task).table() for n, truth in enumerate(truths))
    true = pd.DataFrame([truth.values() for truth in truths])
    options = {"network": "stand-in"} if model.family == "traits" else {}
    separate, pooled = (fit(trials, key, pool=pool, **options) for pool in (False, True))
    group = group_summary(pooled).set_index("parameter")
    for name in true:
        rho = " → ".join(f"{true[name].corr(fits[name], 'spearman'):.2f}" for fits in (separate, pooled))
        error = " → ".join(f"{(fits[name] - true[name]).abs().median():.2g}" for fits in (separate, pooled))
        actual = f"{true[name].mean():.2g} ({true[name].std():.2g})"
        found = f"{group.loc[name, 'mean']:.2g} ({group.loc[name, 'sd']:.2g})"
        print(f"| `{key}` | `{name}` | {rho} | {error} | {actual} | {found} |", flush=True)


if __name__ == "__main__":
    print("| Model | Parameter | Rank correlation | Median error | True mean (SD) | Group's mean (SD) |")
    print("|---|---|---|---|---|---|")
    for key in ("belief", "associative", "mixture"):
        study(key)
