"""A live run as one HTML file that plays with no server and no network."""

import json
from collections.abc import Sequence
from functools import cache

from bokeh.embed.util import OutputDocumentFor
from bokeh.resources import Resources
from jinja2 import Environment, Template

from sociometer.assets import ASSETS
from sociometer.explorer.controls.script import script, stylesheet
from sociometer.explorer.live.stage import Stage


@cache
def _template() -> Template:
    text = (ASSETS / "templates" / "run.html").read_text(encoding="utf-8")
    return Environment(autoescape=True).from_string(text)


@cache
def bokeh_script() -> str:
    # Bokeh's core alone: Panel's scripts would double the size, and ask for stylesheets.
    return Resources("inline", components=["bokeh"], minified=True).js_raw[0]


def run_html(stages: Stage | Sequence[Stage], title: str, note: str = "") -> str:
    """The stages as they stand, one above another under one player. The title and note are plain text."""
    stages = [stages] if isinstance(stages, Stage) else list(stages)
    figures = [figure for stage in stages for figure in stage.figures.values()]
    with OutputDocumentFor(figures, always_new=True) as document:
        plots = document.to_json(deferred=False)
    saved = {
        "document": plots,
        "speed": stages[0].player.speed,
        "stages": [
            {
                "layout": stage.grid,
                "figures": [[key, figure.id] for key, figure in stage.figures.items()],
                "ids": stage.ids,
                "source": stage.source,
                "packed": stage.packed,
            }
            for stage in stages
        ],
    }
    return _template().render(
        title=title,
        note=note,
        styles=stylesheet("card", "stage", "player", "saved"),
        bokeh=bokeh_script(),
        scripts=script("dom", "clock", "player", "card", "stage", "saved"),
        saved=json.dumps(saved).replace("<", "\\u003c"),  # so that no name can close the script element
    )
