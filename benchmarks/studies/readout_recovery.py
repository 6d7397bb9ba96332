"""How well the Clinic's read-outs are recovered, how often their intervals hold, and how often they mislead.

python benchmarks/studies/readout_recovery.py [PEOPLE]
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models import Phase, get_model, get_scenario
from sociometer.models.accounts.account import CANDIDATES, account
from sociometer.models.accounts.readouts import READOUTS, measure
from sociometer.models.accounts.visits import compare_visits

DESIGNS = {"Full task": ("published", 192), "Short task": ("published", 80), "21 ratings": ([Phase(21, (0.5,))], 21)}


def visit(model, design, rng):
    scenario, trials = DESIGNS[design]
    dealt = get_scenario(scenario).deal(rng, trials)
    if dealt.units > 1:
        return model.simulate(dealt, rng)
    dealt.trials["rating"] = 0.5  # like Gagne et al.'s task: one group, a rating on every trial, no predictions
    person = model.simulate(dealt, rng)
    person.trials["prediction"] = np.nan
    return person


def recovery(design, truths, found):
    for name, readout in READOUTS.items():
        given = [
            (measure(truth, each.person)[name], each.pinned(name)) for truth, each in zip(truths, found, strict=True)
        ]
        true, low, middle, high = np.reshape([(t, i.low, i.middle, i.high) for t, i in given if i], (-1, 4)).T
        if len(true) > 2:
            yield {
                "Design": design,
                "Read-out": readout.title,
                "Number given": f"{len(true) / len(found):.0%}",
                "Rank correlation": f"{stats.spearmanr(true, middle).statistic:.2f}",
                "Interval holds": f"{np.mean((low <= true) & (true <= high)):.0%}",
            }


def show(rows):
    table = pd.DataFrame(rows)
    for cells in [table.columns, ["---"] * table.shape[1], *table.to_numpy()]:
        print("| " + " | ".join(cells) + " |")
    print(flush=True)


def main(count=100):
    rng = np.random.default_rng(2022)
    truths = [get_model(CANDIDATES[number % 2]).sample(rng) for number in range(count)]
    found = {design: [account(visit(truth, design, rng)) for truth in truths] for design in DESIGNS}
    show([row for design in DESIGNS for row in recovery(design, truths, found[design])])
    for design in DESIGNS:
        print(design, "withheld:", pd.Series([each.doubt for each in found[design]]).value_counts().to_dict())
    for design in DESIGNS:
        right = [
            (truth, each) for truth, each in zip(truths, found[design], strict=True) if type(each.model) is type(truth)
        ]
        show(list(recovery(f"{design}, the {len(right)} given their own model", *zip(*right, strict=True))))

    first = [(truth, each) for truth, each in zip(truths, found["Full task"], strict=True) if not each.doubt]
    again = [compare_visits(each, account(visit(truth, "Full task", rng), each.model.key)) for truth, each in first]
    print(f"Unchanged people said to have changed: {sum(table['beyond'].any() for table in again)} of {len(again)}")

    for design in DESIGNS:
        fooled = 0
        for truth in truths:
            person = visit(truth, design, rng)
            rated = ~np.isnan(person.trials["rating"])
            person.trials["rating"][rated] = rng.normal(0.6, 0.1, rated.sum()).round(2).clip(0, 1)
            fooled += account(person).doubt is None
        print(f"{design}: people rating at random who were given numbers: {fooled} of {count}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
