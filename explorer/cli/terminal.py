"""Tables go to standard output or a file. Everything else goes to standard error."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    import pandas as pd

INTERRUPTED = 130
ROWS_SHOWN = 60
PROSE_LETTERS = 40


def say(message: str) -> None:
    typer.echo(message, err=True)


def check_output(output: Path | None, *inputs: Any) -> None:
    """Refuse a bad place to write before the work, and not after it."""
    if output is not None:
        from sociometer.models.data import writing

        writing.check_output(output, inputs)


def deliver(table: "pd.DataFrame", output: Path | None, shown: "pd.DataFrame | None" = None) -> None:
    """Write a table to a file, or as CSV to a pipe. A terminal gets it formatted, or `shown` in its place."""
    from sociometer.models.data import table_text, write_table

    if output is not None:
        say(f"Wrote {len(table):,} {'row' if len(table) == 1 else 'rows'} to {write_table(table, output)}")
    elif sys.stdout.isatty():
        show(table if shown is None else shown, err=False)
    else:
        typer.echo(table_text(table).encode("utf-8"), nl=False)  # bytes, whatever the console's code page


def show(table: "pd.DataFrame", *, err: bool = True, rows: int = ROWS_SHOWN) -> None:
    """Format a table for reading. One that is too wide continues below, under its first two columns."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console = Console(stderr=err)
    head = table.head(rows).dropna(axis="columns", how="all")
    cells = {str(name): [_cell(value) for value in column] for name, column in head.items()}
    widths = {name: min(max(map(len, [name, *texts])), PROSE_LETTERS) + 3 for name, texts in cells.items()}
    numeric = set(head.select_dtypes("number"))
    for names in _blocks(widths, console.width):
        columns = [
            Column(Text(name), justify="right" if name in numeric else "left", overflow="fold") for name in names
        ]
        block = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
        for row in zip(*(cells[name] for name in names), strict=True):
            block.add_row(*map(Text, row))
        console.print(block, "")
    if len(table) > rows:
        say(f"These are the first {rows} of {len(table):,} rows. Add -o FILE to keep them all.")


def _cell(value: Any) -> str:
    import pandas as pd

    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "".join(letter if letter.isprintable() else " " for letter in str(value))  # no escape codes from a file


def _blocks(widths: dict[str, int], room: int) -> list[list[str]]:
    names = list(widths)
    keys = [name for name in names[:2] if name == names[0] or widths[name] < PROSE_LETTERS]
    blocks = [list(keys)]
    for name in names[len(keys) :]:
        if len(blocks[-1]) > len(keys) and sum(widths[n] for n in [*blocks[-1], name]) > room:
            blocks.append(list(keys))
        blocks[-1].append(name)
    return blocks


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A `progress(done, total)` that draws on a terminal, and is silent in a log."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class LongWork:
    """Progress, workers and Ctrl-C for a long call. The first Ctrl-C asks it to stop, and a second insists."""

    def __init__(self, label: str, jobs: int | None, scheduler: str | None) -> None:
        self.label, self.jobs, self.scheduler = label, jobs, scheduler
        self.cancel = threading.Event()

    def run(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        with ExitStack() as stack:
            if self.scheduler is not None:
                from sociometer.models.fitting.workers import dask_executor

                options["executor"] = stack.enter_context(dask_executor(self.scheduler))
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, self._interrupt))
            progress = stack.enter_context(progress_bar(self.label))
            return function(*arguments, **options, jobs=self.jobs, progress=progress, cancel=self.cancel)

    def deliver(self, table: "pd.DataFrame", output: Path | None, shown: "pd.DataFrame | None" = None) -> None:
        """Give out the result, or after Ctrl-C as much as was finished, and then exit as interrupted."""
        if not self.cancel.is_set():
            deliver(table, output, shown)
            return
        if len(table):
            deliver(table, output, shown)
        say("Stopped early: only the people who were finished are kept." if len(table) else "Stopped with no result.")
        raise typer.Exit(INTERRUPTED)

    def _interrupt(self, *_: Any) -> None:
        if self.cancel.is_set():
            raise KeyboardInterrupt
        self.cancel.set()
