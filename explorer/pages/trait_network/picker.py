"""Choosing a trait by name, and giving it feedback by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np
import param

from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.live.trait_view import TraitView
from sociometer.explorer.plots.network_parts import DEPENDANTS, DEPENDENCIES, PALETTE, shades
from sociometer.models.errors import InputError
from sociometer.models.traits.task import SCALE

_POINTS = np.arange(SCALE[0], SCALE[1] + 1)


class TraitPicker(Script):
    """A search box for a view's trait, a button for each point of feedback, and the trait's links in words.

    It does from the keyboard all that a click on the network does.
    """

    traits = param.List(item_type=str)
    chosen = param.Dict()
    channel = param.String()

    _esm = component("renderTraitPicker", "clock", "trait_picker")
    _stylesheets = [stylesheet("trait_picker")]
    _constants = {"points": [[int(point), PALETTE[shades(point)]] for point in _POINTS]}

    def __init__(self, view: TraitView, give: Callable[..., None], **params: Any) -> None:
        self._view, self._give = view, give
        super().__init__(channel=view.player.channel, **{"sizing_mode": "stretch_width", "margin": 4} | params)
        view.param.watch(self._follow, ["trait", "person"], precedence=1)
        self._follow()

    def _follow(self, *_: Any) -> None:
        network = self._view.person.network
        (trait,) = network.index([self._view.trait])
        words = np.array(network.traits, dtype=object)
        links = [
            ["It depends on", DEPENDENCIES, words[network.adjacency[:, trait]].tolist()],
            ["Depending on it", DEPENDANTS, words[network.adjacency[trait]].tolist()],
        ]
        self.param.update(traits=list(network.traits), chosen={"name": words[trait], "links": links})

    def _handle_msg(self, data: dict[str, Any]) -> None:
        try:
            if "feedback" in data:
                self._give(data["feedback"], after=data["after"])
            else:
                self._view.trait = data["search"]
        except InputError as error:
            self._send_msg({"problem": str(error)})
