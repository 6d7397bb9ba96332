"""The page's widgets and their layout. Each writes to the page, and `_follow` reads back from it."""

import tomllib
from functools import cache, partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from sociometer.assets import ASSETS
from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.controls.share import Share
from sociometer.explorer.controls.sliders import ParameterSliders
from sociometer.explorer.live.approval_run import group_name
from sociometer.explorer.pages.self_esteem import feedback
from sociometer.explorer.pages.self_esteem.controls import Dealer, PhaseEditor
from sociometer.explorer.pages.self_esteem.participant import names
from sociometer.models.approval.scenarios import SCENARIOS, Phase, get_scenario
from sociometer.models.data import table_bytes
from sociometer.models.errors import InputError
from sociometer.models.registry import all_models, get_model

OWN_PHASES, OWN_TRIALS = "own-phases", "own-trials"
FIRST_PHASES = "48:0.85,0.7,0.3,0.15;48:0.4,0.3,0.1,0.05"
NOBODY = "A simulated person"


@cache
def presets() -> dict[str, dict[str, Any]]:
    """Each has a label, a description, a model's key and its values."""
    return tomllib.loads((ASSETS / "presets" / "self_esteem.toml").read_text(encoding="utf-8"))


def _select(label: str) -> pmui.Select:
    return pmui.Select(label=label, size="small", sizing_mode="stretch_width", margin=(8, 4, 2, 4))


def _button(label: str, action: Any, **params: Any) -> pmui.Button:
    sx = {"padding": "3px 6px", "minWidth": 0, "lineHeight": 1.2, "minHeight": "30px"}
    style = {"variant": "outlined", "size": "small", "margin": 2, "sizing_mode": "stretch_width", "sx": sx}
    return pmui.Button(label=label, on_click=lambda _: action(), **style | params)


def _note() -> pn.pane.Str:
    """Plain text, since it may hold a participant's name."""
    return pn.pane.Str(margin=(2, 6), sizing_mode="stretch_width", stylesheets=[stylesheet("note")])


def _column(*objects: Any, **params: Any) -> pn.Column:
    return pn.Column(*objects, sizing_mode="stretch_width", margin=0, **params)


def _row(*objects: Any, **params: Any) -> pn.Row:
    return pn.Row(*objects, sizing_mode="stretch_width", margin=(2, 2), **params)


class Widgets:
    def __init__(self, page: Any, notice: str) -> None:
        self.page, self.view, self._following = page, page.view, False
        self.participant, self.model, self.scenario = _select("Participant"), _select("Model"), _select("Feedback")
        self.caption, self.description = _note(), _note()
        self.sliders = ParameterSliders(page.model)
        self.pin = _button("Pin this run", self._toggle_pin, description="Keep this run on the plot, to compare it")
        self.shuffle = _button("Shuffle feedback", lambda: page.param.update(seed=page.seed + 1))
        self.phases = PhaseEditor(sizing_mode="stretch_width", margin=4)
        self.dealer = Dealer(channel=page.player.channel, margin=4, align="center")
        self._follow()

        self._on(self.participant, lambda name: page.show(name[0]) if name else page.leave())
        self._on(self.model, lambda key: page.show(model=key))
        self._on(self.scenario, self._choose_feedback)
        self._on(self.phases, self._edit_phases, "rows")
        self.dealer.on_msg(
            lambda event: page.deal(int(event.data["trial"]), int(event.data["group"]), event.data["approves"])
        )
        page.param.watch(self._follow, list(page.param), precedence=1)
        page.workspace.param.watch(self._follow, ["trials", "fits", "label"], precedence=1)
        self.view.param.watch(self._follow, "pinned")
        self.layout = self._layout(notice)

    def _layout(self, notice: str) -> pn.Column:
        page = self.page
        downloads = {
            "Save this run as a web page": ("self-esteem.html", page.html),
            "Trace as CSV": ("trace.csv", lambda: table_bytes(page.trace(), "csv")),
            "Trace as Excel": ("trace.xlsx", lambda: table_bytes(page.trace(), "xlsx")),
        }
        patterns = [
            _button(preset["label"], partial(self._use, preset), description=preset["description"])
            for preset in presets().values()
        ]
        controls = _column(
            _column(self.participant, self.caption, self.model, _row(*patterns), css_classes=["who"]),
            _column(self.sliders, css_classes=["parameters"]),
            _column(self.scenario, self.description, self.phases, _row(self.shuffle, self.pin)),
            css_classes=["controls"],
            stylesheets=[stylesheet("self_esteem")],
        )
        page.player.styles = {"min-width": "340px"}
        share = Share(page.settings, downloads, notice=notice, align="center")
        bar = pn.Row(page.player, self.dealer, share, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})
        plots = _column(bar, self.view.stage, css_classes=["plots"])
        return _column(controls, plots, css_classes=["sheet"], stylesheets=[stylesheet("self_esteem")])

    def _on(self, widget: Any, action: Any, name: str = "value") -> None:
        def act(event: Any) -> None:
            if self._following:
                return
            try:
                action(event.new)
            except InputError as error:
                self._follow()
                self.description.param.update(object=str(error), visible=True)

        widget.param.watch(act, name)

    def _follow(self, *events: Any) -> None:
        self._following = True
        try:
            self._follow_model()
            self._follow_feedback()
        finally:
            self._following = False

    def _follow_model(self) -> None:
        page, who = self.page, self.page.who
        # A name is wrapped, so that nobody can be mistaken for the simulated person.
        people = {NOBODY: ()} | {name + " " * (name == NOBODY): (name,) for name in names(page.workspace)}
        self.participant.param.update(options=people, value=(who.name,) if who else (), visible=len(people) > 1)
        self.caption.param.update(object=page.caption(), visible=who is not None)
        models = {model.title: model.key for model in (*all_models("approval"), type(page.model))}
        self.model.param.update(options=models, value=page.model.key)
        free = page.model.free(self.view.person) if page.own_trials else page.model.parameters()
        self.sliders.param.update(
            model=page.model, without=[name for name in page.model.parameters() if name not in free]
        )
        pinned = self.view.pinned is not None
        self.pin.param.update(
            label="Unpin" if pinned else "Pin this run", variant="contained" if pinned else "outlined"
        )

    def _follow_feedback(self) -> None:
        page = self.page
        options = {"Their own trials": OWN_TRIALS} if page.who and page.who.person else {}
        options |= {scenario.title: key for key, scenario in SCENARIOS.items()}
        options |= {"Your own phases": OWN_PHASES, "Deal every trial by hand": feedback.BY_HAND}
        chosen = OWN_TRIALS if page.own_trials else page.scenario if page.scenario in options.values() else OWN_PHASES
        self.scenario.param.update(options=options, value=chosen)
        text = "" if page.own_trials else feedback.description(page.scenario)
        self.description.param.update(object=text, visible=bool(text))
        self.phases.visible = chosen == OWN_PHASES
        if chosen == OWN_PHASES:
            phases = get_scenario(page.scenario).phases
            groups = max(len(phase.rates) for phase in phases)
            rates = [[round(100 * rate, 4) for rate in phase.rates] * (groups // len(phase.rates)) for phase in phases]
            self.phases.rows = [[phase.length, *own] for phase, own in zip(phases, rates, strict=True)]
        self.shuffle.disabled = chosen in (OWN_TRIALS, feedback.BY_HAND)
        self.dealer.param.update(
            groups=[group_name(label) for label in self.view.person.groups], visible=not page.own_trials
        )

    def _choose_feedback(self, key: str) -> None:
        if key == OWN_TRIALS:
            self.page.own_trials = True
        else:
            self.page.param.update(scenario=FIRST_PHASES if key == OWN_PHASES else key, length=None, own_trials=False)
        self.page.player.seek(None)

    def _edit_phases(self, rows: list[list[float]]) -> None:
        phases = [Phase(int(length), tuple(rate / 100 for rate in rates)) for length, *rates in rows]
        self.page.param.update(scenario=feedback.phases_text(phases), length=None)

    def _use(self, preset: dict[str, Any]) -> None:
        self.page.model = get_model(preset["model"])(**preset["values"])

    def _toggle_pin(self) -> None:
        if self.view.pinned is None:
            self.view.pin()
        else:
            self.view.pinned = None
