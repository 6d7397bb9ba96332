"""Each feature as a function and as a command, on a small input, a usual one and one ten times larger.

Both start from files. A function is timed in a process of its own, which has first run it on the small input.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any, NamedTuple

import inputs
from measuring import SOCIOMETER, command_cost, cost, row, table

from sociometer import models as api

T, F, STAND_IN = "trials.csv", "fits.csv", {"network": "stand-in"}


class Feature(NamedTuple):
    """`call(size)` and `command` run in the folder that `folder(size)` makes."""

    call: Any
    command: str
    sizes: tuple = inputs.PEOPLE["approval"]
    folder: Any = partial(inputs.study, "approval")


def report(*arguments, **options):
    from sociometer.explorer.report import report

    return report(*arguments, **options)


def long_record(trials):
    folder = inputs.new_folder()
    api.simulate("belief", trials=trials, seed=inputs.seed()).round(2).to_csv(folder / T, index=False)
    return folder


traits = partial(Feature, sizes=inputs.PEOPLE["traits"], folder=partial(inputs.study, "traits"))
one_person = partial(Feature, sizes=(48, 96, 960), folder=long_record)
FEW = (5, 10, 100)  # for work that takes many fits a person

FEATURES = {
    "Simulate, people": Feature(
        lambda n: api.simulate("belief", participants=n, vary=True),
        "simulate --model belief --vary --participants {} -o out.csv",
    ),
    "Fit, people": Feature(lambda n: api.fit(T), f"fit {T} -o out.csv"),
    "Trace two models, people": Feature(lambda n: api.trace(T, F), f"trace {T} --fits {F} -o out.csv"),
    "Compare, people": Feature(lambda n: api.compare(F), f"compare {F} -o out.csv"),
    "Associate with scores, people": Feature(
        lambda n: api.associate(F, "people.csv", model="belief"),
        f"associate {F} --people people.csv --model belief -o out.csv",
    ),
    "Held-out scores, people": Feature(lambda n: api.held_out(T), f"held-out {T} -o out.csv", FEW),
    "Pool, people": Feature(lambda n: api.fit(T, pool=True), f"fit {T} --pool -o out.csv", FEW),
    "Recover, people": Feature(
        lambda n: api.recover("belief", participants=n), "recover --model belief --participants {} -o out.csv", FEW
    ),
    "Study report, people": Feature(lambda n: report(T), f"report {T} -o out.html", FEW),
    "Intervals for one person, trials": one_person(
        lambda n: api.fit(T, intervals=True), f"fit {T} --intervals -o out.csv"
    ),
    "Report on one person, trials": one_person(
        lambda n: report(T, "sim001"), f"report {T} --participant sim001 -o out.html"
    ),
    "Fit a trait model, people": traits(lambda n: api.fit(T, **STAND_IN), f"fit {T} --network stand-in -o out.csv"),
    "Analyse, people": traits(lambda n: api.analyse(T, F, "out"), f"analyse {T} --fits {F} -o out"),
    "fMRI regressors, people": traits(lambda n: api.regressors(T, F, "fmri"), f"regressors {T} --fits {F} -o designs"),
    "Describe a network, traits": Feature(
        lambda n: api.network("network", "out"), "network network -o out", (30, 148, 1480), inputs.network_files
    ),
}


def function_costs(name, folders):
    feature, costs = FEATURES[name], []
    for size, folder in [next(iter(folders.items())), *folders.items()]:
        os.chdir(folder)
        costs.append(cost(partial(feature.call, size)))
    return costs[1:]


def main():
    table("Feature", "Sizes", "Through", "Small", "Usual", "Ten times", "Growth in time")
    for name, feature in FEATURES.items():
        folders = {size: feature.folder(size) for size in feature.sizes}
        with ProcessPoolExecutor(1, get_context("spawn")) as worker:
            ways = {"function": worker.submit(function_costs, name, folders).result()}
        ways["command"] = [
            command_cost([*SOCIOMETER, *feature.command.format(n).split()], at) for n, at in folders.items()
        ]
        for way, costs in ways.items():
            growth = f"{costs[2].seconds / costs[1].seconds:.1f}"
            row(name, " / ".join(f"{size:,}" for size in feature.sizes), way, *costs, growth)
