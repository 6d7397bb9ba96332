"""How often the change model finds that central traits resist feedback, when they do and when they do not.

Each study is simulated, fitted and analysed as a real one would be. Run with the published network fetched:

    python benchmarks/studies/resistance.py [STUDIES]
"""

import sys

import pandas as pd
from scipy.stats import binomtest

from sociometer.models import fit, get_network, simulate
from sociometer.models.traits.analysis_change import INTERACTION, change_model, change_table
from sociometer.models.traits.fitted import FittedCohort

PEOPLE = 46
RESISTANCES = (0, 0.25, 0.5)


def study(seed, network, resistances):
    fits = None
    for resistance in resistances:
        trials = simulate(
            "mixture", participants=PEOPLE, vary=True, noise=1, resistance=resistance, network=network, seed=seed
        )
        # Resistance changes only the re-ratings, which a fit does not see.
        fits = fit(trials, "mixture", network=network, jobs=1) if fits is None else fits
        cohort = FittedCohort.read(trials, fits, None, network, {})
        model = change_model(change_table(cohort.trace(cohort.values), cohort.final_expectations(cohort.values)))
        effect = model.fixed.set_index("term").reindex([INTERACTION]).iloc[0]
        yield resistance, effect["estimate"], effect["p"], bool(model.notes)


def main(studies):
    network = get_network()
    # A rate near 5 % needs more studies than a power does.
    rows = [row for seed in range(studies) for row in study(seed, network, RESISTANCES[: 1 if seed % 5 else None])]
    results = pd.DataFrame(rows, columns=["resistance", "estimate", "p", "simplified"])
    print(f"{network.label}, {PEOPLE} people a study.\n")
    print(
        "| Resistance | Studies | Mean β | p < 0.05 (95 % interval) | Simplified | Failed |\n|---|---|---|---|---|---|"
    )
    for resistance, found in results.groupby("resistance"):
        hits = binomtest(int((found["p"] < 0.05).sum()), len(found))
        low, high = hits.proportion_ci()
        print(
            f"| {resistance:g} | {len(found)} | {found['estimate'].mean():.4f} "
            f"| {hits.statistic:.1%} ({low:.1%} to {high:.1%}) | {found['simplified'].mean():.0%} "
            f"| {found['p'].isna().sum()} |"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
