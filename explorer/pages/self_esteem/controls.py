"""The page's own controls: dealing a trial by hand, and editing phases."""

import param

from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.models.data import limits


class Dealer(Script):
    """Pick a group, then approve or disapprove. Sends the trial after the player's, the group and the verdict."""

    groups = param.List(item_type=str)
    channel = param.String(doc="The player's.")

    _esm = component("renderDealer", "clock", "dealer")
    _stylesheets = [stylesheet("dealer")]


class PhaseEditor(Script):
    """A small table of phases. Each row of `rows` is a length, and then each group's approval rate in per cent."""

    rows = param.List(item_type=list)

    _esm = component("renderPhases", "phases")
    _stylesheets = [stylesheet("phases")]
    _constants = {"max_trials": limits.TRIALS}
