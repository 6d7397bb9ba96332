"""Being a good guest in someone's notebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import panel as pn

from sociometer.explorer.controls.script import script

_cells_with_scripts: set[str | None] = set()


def load_scripts() -> None:
    """Put Bokeh's and Panel's scripts in the output of the first cell that shows a view, so no network is needed.

    Running that cell again replaces its output, so it gets them again. Otherwise a reloaded notebook would have none.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    if not _cells_with_scripts or (cell is not None and cell in _cells_with_scripts):
        _cells_with_scripts.add(cell)
        pn.extension(inline=True)
        if shell is not None:
            shell.display_pub.publish({"application/javascript": script("notebook")})


@contextmanager
def keeping_defaults() -> Iterator[None]:
    """Undo what importing panel-material-ui does to the look and the widgets of every other Panel app."""
    design, mapping, inputs = pn.config.design, dict(pn.Param.mapping), dict(pn.Param.input_widgets)
    try:
        yield
    finally:
        pn.config.design = design
        for table, before in ((pn.Param.mapping, mapping), (pn.Param.input_widgets, inputs)):
            table.clear()
            table.update(before)
