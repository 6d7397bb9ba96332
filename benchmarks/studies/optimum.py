"""How often `fit` misses the optimum of freshly drawn, awkward people.

The yardstick is the best of a much longer search: 48 screened starts of SciPy's L-BFGS-B, and our own search under
five other seeds. Usage: python benchmarks/studies/optimum.py [SEED]
"""

import sys
from dataclasses import replace

import numpy as np
from scipy import optimize

from sociometer.models import get_model
from sociometer.models.fitting.optimum import maximise
from sociometer.models.fitting.problem import Problem
from sociometer.models.simulation import simulate_person

EACH = 10
KINDS = {
    "usual, belief": ("belief", {}),
    "usual, associative": ("associative", {}),
    "ceiling": ("associative", {"w0": (0.88, 1.08)}),
    "floor": ("associative", {"w0": (-0.05, 0.12)}),
    "brittle": ("belief", {"m": (2, 4), "B": (2, 5), "w": (15, 60), "zeta": (0.1, 0.6)}),
    "drifting": ("belief", {"zeta": (0.98, 0.998), "w": (1, 5), "lam": (0.004, 0.02)}),
    "flat": ("associative", {}),
    "short": ("belief", {}),
}


def draw(kind, rng):
    key, ranges = KINDS[kind]
    model = get_model(key).sample(rng, **{name: rng.uniform(*ends) for name, ends in ranges.items()})
    person = simulate_person(model, rng, trials=int(rng.integers(16, 50)) if kind == "short" else None)
    if kind == "flat":
        trials = person.trials.copy()
        trials["rating"] = trials["rating"] * 0 + rng.choice([0.33, 0.5, 0.7, 1])
        person = replace(person, trials=trials)
    return person


def by_scipy(problem, rng):
    def cost(unit):
        value, gradient, _ = problem.slope(unit)
        return -value, -gradient

    points = rng.random((512, problem.k))
    starts = points[np.argsort(-problem.log_likelihood(points))[:48]]
    return -min(optimize.minimize(cost, start, jac=True, bounds=[(0, 1)] * problem.k).fun for start in starts)


def main(seed):
    rng = np.random.default_rng(seed)
    print("| People | Fits | Within 0.05 | Worst shortfall |\n|---|---|---|---|")
    for kind in KINDS:
        gaps = []
        for person in [draw(kind, rng) for _ in range(EACH)]:
            for problem in (Problem(key, person) for key in ("belief", "associative")):
                ours, *others = (maximise(problem, other).log_likelihood for other in range(6))
                gaps.append(max(by_scipy(problem, rng), ours, *others) - ours)
        print(f"| {kind} | {len(gaps)} | {np.sum(np.array(gaps) <= 0.05)} | {max(gaps):.3f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2027)
