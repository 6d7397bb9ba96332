"""Commands that serve the pages."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from sociometer.explorer.cli.options import People, reads_trials
from sociometer.explorer.cli.terminal import progress_bar, say


@reads_trials
def open_explorer(
    files: Annotated[list[Path] | None, Argument(metavar="FILE", help="Trials, fits, people or a network.")] = None,
    fits: Annotated[Path | None, Option(help="A table of fits to those trials.")] = None,
    people: People = None,
    port: Annotated[int, Option(min=0, max=65535, show_default=False, help="Default: any free one.")] = 0,
    browser: Annotated[bool, Option(help="Open a browser tab.")] = True,
    **read: Any,
) -> None:
    """Open the explorer on this computer. This is the default command."""
    from sociometer.explorer.desktop import launch

    data = _read(files or [], fits, people, read) if files or fits or people or read else None
    launch(port, browser, lambda address: say(f"Sociometer is at {address} (Ctrl-C stops it)"), data)


def _read(files: list[Path], fits: Path | None, people: Path | None, read: dict[str, Any]) -> dict[str, Any]:
    from sociometer.explorer.workspace import read_data
    from sociometer.models.data.kinds import sort_files

    found = sort_files(files, encoding=read.get("encoding"))
    options = {"network": found.get("network"), "label": ", ".join(file.name for file in files[:3]), **read}
    return read_data(found.get("trials"), fits or found.get("fits"), people or found.get("people"), **options)


def serve(context: Context) -> None:
    """Host the pages for other people. Options go to `panel serve`, such as --port and --basic-auth."""
    from sociometer.explorer.hosting import host
    from sociometer.explorer.warm_up import warm_up

    with progress_bar("Compiling the models") as progress:
        warm_up(progress)
    host(context.args)
