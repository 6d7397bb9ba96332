"""Commands that run the models forward."""

import sys
from typing import Annotated, Any

from typer import Option

from sociometer import models as api
from sociometer.explorer.cli.options import (
    Fits,
    FittedModel,
    Network,
    Output,
    Scenario,
    Seed,
    Trials,
    pairs,
    reads_trials,
)
from sociometer.explorer.cli.terminal import check_output, deliver, say
from sociometer.models.errors import InputError


def models(output: Output = None) -> None:
    """List the models and their parameters."""
    table = api.models()
    if output is not None or not sys.stdout.isatty():
        deliver(table, output)
        return
    from rich.console import Console
    from rich.table import Table

    console = Console()
    for key, rows in table.groupby("model", sort=False):
        model = api.get_model(key)
        console.print(f"[bold]{key}[/]  {model.title} ({model.family} task)", highlight=False)
        lines = Table("", "parameter", "", "default", "range", box=None, header_style="dim")
        for row in rows.itertuples():
            lines.add_row(row.symbol, row.parameter, row.name, f"{row.default:g}", f"{row.low:g} to {row.high:g}")
        console.print(lines, "")


def simulate(
    model: Annotated[str, Option(help="As `sociometer models` lists it.")],
    values: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set a parameter.")] = None,
    vary: Annotated[bool, Option("--vary", help="Draw each person's other parameters at random.")] = False,
    scenario: Scenario = None,
    participants: Annotated[int, Option(min=1, help="How many people.")] = 1,
    trials: Annotated[int | None, Option(min=1, help="Trials for each. Default: the task's own length.")] = None,
    seed: Seed = 0,
    network: Network = None,
    noise: Annotated[float | None, Option(help="Trait models: the SD of a rating about its expectation.")] = None,
    resistance: Annotated[float | None, Option(help="Trait models: how central traits resist change, 0 to 1.")] = None,
    output: Output = None,
) -> None:
    """Simulate people doing the task."""
    check_output(output, network)
    parameters = {name: _number(name, text) for name, text in pairs(values, "--set", "w=20").items()}
    options = {"scenario": scenario, "trials": trials, "network": network, "noise": noise, "resistance": resistance}
    given = {name: value for name, value in options.items() if value is not None}
    deliver(api.simulate(model, parameters or None, participants=participants, seed=seed, vary=vary, **given), output)
    name_network(model, network)


@reads_trials
def trace(
    trials: Trials,
    fits: Fits,
    model: FittedModel = None,
    other_trials: Annotated[bool, Option("--other-trials", help="Allow fits that were made on other trials.")] = False,
    output: Output = None,
    **read: Any,
) -> None:
    """Give each fitted model's beliefs, errors and self-esteem, trial by trial."""
    check_output(output, trials, fits, read.get("network"))
    deliver(api.trace(trials, fits, model=model, other_trials=other_trials, **read), output)


def name_network(model: str, network: str | None) -> None:
    """Say which network simulated people were given, because the default depends on what has been downloaded."""
    if api.get_model(model).family == "traits":
        say(f"Simulated on this network: {api.get_network(network).label}")


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"--set {name} needs a number such as 0.5, not '{text}'.") from None
