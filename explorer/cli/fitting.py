"""Commands that fit the models, and judge the fits."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from sociometer import models as api
from sociometer.explorer.cli.options import (
    FittedModel,
    Jobs,
    Models,
    Output,
    People,
    Ratings,
    Scenario,
    Scheduler,
    Seed,
    Trials,
    reads_trials,
)
from sociometer.explorer.cli.simulating import name_network
from sociometer.explorer.cli.terminal import LongWork, check_output, deliver, say, show
from sociometer.models.errors import InputError

_FOR_REPEATING = ["ratings", "scale", "groups", "network", "data", "seed", "version"]


@reads_trials
def fit(
    trials: Trials,
    model: Models = None,
    ratings: Ratings = "step",
    pool: Annotated[bool, Option("--pool", help="Fit the cohort hierarchically.")] = False,
    intervals: Annotated[bool, Option("--intervals", help="Add 90 % posterior intervals.")] = False,
    draws: Annotated[Path | None, Option(help="Also write the posterior draws here. Implies --intervals.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Output = None,
    **read: Any,
) -> None:
    """Fit models to each person's trials."""
    for path in (output, draws):
        check_output(path, trials, read.get("network"))
    if draws is not None and output is not None and draws.resolve() == output.resolve():
        raise InputError("--draws and -o name the same file. Give each its own.")
    work = LongWork("Fitting", jobs, scheduler)
    options = {"ratings": ratings, "pool": pool, "seed": seed, **read}
    if draws is None:
        fits = work.run(api.fit, trials, model, intervals=intervals, **options)
    else:
        fits, sampled = work.run(api.fit_with_draws, trials, model, **options)
        if len(sampled):
            deliver(sampled, draws)
    work.deliver(fits, output, shown=fits.drop(columns=_FOR_REPEATING, errors="ignore"))
    if pool:
        show(api.group_summary(fits))
    if noted := int(fits["notes"].fillna("").ne("").sum()):
        say(f"{noted:,} of {len(fits):,} fits have a caution in the notes column.")


def compare(
    fits: Annotated[list[Path], Argument(metavar="FITS", help="Tables of fits to the same data.")],
    by: Annotated[Literal["bic", "aic", "held_out"], Option(help="held_out takes that command's table.")] = "bic",
    output: Output = None,
) -> None:
    """Compare fitted models over the whole group."""
    check_output(output, fits)
    deliver(api.compare(fits, by=by), output)


def associate(
    fits: Annotated[Path, Argument(metavar="FITS", help="A table of fits.")],
    people: People,
    model: FittedModel = None,
    measure: Annotated[list[str] | None, Option(help="A column to test. Repeat it. Default: all.")] = None,
    output: Output = None,
) -> None:
    """Relate one model's parameters to groups and scores."""
    check_output(output, fits, people)
    deliver(api.associate(fits, people, model=model, columns=measure), output)


@reads_trials
def held_out(
    trials: Trials,
    model: Models = None,
    train: Annotated[float, Option(help="The share of each person's trials to fit.")] = 0.75,
    ratings: Ratings = "step",
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Output = None,
    **read: Any,
) -> None:
    """Fit the first part of each person's trials, and score the rest."""
    check_output(output, trials, read.get("network"))
    work = LongWork("Fitting", jobs, scheduler)
    scores = work.run(api.held_out, trials, model, train=train, ratings=ratings, seed=seed, **read)
    work.deliver(scores, output, shown=scores.drop(columns=_FOR_REPEATING, errors="ignore"))


@reads_trials
def recover(
    model: Annotated[list[str], Option(help="Repeat it to see whether models can be told apart.")],
    fits: Annotated[Path | None, Option(help="Take the true parameters from these fits.")] = None,
    source: Annotated[
        Literal["ranges", "fits", "quartiles"] | None, Option(help="Where true values come from.")
    ] = None,
    participants: Annotated[int | None, Option(min=1, help="Default: 100, or the people in the fits.")] = None,
    trials: Annotated[int | None, Option(min=1, help="Trials for each. Default: the task's own length.")] = None,
    like: Annotated[list[Path] | None, Option(metavar="TRIALS", help="Imitate the design of these trials.")] = None,
    scenario: Scenario = None,
    noise: Annotated[float | None, Option(help="Trait models: the SD of a rating about its expectation.")] = None,
    ratings: Ratings = "step",
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Output = None,
    **read: Any,
) -> None:
    """Simulate and refit, to see how well parameters and models are recovered."""
    check_output(output, fits, like, read.get("network"))
    work = LongWork("Recovering", jobs, scheduler)
    design = {"participants": participants, "trials": trials, "scenario": scenario, "like": like, "noise": noise}
    table = work.run(api.recover, model, fits, source=source, ratings=ratings, seed=seed, **design, **read)
    if output is None and sys.stdout.isatty() and not work.cancel.is_set():
        say("Add -o FILE to keep every true and fitted value.\n")
    else:
        work.deliver(table, output)
    show(api.parameter_recovery(table), rows=len(api.models()))
    if len(set(model)) > 1:
        show(api.model_recovery(table))
    name_network(model[0], read.get("network") or (table["network"].iloc[0] if "network" in table else None))
