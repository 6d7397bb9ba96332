"""Linked, playable plots of an approval model on one person's trials."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
import param

from sociometer.explorer.controls.model_choice import ModelChoice, follow_model
from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.script import script
from sociometer.explorer.live import approval_cards as cards
from sociometer.explorer.live.approval_figures import PLOTS, TIME_PLOTS, ApprovalFigures
from sociometer.explorer.live.approval_run import ApprovalRun, OtherCurve, phase_marks, responses
from sociometer.explorer.live.stage import Stage
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.errors import InputError
from sociometer.models.seeds import generator


def _grid(plots: Sequence[str], beside: bool) -> dict[str, Any]:
    """Plots against trials in one column, with the others beside or under them."""
    left, right = [key for key in plots if key in TIME_PLOTS], [key for key in plots if key not in TIME_PLOTS]
    columns = [left, right] if beside and left and right else [list(plots)]
    count = max(map(len, columns))
    areas = [" ".join(column[min(row, len(column) - 1)] for column in columns) for row in range(count)]
    return {
        "areas": areas,
        "columns": " ".join(["minmax(0, 7fr)", "minmax(0, 3fr)"][: len(columns)]),
        "rows": " ".join(f"minmax(0, {3 if 'esteem' in row else 2}fr)" for row in areas),
    }


class ApprovalView(pn.viewable.Viewer):
    """The plots alone: lay out `player` and `ParameterSliders(view.model)` wherever they suit.

    `plots` chooses from esteem, feedback, prediction, response and beliefs. Views that are given one `player` move
    together, on one axis of trials. `conceal` hides the trials still to come, instead of fading them.
    """

    model: Any = ModelChoice("approval")
    person: Any = param.ClassSelector(class_=ApprovalPerson)
    observed = param.Boolean(False, doc="Whether the person's responses are their own. If not, the model makes them.")
    seed = param.Integer(0, doc="For simulated responses. It stays put, so that they move smoothly with a slider.")
    phases = param.List(doc="The first trial and the label of each phase to mark.")
    pinned: Any = param.Parameter(doc="A model to draw beside this one, on the same trials.")
    comparison: Any = param.ClassSelector(class_=OtherCurve, doc="A curve to draw instead of a pinned model's.")
    show_model = param.Boolean(True, doc="Whether the self-esteem plot and the commentary give the model's account.")
    show_band = param.Boolean(True, doc="Whether the model's curve has the band in which ratings should fall.")
    show_self = param.Boolean(True, doc="Whether the beliefs plot has a row for the self.")
    show_simulated = param.Boolean(False, doc="Whether simulated ratings are drawn. Observed ones always are.")
    show_feedback = param.Boolean(True, doc="Whether the self-esteem plot marks the feedback, when it stands alone.")
    summarise = param.Boolean(True, doc="Whether the plots have text summaries, which tell how the run ends.")
    subject = param.String("Self-esteem", doc="What the ratings are of.")
    title = param.String(doc="The title of the first plot, in place of its own.")

    def __init__(
        self,
        model: Any = None,
        person: ApprovalPerson | None = None,
        *,
        plots: Sequence[str] = PLOTS,
        player: Player | None = None,
        height: int | str | None = None,
        beside: bool = True,
        commentary: bool = True,
        conceal: bool = False,
        **params: Any,
    ) -> None:
        if not plots or not set(plots) <= set(PLOTS):
            raise InputError(f"Choose the plots from {', '.join(PLOTS)}.")
        self.plots, self.player, self._commentary = tuple(plots), player or Player(), commentary
        self._pinned: tuple[Any, ApprovalRun] | None = None
        figures, grid = ApprovalFigures(plots, conceal), _grid(plots, beside)
        height = height or 100 + 170 * len(grid["areas"])
        self.stage = Stage(script("approval"), figures.figures, figures.models, self.player, height=height, **grid)
        person = person or get_scenario("published").deal(generator(0))
        super().__init__(model=model or "belief", person=person, **params)
        follow_model(self, self._redraw, list(self.param))
        self._redraw()

    def __panel__(self) -> Stage:
        return self.stage

    def stream(self, scenario: Any, seed: int = 0, trials: int | None = None) -> None:
        """Give the model a scenario's feedback, with its phases marked."""
        person = get_scenario(scenario).deal(generator(seed), trials)
        self.param.update(person=person, phases=phase_marks(scenario, person), observed=False, seed=seed)

    def pin(self) -> None:
        """Keep the model as it is now, to compare with whatever it is changed to."""
        self.pinned = self.model.copy()

    def compare(self, label: str, curve: np.ndarray, low: Any = None, high: Any = None) -> None:
        """Draw another curve over the self-esteem plot, with a value on 0..1 for each trial."""
        self.comparison = OtherCurve(label, curve, low, high)

    def trace(self) -> pd.DataFrame:
        """The trials and the model's account of each, as `sociometer.models.trace` gives them by the step rule."""
        person = self._run(self.model).person
        return person.table().assign(model=self.model.key, **self.model.trace(person, "step"))

    def _run(self, model: Any) -> ApprovalRun:
        person = self.person if self.observed else responses(model, self.person, self.seed)
        return ApprovalRun(model, person)

    def _pinned_run(self) -> ApprovalRun:
        key = (self.pinned, self.pinned.values(), self.person, self.observed, self.seed)
        if self._pinned is None or self._pinned[0] != key:
            self._pinned = key, self._run(self.pinned)
        return self._pinned[1]

    def _other(self, run: ApprovalRun) -> dict[str, Any]:
        if self.comparison is not None:
            return {"other": run.other(self.comparison), "other_label": self.comparison.label}
        if self.pinned is None:
            return {}
        pinned = self._pinned_run()
        other = {"other": {"y": pinned.esteem[1:]}, "other_label": cards.pinned_label(self.pinned, self.model)}
        axes = {(model.latent_label, model.latent_range) for model in (self.pinned, self.model)}
        if "response" in self.plots and len(axes) == 1:
            other["other_response"] = pinned.response_curve()
        return other

    def _redraw(self, *events: param.parameterized.Event) -> None:
        run = self._run(self.model)
        message = run.common() | self._other(run)
        message |= {
            "length": max(message["trials"], len(message["other"]["y"]) if "other" in message else 0),
            "phases": {"x": [start - 0.5 for start, _ in self.phases], "label": [label for _, label in self.phases]},
            "observed": self.observed,
            "show_model": self.show_model,
            "show_ratings": self.observed or self.show_simulated,
            "show_feedback": self.show_feedback,
            "subject": self.subject,
            "commentary": self._commentary,
        }
        if "esteem" in self.plots and self.show_model and self.show_band:
            message["band"] = run.band()
        if "response" in self.plots:
            message["response"] = run.response()
        if "beliefs" in self.plots:
            message["beliefs"] = run.beliefs(self.show_self)
        message["cards"] = cards.describe(message, self.plots, self.title)
        if not self.summarise:
            message["cards"] = {key: card | {"summary": "Run it first."} for key, card in message["cards"].items()}
        self.stage.run = message
