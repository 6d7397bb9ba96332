"""Commands that write reports, analyses and files for other programs."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from sociometer import models as api
from sociometer.explorer.cli.options import Fits, FittedModel, Folder, People, Seed, Trials, reads_trials
from sociometer.explorer.cli.terminal import check_output, progress_bar, say
from sociometer.models.errors import InputError


@reads_trials
def report(
    trials: Trials,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The file to write.")],
    participant: Annotated[str | None, Option(metavar="ID", help="One person. Default: the whole study.")] = None,
    fits: Annotated[Path | None, Option(help="Report on these fits, instead of fitting again.")] = None,
    people: People = None,
    model: Annotated[list[str] | None, Option(help="Default: belief and associative, or all trait models.")] = None,
    seed: Seed = 0,
    **read: Any,
) -> None:
    """Write one self-contained HTML file about a person or a study."""
    from sociometer.explorer.report import report

    if participant is not None and len(model or ()) > 1:
        raise InputError("A report on one person uses one model. Give --model once.")
    chosen = model[0] if model and participant is not None else model
    check_output(output, trials)
    found = _companions(trials, read) if participant is None else {}
    trials = [path for path in trials if not any(path in paths for paths in found.values())] or trials
    read |= {"fits": fits or (None if model else found.get("fits")), "people": people or found.get("people")}
    with progress_bar("Fitting") as progress:
        report(trials, participant, output, model=chosen, seed=seed, progress=progress, **read)
    say(f"Wrote {output}")


@reads_trials
def analyse(
    trials: Trials,
    fits: Fits,
    output: Folder,
    model: FittedModel = None,
    seed: Seed = 0,
    plots: Annotated[bool, Option(help="Also draw them, in plots.html.")] = True,
    **read: Any,
) -> None:
    """Run Elder et al.'s behavioural analyses on trait data."""
    with progress_bar("Analysing") as progress:
        tables = api.analyse(trials, fits, output, model=model, seed=seed, progress=progress, **read)
    if plots:
        from sociometer.explorer.report.trait_analysis import save_plots

        save_plots(tables, output / "plots.html")
    _conclude(tables, output)


@reads_trials
def regressors(
    trials: Trials,
    fits: Fits,
    output: Folder,
    design: Annotated[list[str] | None, Option(help="Such as pe or components. Default: all seven.")] = None,
    parameters: Annotated[Literal["group", "own"], Option(help="The group's, or each person's.")] = "group",
    model: FittedModel = None,
    task: Annotated[str, Option(metavar="LABEL", help="The task's label in the BIDS file names.")] = "feedback",
    **read: Any,
) -> None:
    """Write first-level fMRI designs, as BIDS events and FSL three-column files."""
    options = {"designs": design, "parameters": parameters, "model": model, "task": task}
    with progress_bar("Writing") as progress:
        tables = api.regressors(trials, fits, output, progress=progress, **options, **read)
    _conclude(tables, output)


def _companions(paths: list[Path], read: dict[str, Any]) -> dict[str, list[Path]]:
    """Fits and people named among the trials, as by `*.csv`. Under the user's own headers they cannot be told apart."""
    from sociometer.models.data.kinds import sort_files

    if len(paths) == 1 or "columns" in read:
        return {}
    found = sort_files([path for path in paths if path.is_file()], encoding=read.get("encoding"))
    return {kind: found[kind] for kind in ("fits", "people") if kind in found}


def _conclude(tables: dict[str, Any], folder: Path) -> None:
    for row in tables["findings"].itertuples():
        say(f"{row.analysis}: {row.finding}")
    say(f"Wrote the files in {folder}")
