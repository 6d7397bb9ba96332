"""Where a lesson's experiment runs: its views, one player, and the few controls that it names."""

from dataclasses import replace
from typing import Any

import numpy as np
import panel as pn

from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.controls.sliders import ParameterSliders
from sociometer.explorer.live.approval_view import ApprovalView
from sociometer.explorer.live.saving import run_html
from sociometer.explorer.live.trait_view import TraitView
from sociometer.explorer.pages.lessons.contest import Contest, Round, name_of
from sociometer.explorer.pages.lessons.experiment import Experiment, Learner
from sociometer.explorer.pages.lessons.lesson import Lesson

# The window, less the header, the list of lessons and the controls.
ROOM = "clamp(480px, 100vh - 250px, min(64vw, 1000px))"
COMMENTARY, MARGINS = 38, 8  # pixels that each view takes besides its plots


class Bench:
    """The plots stand at trial 0, with no controls, until `start`."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.player = Player(trial=0, speed=experiment.speed)
        self.dials = experiment.model.copy()
        self.views = [self._view(learner) for learner in experiment.learners]
        self.contest = Contest(experiment, self._show_round) if experiment.fit else None
        sliders = ParameterSliders(self.dials, experiment.sliders, stylesheets=[stylesheet("lesson-sheet")])
        controls: list[Any] = [sliders] if experiment.sliders else []
        controls += [self.contest, self.contest.job] if self.contest else []
        self.controls = box("dials", *controls, self.player, visible=False)
        self.layout = box("bench", self.controls, *self.views)
        self.dials.param.watch(self._turn, list(self.dials.parameters()))

    def start(self) -> None:
        """Go back to the lesson's own settings, and play from the beginning."""
        self.dials.param.update(self.experiment.model.values())
        if self.contest:
            for learner, view in zip(self.experiment.learners, self.views, strict=True):
                view.param.update(model=learner.at(), person=learner.person, observed=False, title=_title(learner))
            self.contest.verdict = ""
        self._summarise()
        self.controls.visible = True
        self.player.play()

    def html(self, lesson: Lesson) -> str:
        """The run as it stands, with the lesson's words, as a page that plays offline and prints as a handout."""
        if isinstance(self.views[0], TraitView):
            return self.views[0].html(lesson.title, lesson=lesson)
        self._summarise()
        return run_html(
            [view.stage for view in self.views], lesson.title, " ".join(map(self._settings, self.views)), lesson
        )

    def _summarise(self) -> None:
        for view in self.views:
            if isinstance(view, ApprovalView):
                view.summarise = True

    def _settings(self, view: Any) -> str:
        values = view.model.written(self.experiment.sliders)
        return f"{view.title}: the {view.model.key} model{values and f', {values}'}."

    def _view(self, learner: Learner) -> Any:
        experiment = self.experiment
        # The commentary is about self-esteem or a trait's value, and would distract from a fit or a lone belief.
        commentary = learner.model.family == "traits" or ("esteem" in experiment.plots and not experiment.fit)
        height = f"calc({ROOM} / {len(experiment.learners)} - {MARGINS + COMMENTARY * commentary}px)"
        shared: dict[str, Any] = {"plots": experiment.plots, "player": self.player, "height": height}
        if learner.model.family == "traits":
            charted = experiment.trait or {"trait", "evidence"} & set(experiment.plots)
            marked = experiment.mark or (None if charted else [])
            return TraitView(
                learner.at(),
                learner.person,
                trait=experiment.trait,
                marked=marked,
                title=_title(learner),
                **shared,
            )
        responds = experiment.ratings or experiment.fit
        silent = learner.person.trials.copy()
        silent["rating"] = np.nan
        return ApprovalView(
            learner.at(),
            # Someone observed who gave no responses: the plots then show the model's account and nothing else.
            learner.person if responds else replace(learner.person, trials=silent),
            observed=not responds,
            show_simulated=responds,
            show_band=responds,
            show_self="esteem" in experiment.plots,
            commentary=commentary,
            phases=learner.phases,
            seed=experiment.seed,
            title=_title(learner),
            conceal=True,
            summarise=False,
            **shared,
        )

    def _turn(self, *events: Any) -> None:
        moved = {event.name: event.new for event in events}
        for learner, view in zip(self.experiment.learners, self.views, strict=True):
            values = learner.at(**moved).values()
            view.model.param.update({name: values[name] for name in moved.keys() & values.keys() - learner.held})
            if self.experiment.pin:
                unmoved = view.model.values() == learner.model.values()
                if unmoved != (view.pinned is None):
                    view.pinned = None if unmoved else learner.at()

    def _show_round(self, played: Round) -> None:
        for place, (learner, view) in enumerate(zip(self.experiment.learners, self.views, strict=True)):
            title = f"{name_of(learner)}, fitted to a simulated person: BIC {played.scores[place]:.0f}"
            title += " (better)" if place == played.winner else ""
            view.param.update(model=played.fitted[place], person=played.person, observed=True, title=title)
        self.player.param.update(playing=False)
        self.player.seek(None)


def _title(learner: Learner) -> str:
    return f"{learner.title} (simulated)" if learner.title else "A simulated person"


def box(name: str, *objects: Any, **params: Any) -> pn.Column:
    """A container that assets/styles/lesson-sheet.css lays out by its name."""
    sheets = [stylesheet("lesson-sheet")]
    return pn.Column(*objects, css_classes=[name], stylesheets=sheets, sizing_mode="stretch_width", margin=0, **params)
