"""The command line. Each command imports what it needs when it runs, so that --help answers at once."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sociometer.explorer.cli import datasets, exploring, fitting, results, simulating
from sociometer.explorer.cli.terminal import say
from sociometer.models.errors import InputError

# A traceback that showed local variables would show participants' data.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")

_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Explore": {"open": exploring.open_explorer, "serve": exploring.serve},
    "Models": {"models": simulating.models, "simulate": simulating.simulate, "trace": simulating.trace},
    "Fitting": {
        "fit": fitting.fit,
        "compare": fitting.compare,
        "associate": fitting.associate,
        "held-out": fitting.held_out,
        "recover": fitting.recover,
    },
    "Results": {"report": results.report, "analyse": results.analyse, "regressors": results.regressors},
    "Data": {"network": datasets.network},
}
for heading, commands in COMMANDS.items():
    for name, command in commands.items():
        settings = _PASS_ON if command is exploring.serve else None
        app.command(name, rich_help_panel=heading, context_settings=settings)(command)
app.add_typer(datasets.app, name="data", rich_help_panel="Data")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("sociometer"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """See how social feedback shapes self-esteem and the self-concept.

    With no command it opens the explorer: `sociometer [FILE] [--port N] [--no-browser]`.
    """


def with_default_command(arguments: list[str]) -> list[str]:
    """Options and files with no command before them are for `open`. Any other word is a command, perhaps mistyped."""
    first = arguments[0] if arguments else "-"
    if first in {"--help", "--version", "data"}.union(*COMMANDS.values()):
        return arguments
    opens = first.startswith("-") or Path(first).suffix or Path(first).name != first or Path(first).exists()
    return ["open", *arguments] if opens else arguments


def run() -> None:
    """Carry out the command in `sys.argv`, and end with `SystemExit`."""
    sys.argv[1:] = with_default_command(sys.argv[1:])  # left in argv, where Typer expands wildcards on Windows
    try:
        app(prog_name="sociometer")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(1)


def main() -> None:
    gc.set_threshold(1_000_000)  # otherwise the collector walks the libraries again and again as they load
    try:
        run()
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        # Every file is closed by now. A normal exit would unload each library, and wait for work that Ctrl-C gave up.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(stop.code)
