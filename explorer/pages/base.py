"""What every page has in common, and how pages replace one another."""

from functools import cached_property
from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.layout import note
from sociometer.explorer.notebook import load_scripts
from sociometer.explorer.pages import page_class
from sociometer.explorer.workspace import READING, SETTINGS, Workspace
from sociometer.models.errors import InputError

DATA_SETTINGS = (*SETTINGS, *READING)


class Page(pn.viewable.Viewer):
    """A page of the explorer, which also displays alone in a notebook.

    `trials`, `fits` and `people` are DataFrames or paths. The settings are `scale`, `groups`, `network` and `label`
    and the options of `read_trials` for the data, `participant` and `model` to open on, and the page's own parameters.
    """

    key: ClassVar[str]
    title: ClassVar[str]

    def __init__(
        self,
        trials: Any = None,
        fits: Any = None,
        people: Any = None,
        *,
        workspace: Workspace | None = None,
        **settings: Any,
    ) -> None:
        self.workspace = Workspace() if workspace is None else workspace
        about_data = {name: settings.pop(name) for name in DATA_SETTINGS if name in settings}
        self.workspace.load(trials, fits, people, **about_data)
        self._opening = {k: settings.pop(k) for k in ("participant", "model") if k in settings and k not in self.param}
        self._stack: PageStack | None = None
        super().__init__(**settings)

    def build(self) -> Any:
        """Make the page's layout. Called once, when it is first needed."""
        raise NotImplementedError

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        """Turn to a participant of the workspace, a model, or both. Called after `build`."""

    @cached_property
    def layout(self) -> pn.viewable.Viewable:
        """The built page."""
        layout: Any = pn.panel(self.build())
        self.__dict__["layout"] = layout  # stored already, because `show` may ask for it
        if self._opening:
            self.show(self._opening.get("participant"), self._opening.get("model"))
        return layout

    def __panel__(self) -> pn.viewable.Viewable:
        if self.workspace.opener is None:
            self._stack = PageStack(self.workspace, home=self)
            self._stack.open(self.key)
        return self.layout if self._stack is None else self._stack.layout

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        load_scripts()
        return super()._repr_mimebundle_(include, exclude)


class PageStack:
    """Shows one of a workspace's pages at a time, and keeps the others as they were left.

    With `home`, a page that is displayed alone, there is no navigation bar, so other pages get a way back to it.
    """

    def __init__(self, workspace: Workspace, home: Page | None = None) -> None:
        self.workspace = workspace
        self.home = home
        self.pages = {} if home is None else {home.key: home}
        self.layout = pn.Column(sizing_mode="stretch_width")
        workspace.opener = self.open

    def open(self, key: str, participant: str | None = None, model: Any = None) -> None:
        if key not in self.pages:
            self.pages[key] = page_class(key)(workspace=self.workspace)
        page = self.pages[key]
        objects = [*self._way_back(key), page.layout]
        if participant is not None or model is not None:
            try:
                page.show(participant, model)
            except InputError as error:
                objects.insert(0, note(str(error)))
        self.layout.objects = objects
        self.workspace.page = key

    def _way_back(self, key: str) -> list[pn.viewable.Viewable]:
        home = self.home
        if home is None or key == home.key:
            return []
        label = f"Back to {home.title}"
        return [pmui.Button(label=label, icon="arrow_back", variant="text", on_click=lambda _: self.open(home.key))]
