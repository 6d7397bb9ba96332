"""A live run as one HTML file that plays with no server and no network."""

import json
from collections.abc import Sequence
from typing import Any

from bokeh.embed.util import OutputDocumentFor

from sociometer.explorer.controls.script import script, stylesheet
from sociometer.explorer.live.stage import Stage
from sociometer.explorer.templates import TEMPLATES, bokeh_script


def run_html(stages: Stage | Sequence[Stage], title: str, note: str = "", lesson: Any = None) -> str:
    """The stages as they stand, one above another under one player. The title and note are plain text.

    A `lesson` puts its question above them, and its explanation below.
    """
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
    return TEMPLATES.get_template("run.html").render(
        title=title,
        note=note,
        lesson=lesson,
        styles=stylesheet("card", "stage", "player", "saved"),
        bokeh=bokeh_script(),
        scripts=script("dom", "clock", "player", "card", "stage", "saved"),
        saved=json.dumps(saved).replace("<", "\\u003c"),  # so that no name can close the script element
    )
