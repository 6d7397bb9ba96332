"""Turns words and figures into HTML."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from bokeh.core.types import ID
from bokeh.embed import json_item

from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.report.case import NO_NORMS, RESEARCH_ONLY
from sociometer.explorer.templates import TEMPLATES, bokeh_script
from sociometer.models import __version__
from sociometer.models.accounts.sentences import VERY_LIKELY

PLOT_WIDTH = 680  # pixels: fits inside the margins of both A4 and Letter

TEMPLATES.globals.update(research_only=RESEARCH_ONLY, no_norms=NO_NORMS, very_likely=VERY_LIKELY)


def part(name: str, *arguments: Any) -> str:
    """One of the pieces in account.html, which the pages and the reports share."""
    return str(getattr(TEMPLATES.get_template("account.html").module, name)(*arguments))


def document(template: str, plots: Mapping[str, Any], **values: Any) -> str:
    """A whole report. Each Bokeh figure is drawn into the element that has its key as id."""
    for plot in plots.values():
        plot.update(sizing_mode="fixed", width=PLOT_WIDTH)
    return TEMPLATES.get_template(template).render(
        items=[json_item(plot, ID(key)) for key, plot in plots.items()],
        heights={key: plot.height for key, plot in plots.items()},
        bokeh=bokeh_script(),
        styles=stylesheet("account", "report"),
        made=f"Made on {date.today():%Y-%m-%d} with sociometer {__version__}",
        **values,
    )
