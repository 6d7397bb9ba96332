"""What the Study page's tabs share: menus, work that is done once, and plots whose dots open a person."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar

import pandas as pd
import panel as pn
import panel_material_ui as pmui
from bokeh.models import TapTool

from sociometer.explorer.controls.export import PlotCard, plot_card
from sociometer.explorer.controls.layout import column, note
from sociometer.explorer.controls.select import Select
from sociometer.explorer.jobs import JobPanel, Work
from sociometer.explorer.plots import pieces
from sociometer.explorer.plots.pieces import model_title, parameter_title
from sociometer.explorer.provenance import provenance
from sociometer.explorer.workspace import Workspace
from sociometer.models.errors import InputError
from sociometer.models.model import REGISTRY
from sociometer.models.pairing import recorded_network, recorded_scale


class Pending(Exception):
    """Ends a drawing whose numbers are not ready. The section draws again when they are."""


class Section(pn.viewable.Viewer):
    """A tab. A subclass makes its menus, and its `draw` returns what to show for their values."""

    title: ClassVar[str]
    #: The only task whose trials the tab is offered for.
    task: ClassVar[str | None] = None

    def __init__(self, workspace: Workspace, results: dict[Hashable, Any]) -> None:
        """`results` holds all the tabs' work, and whether it was stopped."""
        super().__init__()
        self.workspace, self.results = workspace, results
        self.job, self.notice, self.body = JobPanel(), note(), column()
        self.controls = pn.FlexBox(sizing_mode="stretch_width", margin=(2, 0))
        self.again = pmui.Button(label="Run again", size="small", variant="outlined", visible=False, margin=4)
        self.again.on_click(self._retry)
        self.job.param.watch(self._offer_retry, ["running", "error"])
        self._layout = column(self.controls, self.job, self.again, self.notice, self.body)
        self._drawing = False
        self._working_on: Hashable = None

    def __panel__(self) -> pn.Column:
        return self._layout

    def draw(self) -> list[Any]:
        """The plots and tables. An `InputError` is shown in their place."""
        raise NotImplementedError

    def refresh(self, *events: Any) -> None:
        if self._drawing:  # a menu changed because its options did
            return
        self._drawing, self.again.visible, self.notice.object = True, False, ""
        try:
            shown = self.draw()
        except InputError as error:
            shown, self.notice.object = [], str(error)
        except Pending:
            shown = []
        finally:
            self._drawing = False
        self.body.objects, self.notice.visible = shown, bool(self.notice.object)

    def forget(self) -> None:
        """The data have changed: stop working on the old ones, and stop showing them."""
        self._working_on, self.body.objects = None, []
        if self.job.running:
            self.job.start(lambda *_: None)  # drops the earlier work, without saying that the user stopped it
        self.job.param.update(message="", error="")

    def menu(self, label: str, options: Any = (), width: int = 210) -> Select:
        select = Select(label=label, options=options or [], width=width)
        select.param.watch(self.refresh, "value")
        self.controls.append(select)
        return select

    def result(self, key: Hashable, work: Work, label: str) -> Any:
        """What `work` gave for this key. The first time, it is started in the background and drawing has to wait."""
        if key not in self.results and not (self.job.running and self._working_on == key):
            self._working_on = key
            self.job.start(work, partial(self._keep, key), label)
        if key not in self.results:
            raise Pending
        value, stopped = self.results[key]
        if stopped:
            self._working_on, self.again.visible = key, True
            self.notice.object = "This was stopped early, so it covers only the people who were finished."
        return value

    def _keep(self, key: Hashable, result: Any) -> None:
        nobody_finished = getattr(result[0] if isinstance(result, tuple) else result, "empty", False)
        if key == self._working_on and not nobody_finished:
            self.results[key] = result, self.job.cancelled
            self.job.message = ""
            self.refresh()

    def _offer_retry(self, *events: Any) -> None:
        failed = bool(self.job.cancelled or self.job.error)
        self.again.visible = failed and not self.job.running and self._working_on is not None

    def _retry(self, event: Any) -> None:
        self.results.pop(self._working_on, None)
        self.refresh()

    def fits(self) -> pd.DataFrame:
        if self.workspace.fits is None:
            raise InputError("There are no fits yet. Load trials above and press Fit, or load a table of fits.")
        return self.workspace.fits

    def trials(self, purpose: str) -> pd.DataFrame:
        if self.workspace.trials is None:
            raise InputError(f"{purpose} needs the trials. Add them above, beside the fits.")
        return self.workspace.trials

    def fit_options(self) -> dict[str, Any]:
        """The settings under which the fits on the page were made, for fitting further."""
        fits, space = self.fits(), self.workspace
        rules = fits.reindex(columns=["ratings"])["ratings"].dropna()
        return {
            "groups": space.options["groups"],
            "scale": recorded_scale(fits, space.scale),
            "network": recorded_network(fits, space.network) if space.family == "traits" else None,
            "ratings": next(iter(rules), "step"),
        }

    def choose_model(self, menu: Select) -> str:
        """Fill a menu with the fitted models that we know, and give the one chosen."""
        menu.options = {model_title(key): key for key in self.fits()["model"].unique() if key in REGISTRY}
        if not menu.options:
            raise InputError("None of these fits is of a model that Sociometer knows, so they can only be compared.")
        return menu.value

    def card(self, plot: Any, summary: str, title: str, opens: str | bool = False) -> PlotCard:
        """With `opens`, a click on a person's dot opens them, under that model if it is a key."""
        figure = pieces.render(plot)
        if opens:
            _on_click(figure, partial(self.workspace.open, "participants", model=None if opens is True else opens))
            summary += " Click a dot to open that person."
        label = self.label()
        return plot_card(figure, summary, title=f"{title} · {label}" if label else title)

    def label(self) -> str:
        """What the data have to be called wherever they are shown, if anything."""
        return provenance(self.workspace.main_table).label


def parameter_options(model: str, names: Any) -> dict[str, str]:
    """A menu's options, with the main parameters first."""
    declared = REGISTRY[model].parameters()
    return {parameter_title(model, name): name for name in sorted(names, key=lambda name: not declared[name].primary)}


def _on_click(figure: Any, open_person: Callable[[str], None]) -> None:
    dots = [each for each in figure.renderers if "participant" in each.data_source.data]
    figure.add_tools(TapTool(renderers=dots))
    figure.toolbar.active_tap = "auto"

    def clicked(attribute: str, old: Any, new: Any) -> None:
        chosen = [
            each.data_source.data["participant"][row] for each in dots for row in each.data_source.selected.indices
        ]
        if chosen:
            for each in dots:  # so that the same dot can be clicked again
                each.data_source.selected.indices = []
            open_person(str(chosen[0]))

    for each in dots:
        each.data_source.selected.on_change("indices", clicked)
