"""The scripts that the browser must have before any page is built."""

import panel as pn

# A page that is opened later cannot add to these.
EXTENSIONS: tuple[str, ...] = ()

_in_notebook = False


def load_in_notebook() -> None:
    """Send the scripts inside the cell's output, once for each kernel, so that a notebook needs no network."""
    global _in_notebook
    if not _in_notebook:
        _in_notebook = True
        pn.extension(*EXTENSIONS, inline=True)
