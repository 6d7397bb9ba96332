"""The widgets that both live pages have, and the sheet they lie on. Each writes to the page; `follow` reads back."""

from collections.abc import Callable, Sequence
from typing import Any

import panel as pn

from sociometer.explorer.controls.layout import column, note, row
from sociometer.explorer.controls.script import stylesheet
from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.share import Share
from sociometer.explorer.controls.sliders import ParameterSliders
from sociometer.explorer.pages.live.presets import PresetButtons
from sociometer.models.errors import InputError
from sociometer.models.registry import all_models, get_model

NOBODY = "A simulated person"


def select(label: str) -> Select:
    return Select(label=label, sizing_mode="stretch_width")


class LiveWidgets:
    """A subclass makes its own widgets, extends `follow`, and then calls `sheet` for the layout."""

    def __init__(self, page: Any) -> None:
        self.page, self.view, self._following = page, page.view, False
        self.participant, self.model = select("Participant"), select("Model")
        self.caption, self.description = note(), note()
        self.sliders = ParameterSliders(page.model)
        self.on(self.participant, lambda name: page.show(name[0]) if name else page.leave())
        self.on(self.model, self.choose_model)

    def sheet(self, controls: Sequence[Any], beside_player: Any, plots: Any, notice: str) -> pn.Column:
        """The whole page, with `controls` under the sliders."""
        page = self.page
        self.refresh()
        page.param.watch(self.refresh, list(page.param), precedence=2)
        page.workspace.param.watch(self.refresh, ["trials", "fits", "label"], precedence=1)
        downloads = {
            "Save this run as a web page": (f"{page.key.replace('_', '-')}.html", page.html),
            "Trace as CSV": ("trace.csv", page.trace),
            "Trace as Excel": ("trace.xlsx", page.trace),
        }
        patterns = PresetButtons(page.key, self.use)
        sidebar = column(
            column(self.participant, self.caption, self.model, patterns, css_classes=["who"]),
            column(self.sliders, css_classes=["parameters"]),
            *controls,
            css_classes=["controls"],
            stylesheets=[stylesheet("sheet")],
        )
        page.player.css_classes = ["timeline"]
        share = Share(page.settings, downloads, notice=notice, align="center")
        bar = row(page.player, beside_player, share, css_classes=["bar"], stylesheets=[stylesheet("sheet")])
        plots = column(bar, plots, css_classes=["plots"])
        return column(sidebar, plots, css_classes=["sheet"], stylesheets=[stylesheet("sheet")])

    def on(self, widget: Any, action: Callable[[Any], Any], name: str = "value") -> None:
        """Act on the user's changes to a widget, and not on those that `follow` makes."""

        def act(event: Any) -> None:
            if self._following:
                return
            try:
                action(event.new)
            except InputError as error:
                self.refresh()
                self.description.param.update(object=str(error), visible=True)

        widget.param.watch(act, name)

    def refresh(self, *events: Any) -> None:
        self._following = True
        try:
            self.follow()
        finally:
            self._following = False

    def follow(self) -> None:
        """Bring the widgets into line with the page."""
        page, who = self.page, self.page.who
        # A name is wrapped, so that nobody can be mistaken for the simulated person.
        people = {NOBODY: ()} | {name + " " * (name == NOBODY): (name,) for name in page.participants()}
        self.participant.param.update(options=people, value=(who.name,) if who else (), visible=len(people) > 1)
        self.caption.param.update(object=page.caption(), visible=who is not None)
        models = {model.title: model.key for model in (*all_models(page.family), type(page.model))}
        self.model.param.update(options=models, value=page.model.key)
        self.sliders.param.update(model=page.model, without=self.idle_parameters())

    def idle_parameters(self) -> list[str]:
        """Those that would change nothing on show, whose sliders are hidden."""
        model = self.page.model
        free = model.free(self.view.person) if self.page.own_trials else model.parameters()
        return [name for name in model.parameters() if name not in free]

    def choose_model(self, key: str) -> None:
        self.page.show(model=key)

    def use(self, preset: dict[str, Any]) -> None:
        self.page.model = get_model(preset["model"])(**preset["values"])
