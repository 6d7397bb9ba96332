"""Commands for the open data sets and for trait networks."""

from typing import Annotated

from typer import Argument, Option, Typer

from sociometer import models as api
from sociometer.explorer.cli.options import OptionalFolder, Seed
from sociometer.explorer.cli.terminal import deliver, progress_bar, say

app = Typer(help="List and download the open data sets.", no_args_is_help=True)


@app.command("list")
def list_datasets() -> None:
    """List the open data sets, and whom to credit."""
    deliver(api.data.list(), None)


@app.command()
def fetch(name: Annotated[str, Argument(help="As `data list` gives it.")], output: OptionalFolder = None) -> None:
    """Download a data set once, and check it against its checksums."""
    with progress_bar("Downloading"):
        tables = api.data.fetch(name, output)
    about = api.data.list().set_index("name").loc[name]
    say(f"{about['description']}\nPlease credit {about['credit']}.")
    written = " and ".join(f"{stem}.csv" for stem in tables)
    say(f"Wrote {written} in {output}" if output else f"It is in the cache. Add -o DIR to write {written}.")


def network(
    source: Annotated[str | None, Argument(help="published, stand-in, a network's files, or nominations.")] = None,
    threshold: Annotated[float, Option(help="Keep an edge that more than this share of raters named.")] = 0.25,
    walktrap: Annotated[bool, Option("--walktrap", help="Find the communities afresh.")] = False,
    bootstrap: Annotated[int, Option(min=0, help="Resample the raters this many times.")] = 0,
    seed: Seed = 0,
    output: OptionalFolder = None,
) -> None:
    """Describe a trait network, or build one from nominations."""
    tables = api.network(source, output, threshold=threshold, walktrap=walktrap, bootstrap=bootstrap, seed=seed)
    deliver(tables["summary"], None)
    if output is not None:
        say(f"Wrote the files in {output}")
