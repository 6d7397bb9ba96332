"""The findings and plots of a trait analysis, as one file."""

import os

from sociometer.explorer.plots import pieces
from sociometer.explorer.plots.trait_analysis import pictures, said
from sociometer.explorer.report.markup import document
from sociometer.models.data import write_bytes
from sociometer.models.data.writing import Tables


def save_plots(tables: Tables, path: str | os.PathLike[str]) -> None:
    """Write the findings and plots of `analyse` as one HTML file that needs no connection."""

    shown, data = list(pictures(tables)), " ".join(said(tables, "Data"))
    plots = {f"plot-{number}": pieces.render(picture.plot) for number, picture in enumerate(shown)}
    words = {"title": "Trait analysis", "provenance": {"warning": data}, "fitted": ""}
    html = document("trait_analysis.html", plots, pictures=shown, findings=tables["findings"].itertuples(), **words)
    write_bytes(path, html.encode())
