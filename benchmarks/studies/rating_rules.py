"""Which model each rating rule prefers, on ratings that the associative model made at several resting levels."""

from sociometer.models import fit, simulate
from sociometer.models.fitting.comparison import score_table

PEOPLE = 50
LEVELS = {"Middle": 0.55, "Near the top": 0.95, "Near the bottom": 0.05}

if __name__ == "__main__":
    print("| Resting level | Ratings at an end | Rule | Belief model wins | Its median lead, BIC | Its largest lead |")
    print("|---|---|---|---|---|---|")
    for label, level in LEVELS.items():
        trials = simulate("associative", {"w0": level}, participants=PEOPLE, vary=True, seed=2022)
        ends = trials["rating"].dropna().isin([0, 1]).mean()
        for rule in ("step", "density"):
            scores = score_table(fit(trials, ["belief", "associative"], ratings=rule))
            lead = scores["associative"] - scores["belief"]
            wins = f"{(lead > 0).sum()} of {PEOPLE}"
            print(f"| {label}, {level} | {ends:.0%} | `{rule}` | {wins} | {lead.median():.0f} | {lead.max():.0f} |")
