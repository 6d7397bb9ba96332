"""The page's state: a trait model, a network, and the feedback that plays over it."""

import re
from functools import cached_property
from typing import Any

import param

from sociometer.explorer.controls.model_choice import ModelChoice
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.live.trait_setup import Given, prepared, simulated_task, with_given
from sociometer.explorer.live.trait_view import BY_HAND, TraitName, TraitView
from sociometer.explorer.pages.live.page import HEIGHT, LivePage
from sociometer.explorer.pages.trait_network.widgets import OWN, TraitNetworkWidgets
from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.traits.network import PUBLISHED, STAND_IN, Network
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.person import TraitPerson

AT_ONCE = 300  # traits; a larger network is laid out by a job, or other visitors would wait
_GIVEN = r"(\d{1,5}):(\d{1,4}):([1-7])"


class NetworkKind(param.Selector):
    """One of the networks that are at hand. A link may set this, so it is never a path."""

    def __set__(self, page: Any, kind: str | None) -> None:
        if kind == OWN and page.own_network is None:
            raise InputError("No network of your own has been loaded: load its files first.")
        if kind == PUBLISHED:
            get_network(kind)
        super().__set__(page, kind)


class TraitNetwork(LivePage):
    """Sliders, feedback and playback for the trait models.

    `TraitNetwork(model="backward", alpha_pos=0.5, trait="Witty")` opens on those settings, and
    `TraitNetwork(trials, fits, participant="007")` on a person. Afterwards, set `page.model.phi`, `page.trait` or
    `page.network`, call `page.give(7)`, move `page.player`, and take `page.trace()`.
    """

    key = "trait_network"
    title = "Trait network"
    family = "traits"
    shared = ("model", "network_kind", "length", "seed", "blank", "compare", "trait", "given")

    model: Any = ModelChoice("traits")
    network_kind: Any = NetworkKind(objects=[None, PUBLISHED, STAND_IN, OWN], doc="None is the workspace's.")
    own_network: Any = param.ClassSelector(class_=Network, doc="The last network that the user gave.")
    blank: Any = param.Boolean(False, doc="Start with no feedback, to give it all by hand.")
    compare: Any = param.Boolean(False, doc="Draw forward, backward and overall propagation side by side.")
    given: Any = param.String(
        "",
        regex=rf"\A({_GIVEN}(,|\Z)){{0,{limits.TRIALS}}}\Z",
        doc="Feedback by hand, as `Given` has it: 0:12:7,1:40:2.",
    )
    trait: Any = TraitName(doc="The trait that the charts follow.")

    def __init__(self, trials: Any = None, fits: Any = None, people: Any = None, **settings: Any) -> None:
        trait = settings.pop("trait", "")
        super().__init__(trials, fits, people, **settings)
        if self.network_kind is None:
            self._take(self.workspace.network)
        self.trait, self.job = trait, JobPanel()
        self.param.watch(self._leave_own_trials, ["length", "seed", "blank"])
        self.workspace.param.watch(self._follow_network, "network")

    @property
    def network(self) -> Network:
        """The network on show. It may be set to anything that `get_network` takes."""
        if self.own_trials:
            return self.who.person.network
        return self.own_network if self.network_kind == OWN else get_network(self.network_kind)

    @network.setter
    def network(self, spec: Any) -> None:
        self._take(spec, own_trials=False)

    def give(self, feedback: int, trait: str | None = None, after: int | None = None) -> None:
        """Add a trial that gives a trait feedback from 1 to 7, after the trial on show."""
        given = ":".join(map(str, self.view.give(feedback, trait, after)))
        if not self.own_trials:
            with param.discard_events(self):
                self.given = f"{self.given},{given}".lstrip(",")

    def html(self) -> str:
        """The run on show, as a web page that plays offline."""
        return self.view.html("How feedback spreads through the self-concept", self.caption())

    def build(self) -> Any:
        return TraitNetworkWidgets(self, self.settings.apply(self.workspace.query)).layout

    @cached_property
    def view(self) -> TraitView:
        trait = self.trait if self.trait in self.network.traits else ""
        view = TraitView(self.model, **self._feedback(), compare=self.compare, trait=trait, height=HEIGHT)
        self.trait = view.trait
        feedback = {"network_kind", "own_network", "length", "seed", "blank", "who", "own_trials", "given"}

        def follow(*events: param.parameterized.Event) -> None:
            changed = {
                event.name: event.new for event in events if event.new is not event.old or event.type == "triggered"
            }
            shared = {name: value for name, value in changed.items() if name not in feedback}
            if feedback & changed.keys() and "given" not in changed:  # it belonged to the feedback that is leaving
                with param.discard_events(self):
                    self.given = ""
            view.param.update((self._feedback() if feedback & changed.keys() else {}) | shared)

        self.param.watch(follow, [*feedback, "model", "compare", "trait"])
        view.param.watch(lambda event: setattr(self, "trait", event.new), "trait")
        return view

    def _feedback(self) -> dict[str, Any]:
        if self.own_trials:
            return {"person": self.who.person, "title": self.who.name + self.who.provenance.suffix}
        given = [Given(*map(int, each)) for each in re.findall(_GIVEN, self.given)]
        if self.blank:
            return {"person": with_given(TraitPerson.of(self.network, [], name="Simulated"), given), "title": ""}
        person = with_given(simulated_task(self.network, self.seed, self.length), given)
        return {"person": person, "title": "Simulated" + BY_HAND * bool(given)}

    def _take(self, spec: Any, **also: Any) -> None:
        network = get_network(spec)
        if network.built_in:
            self.param.update(network_kind=network.name, **also)
        else:
            self.param.update(own_network=network, network_kind=OWN, **also)

    def _follow_network(self, event: param.parameterized.Event) -> None:
        network = get_network(event.new)
        if len(network.traits) <= AT_ONCE:
            self._take(network)
        else:
            self.job.start(lambda progress, cancel: prepared(network), self._take, label="Laying out the network")

    def _leave_own_trials(self, *events: param.parameterized.Event) -> None:
        self.own_trials = False
