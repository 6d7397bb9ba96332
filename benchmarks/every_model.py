"""Every model on one person, with few trials, the usual number and ten times as many.

A trait model's task has a trial for each trait, so there the network grows too.
"""

from functools import partial

import inputs
from measuring import least_cpu, row, table

from sociometer.models import all_models, fit, simulate, trace

TRIALS = {"approval": (48, 192, 1920), "traits": (30, 148, 1480)}


def milliseconds(model, length, networks):
    setting = {"network": networks[length]} if model.family == "traits" else {}
    draw = partial(simulate, model, trials=length, vary=True, seed=inputs.seed(), noise=float(bool(setting)), **setting)
    trials = draw()
    refit = partial(fit, trials, model, jobs=1, **setting)
    return [1000 * least_cpu(work, 1) for work in (draw, refit, partial(trace, trials, refit(), **setting))]


def main():
    networks = {traits: inputs.network(traits) for traits in TRIALS["traits"]}
    table("Model", "Trials", "Simulate, CPU ms", "Fit, CPU ms", "Trace, CPU ms")
    for model in all_models():
        lengths = TRIALS[model.family]
        milliseconds(model, lengths[0], networks)  # loads the compiled code
        jobs = zip(*(milliseconds(model, length, networks) for length in lengths), strict=True)
        row(f"`{model.key}`", *(" / ".join(f"{each:,.0f}" for each in figures) for figures in (lengths, *jobs)))
