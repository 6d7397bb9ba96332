"""Simulate people whose parameters are known, and fit them as if they were real."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from sociometer.models.data import limits, read_fits
from sociometer.models.errors import InputError
from sociometer.models.fitting.cohort import choose_models, fit_person, fits_table
from sociometer.models.fitting.truths import true_models
from sociometer.models.fitting.workers import Progress, map_jobs
from sociometer.models.pairing import in_recorded_order, recorded_network, recorded_scale
from sociometer.models.participants import people
from sociometer.models.person import check_rating_rule
from sociometer.models.registry import as_list, get_model
from sociometer.models.seeds import generator
from sociometer.models.simulation import simulate_like, simulate_person, task_settings

MOST_PEOPLE = 10_000
#: Without noise a simulated trait rating is far more regular than a real one, which would flatter a planned study.
USUAL_NOISE = 1.0


def recover(
    model: Any,
    fits: Any = None,
    *,
    participants: int | None = None,
    trials: int | None = None,
    source: str | None = None,
    like: Any = None,
    scenario: Any = None,
    network: Any = None,
    noise: float | None = None,
    ratings: str = "step",
    seed: int = 0,
    jobs: int | None = None,
    executor: Any = None,
    progress: Progress = None,
    cancel: threading.Event | None = None,
    **read: Any,
) -> pd.DataFrame:
    """Simulate `participants` with each model, and fit every model to them all.

    The result is a fits table with `generated_by`, and each true value beside the fitted one, such as `zeta_true`.
    `parameter_recovery`, `cross_correlations` and `model_recovery` summarise it. The true values come from `source`:
    the plausible "ranges", the "fits" themselves, or their "quartiles". `noise` is the SD of a trait rating about
    its expectation, before rounding: 1 unless given, where Elder et al. used 0.

    People do the published task or the `scenario`, unless `like` gives real trials. Each then gets a real person's
    feedback, and answers where that person did. `read` is as for `people`.
    """
    models = list(dict.fromkeys(map(get_model, as_list(model))))
    table = None if fits is None else read_fits(fits)
    _check_size(participants, trials)
    check_rating_rule(ratings)
    task = _task(models, table, scenario, trials, network, noise)
    if like is not None and (scenario is not None or trials is not None):
        raise InputError("Trials to imitate already set the feedback and its length. Give no scenario or number.")
    if like is None and read:
        raise InputError(f"The option {next(iter(read))} is for reading trials to imitate, and none were given.")
    real = [None] if like is None else _designs(models, like, table, network, read)
    study = _Study(models, task, ratings, seed)
    source = source or ("ranges" if table is None else "fits")
    truths = [true_models(kind, source, table, participants, generator(seed, _stream(kind))) for kind in models]
    # Person by person, so that a study which is stopped early has about as many from each model.
    items = [
        (n + 1, own[n], real[n % len(real)]) for n in range(max(map(len, truths))) for own in truths if n < len(own)
    ]
    finished = map_jobs(study, items, jobs=jobs, executor=executor, progress=progress, cancel=cancel)
    recovered = fits_table([row for rows in finished if rows for row in rows], models)
    pairs = [column for kind in models for name in kind.parameters() for column in (f"{name}_true", name)]
    return recovered.reindex(columns=list(dict.fromkeys(["participant", "generated_by", "model", *pairs, *recovered])))


@dataclass(frozen=True)
class _Study:
    """Simulates one person, and fits each model to them."""

    models: Sequence[Any]
    task: dict[str, Any]
    ratings: str
    seed: int

    def __call__(self, item: tuple[int, Any, Any]) -> list[dict[str, Any]]:
        number, truth, real = item
        rng = generator(self.seed, _stream(truth), number)
        if real is None:
            person = simulate_person(truth, rng, **self.task)
        else:
            person = simulate_like(truth, real, rng, self.task.get("noise", 0.0))
        rows = fit_person(replace(person, name=f"{truth.key}-{number:03}"), self.models, self.ratings, self.seed)
        known = {f"{name}_true": value for name, value in truth.values().items()}
        return [row | {"generated_by": truth.key} | known for row in rows]


def _designs(models: Sequence[Any], like: Any, fits: Any, network: Any, read: dict[str, Any]) -> list[Any]:
    """The real people whose trials are imitated, read as their fits record."""
    if fits is not None:
        read = read | {"scale": recorded_scale(fits, read.get("scale"))}
        network = recorded_network(fits, network) if models[0].family == "traits" else None
    cohort = people(like, network=network, **read)
    if fits is not None and not read.get("groups"):
        cohort = in_recorded_order(cohort, fits)
    choose_models(models, cohort)
    return cohort


def _stream(model: Any) -> int:
    """A model's own random numbers, so that its people are the same whatever it is compared with."""
    return int.from_bytes(model.key.encode())


def _check_size(participants: int | None, trials: int | None) -> None:
    if participants is not None and not 1 <= participants <= MOST_PEOPLE:
        raise InputError(f"Recovery simulates from 1 to {MOST_PEOPLE:,} people for each model, not {participants:,}.")
    if trials is not None and not 3 <= trials <= limits.TRIALS:
        raise InputError(f"A simulated person does from 3 to {limits.TRIALS:,} trials, not {trials:,}.")


def _task(
    models: Sequence[Any], fits: Any, scenario: Any, trials: int | None, network: Any, noise: float | None
) -> dict[str, Any]:
    """The settings of the task that these models do."""
    families = {model.family for model in models}
    if len(families) != 1:
        raise InputError("Name one or more models of the same task: either approval models or trait models.")
    family = families.pop()
    if family == "traits" and network is None and fits is not None and "network" in fits:
        network = recorded_network(fits)
    usual = USUAL_NOISE if family == "traits" else 0.0
    return task_settings(family, scenario, trials, network, usual if noise is None else noise)
