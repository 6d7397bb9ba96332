"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from sociometer.models.errors import InputError

Trials = Annotated[list[Path], Argument(metavar="TRIALS", help="Files of trials, or a folder of them.")]
Fits = Annotated[Path, Option(help="A table of fits.")]
People = Annotated[Path | None, Option(help="A table of groups or scores, a row for each person.")]
Output = Annotated[Path | None, Option("--output", "-o", help="A .csv, .tsv or .xlsx file, in place of printing.")]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write in.")]
OptionalFolder = Annotated[Path | None, Option("--output", "-o", metavar="DIR", help="A folder to write in.")]
Models = Annotated[list[str] | None, Option("--model", help="Repeat it, or say all. Default: the paper's winner.")]
FittedModel = Annotated[str | None, Option(help="Which model to use, where the fits hold several.")]
Ratings = Annotated[Literal["step", "density"], Option(help="How an approval rating is scored.")]
Network = Annotated[str | None, Option(help="The trait network: published, stand-in, or a path.")]
Scenario = Annotated[str | None, Option(help="A scenario's name, or phases such as 48:0.9,0.7,0.3,0.1;48:0.2.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int | None, Option(min=1, help="Threads to use. Default: every core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def pairs(texts: list[str] | None, flag: str, example: str) -> dict[str, str]:
    """The NAME=VALUE pairs of a repeated option."""
    found: dict[str, str] = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not (equals and name.strip()):
            raise InputError(f"Write {flag} as in '{flag} {example}', not '{flag} {text}'.")
        if found.setdefault(name.strip(), value) != value:
            raise InputError(f"{flag} gives {name.strip()} two different values. Keep one.")
    return found


def _about_reading(text: str, metavar: str | None = None) -> Any:
    return Option(help=text, metavar=metavar, rich_help_panel="Reading the trials")


def _reading(
    scale: Annotated[tuple[float, float] | None, _about_reading("The rating scale's ends.", "LOW HIGH")] = None,
    groups: Annotated[str | None, _about_reading("Most to least approving, such as 1,2,3,4.")] = None,
    network: Network = None,
    column: Annotated[list[str] | None, _about_reading("Your name for a column of ours.", "OURS=YOURS")] = None,
    approval: Annotated[list[str] | None, _about_reading("The code that means approval.", "CODE")] = None,
    disapproval: Annotated[list[str] | None, _about_reading("The code that means disapproval.", "CODE")] = None,
    sheet: Annotated[str | None, _about_reading("A workbook's sheet or an R file's object; * for all.")] = None,
    same_name: Annotated[Literal["separate", "join"] | None, _about_reading("If files share a participant.")] = None,
    visits: Annotated[Literal["separate", "join"] | None, _about_reading("If someone has several in a file.")] = None,
    encoding: Annotated[str | None, _about_reading("Of text that is not UTF-8, UTF-16 or Windows-1252.")] = None,
) -> dict[str, Any]:
    options = {
        "scale": scale,
        "groups": groups and [group.strip() for group in groups.split(",")],
        "network": network,
        "columns": pairs(column, "--column", "rating=slider.response"),
        "approval": approval,
        "disapproval": disapproval,
        "sheet": sheet,
        "same_name": same_name,
        "visits": visits,
        "encoding": encoding,
    }
    return {name: value for name, value in options.items() if value}


def reads_trials(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading trials. Those that were used arrive in its `**read`."""
    shared = inspect.signature(_reading).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]

    @wraps(command)
    def run(**arguments: Any) -> None:
        read = _reading(**{name: arguments.pop(name) for name in shared})
        command(**arguments, **read)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = _reading.__annotations__ | command.__annotations__
    return run
