"""Does the importing and compiling that would otherwise hold up the first visitor."""

import gc
from collections.abc import Callable
from functools import partial
from importlib import import_module

from sociometer import models
from sociometer.explorer.pages import PAGES, page_class


def warm_up(progress: Callable[[int, int], None], thorough: bool = True) -> None:
    """Prepare the shell and every model's rule. A server that others share is `thorough`: pages and fitting too."""
    from sociometer.models.registry import WINNERS

    steps: list[Callable[[], object]] = [partial(import_module, "sociometer.explorer.shell")]
    steps += [partial(_run, model) for model in models.all_models()]
    if thorough:
        steps += [partial(page_class, key) for key in PAGES]
        steps += [partial(_fit, model) for model in WINNERS.values()]
        steps.append(lambda: import_module("sociometer.explorer.pages.example_study").example())
    for done, step in enumerate(steps, 1):
        step()
        progress(done, len(steps))
    gc.collect()
    gc.set_threshold(100_000)  # a server makes garbage for hours, where a command mostly loads libraries
    gc.freeze()  # or every later collection would stop all visitors while it walked through the libraries


def _run(model: type) -> None:
    from sociometer.models.seeds import generator
    from sociometer.models.simulation import simulate_person

    instance = model()
    instance.trace(simulate_person(instance, generator(0), trials=8, network="stand-in"))


def _fit(model: str) -> None:
    network = "stand-in" if models.get_model(model).family == "traits" else None
    models.fit(models.simulate(model, trials=24, network=network), model, network=network, jobs=1)
