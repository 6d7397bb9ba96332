"""Playback controls. Frames are drawn by the browser, so playing costs the server nothing."""

import uuid
from typing import Any

import param
from bokeh.model import Model

from sociometer.explorer.controls.script import Script, component, stylesheet


class Player(Script):
    """Play, pause, step, scrub and speed, for every view that is given this player.

    The run is as long as the longest of those views. Python hears of `trial` when playback stops, not on each frame.
    """

    trial = param.Integer(None, bounds=(0, None), doc="Trials shown so far: 0 is the start and None the end.")
    playing = param.Boolean(False)
    speed = param.Number(12, bounds=(0, None), inclusive_bounds=(False, True), doc="Trials a second.")
    channel = param.String(doc="The name by which views find this player in the browser.")
    cue = param.Integer(0, doc="Counts seeks, so that one reaches the browser even when `trial` is unchanged.")

    _esm = component("renderPlayer", "clock", "player")
    _stylesheets = [stylesheet("player")]

    def __init__(self, **params: Any) -> None:
        super().__init__(channel=uuid.uuid4().hex, **{"sizing_mode": "stretch_width", "margin": (2, 4)} | params)

    def seek(self, trial: int | None) -> None:
        """Jump to a trial, even during play."""
        self.param.update(trial=trial, cue=self.cue + 1)

    def play(self, start: int | None = 0) -> None:
        """Play from a trial."""
        self.param.update(trial=start, cue=self.cue + 1, playing=True)

    def _cleanup(self, root: Model | None = None) -> None:
        super()._cleanup(root)
        if not self._models:
            self.playing = False
