"""A trait model playing over its network, for a page, a lesson, a report's page or a notebook."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
import param

from sociometer.explorer.controls.model_choice import ModelChoice, follow_model
from sociometer.explorer.controls.player import Player
from sociometer.explorer.live.saving import run_html
from sociometer.explorer.live.stage import Stage
from sociometer.explorer.live.trait_figures import CHARTS
from sociometer.explorer.live.trait_run import TraitRun
from sociometer.explorer.live.trait_scene import TraitScene, window_around
from sociometer.explorer.live.trait_setup import (
    Given,
    direction_models,
    playable,
    simulated_task,
    with_given,
    with_values_of,
)
from sociometer.models.errors import InputError
from sociometer.models.registry import WINNERS
from sociometer.models.traits.network import DIRECTIONS, Network
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.person import TraitPerson
from sociometer.models.traits.task import SCALE

PLOTS = ("network", *CHARTS)
BY_HAND = " + added feedback"
SAVED_BYTES = 1_100_000  # of colours and paths, which with Bokeh itself keeps a saved run under 3 MB


class TraitName(param.String):
    """A trait of the owner's network, which may be written in any case. Empty stands for the most central."""

    def __set__(self, owner: Any, word: str) -> None:
        if (network := getattr(owner, "network", None)) is not None:
            word = network.traits[network.index([word])[0] if word else network.outdegree.argmax()]
        super().__set__(owner, word)


class TraitView(pn.viewable.Viewer):
    """The plots alone: lay out `view.player` and `ParameterSliders(view.model)` beside them.

    Without a `person`, it plays the simulated task on `network`. `plots` is any of "network", "trait", "evidence" and
    "communities". Views that are given the same `player` play together.
    """

    model: Any = ModelChoice("traits", doc="The model on show. The plots follow its parameters.")
    person: Any = param.ClassSelector(class_=TraitPerson, doc="Whose trials are played, and on which network.")
    trait: Any = TraitName(doc="The trait that the charts follow. By default, the one that most others depend on.")
    compare: Any = param.Boolean(False, doc="Draw forward, backward and overall propagation, at the model's rates.")
    marked: Any = param.List(None, doc="Traits to name on the network, with their values, in place of `trait`.")
    title: Any = param.String(doc="Shown before the network's name, as plain text.")

    def __init__(
        self,
        model: Any = None,
        person: TraitPerson | None = None,
        *,
        network: Any = None,
        seed: int = 0,
        plots: Sequence[str] = PLOTS,
        player: Player | None = None,
        height: int | str = 520,
        commentary: bool = True,
        **params: Any,
    ) -> None:
        if not plots or set(plots) - set(PLOTS):
            raise InputError(f"Choose the plots from {', '.join(PLOTS)}.")
        person = person or simulated_task(get_network(network), seed)
        super().__init__(model=model or WINNERS["traits"], person=person, trait=params.pop("trait", ""), **params)
        self.player = player or Player(speed=1)
        self._plots, self._height, self._commentary = tuple(plots), height, commentary
        self._layout = pn.Column(sizing_mode="stretch_width", margin=0)
        self._scene: TraitScene | None = None
        self._position: int | None = self.player.trial
        self._whole, self._played = person, playable(person)
        self._run()
        follow_model(self, self._run, ["model", "person", "compare", "title", "marked"])

    def __panel__(self) -> pn.Column:
        return self._layout

    @property
    def network(self) -> Network:
        return self.person.network

    @property
    def stage(self) -> Stage:
        """The stage on show. It is replaced when the network or `compare` changes."""
        assert self._scene is not None
        return self._scene.stage

    def trace(self) -> pd.DataFrame:
        """The trials, with the model's account of each."""
        return self.person.table().assign(model=self.model.key, **self.model.trace(self.person))

    def give(self, feedback: float, trait: str | None = None, after: int | None = None) -> Given:
        """Add a trial that gives a trait this feedback, after the trial on show, and step to it."""
        if feedback not in range(SCALE[0], SCALE[1] + 1):
            raise InputError(f"Feedback is a whole number from {SCALE[0]} to {SCALE[1]}.")
        network, trials = self.network, self.person.trials
        after = self.player.trial if after is None else after
        after = len(trials) if after is None else min(after, len(trials))
        given = Given(after, int(network.index([trait or self.trait])[0]), int(feedback))
        self._position = after + 1
        person = with_given(self.person, [given])
        title = self.title and self.title.removesuffix(BY_HAND) + BY_HAND  # it is no longer what the title says
        self.param.update(person=person, trait=trait or self.trait, title=title)
        self.player.seek(after + 1)
        return given

    def html(self, title: str = "Trait network", note: str = "", lesson: Any = None) -> str:
        """The run as one page that plays offline. A run too large for 3 MB is cut short, and the page says so."""
        traits, total = len(self.network.traits), len(self.person.trials)
        trials = np.arange(total + 1)
        size = (traits * (1.4 * trials + 4 * np.minimum(trials, traits)) + 30 * trials) * len(self._runs)
        kept = int(np.searchsorted(size + 120 * trials + traits**2 / 6, SAVED_BYTES)) - 1
        if kept < total:
            note = f"{note} The first {kept:,} of {total:,} trials.".strip()
        scene = self._new_scene(
            max(self._height, 560) if isinstance(self._height, int) else "max(560px, 100vh - 230px)"
        )
        self._draw(scene, self._runs_on(self.person.head(kept), self.title), slice(0, kept + 1))
        return run_html(scene.stage, title, f"{self.model.title}: {self.model.written()}. {note}".strip(), lesson)

    def _runs_on(self, person: TraitPerson, title: str) -> list[TraitRun]:
        models = [with_values_of(model, self.model) for model in direction_models()] if self.compare else [self.model]
        return [TraitRun(model, person, title) for model in models]

    def _keys(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The networks and the charts to draw. Three networks leave no room for the evidence chart."""
        networks = () if "network" not in self._plots else DIRECTIONS if self.compare else ("network",)
        return networks, tuple(key for key in CHARTS if key in self._plots and (key != "evidence" or len(networks) < 2))

    def _new_scene(self, height: int | str) -> TraitScene:
        return TraitScene(self.network, *self._keys(), self.player, height, self._hear)

    def _run(self, *_: Any) -> None:
        network, scene = self.network, self._scene
        if self._whole is not self.person:
            self._whole, self._played = self.person, playable(self.person)
        played, total = len(self._played.trials), len(self.person.trials)
        cut = f" (the first {played:,} of {total:,} trials)" if played < total else ""
        self._runs = self._runs_on(self._played, f"{self.title}{cut}".strip())
        if scene is None or scene.network is not network or (scene.networks, scene.charts) != self._keys():
            self._scene = self._new_scene(self._height)
        if self.trait not in network.traits:
            self.trait = ""  # which draws
        else:
            self._show()
        if self._scene is not scene:
            self._layout.objects = [self.stage]

    @param.depends("trait", watch=True)
    def _show(self) -> None:
        if self._scene is not None and self._whole is self.person:
            trials = len(self._played.trials)
            position = trials if self._position is None else self._position
            self._draw(self._scene, self._runs, window_around(position, trials, self.person.units))

    def _draw(self, scene: TraitScene, runs: list[TraitRun], window: slice) -> None:
        main = next((run for run in runs if run.model.direction == self.model.direction), runs[0])
        trait = int(scene.network.index([self.trait])[0])
        marked = self.marked and scene.network.index(self.marked).tolist()
        scene.draw(main, runs if self.compare else [], trait, window, commentary=self._commentary, marked=marked)

    def _hear(self, message: dict[str, int]) -> None:
        """The browser asks for the colours around a trial, or has had a trait clicked."""
        if "trial" in message:
            self._position = int(message["trial"])
            self._show()
        elif 0 <= message["trait"] < self.person.units:
            self.trait = self.network.traits[message["trait"]]
