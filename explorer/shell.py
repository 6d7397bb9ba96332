"""The frame around the pages in a browser tab: navigation, theme, and the end of the visit."""

from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui
import param
from bokeh.document import Document
from panel.io.resources import LOCAL_DIST
from panel.util import edit_readonly

from sociometer.explorer.controls.script import Script, component, served_document, stylesheet
from sociometer.explorer.logs import keep_data_out_of_logs
from sociometer.explorer.pages import PAGES
from sociometer.explorer.pages.base import PageStack
from sociometer.explorer.theme import THEME_CONFIG
from sociometer.explorer.workspace import Workspace

_COMPACT_HEADER = {
    "& .MuiToolbar-root": {"minHeight": "48px"},
    "& .title": {"fontSize": "1.2rem", "fontWeight": 700, "marginRight": "8px"},
    "& .header": {"backgroundColor": "#2f2570", "backgroundImage": "none", "color": "#fff", "boxShadow": "none"},
    "& .header .MuiLinearProgress-root": {"display": "none"},
    "& .main": {"padding": 0, "backgroundColor": "background.default"},
    "& .main-content": {"padding": "8px"},
    "& .header .MuiToolbar-root > .MuiBox-root:last-of-type": {"minWidth": 0},
}


class Navigation(Script):
    """The links to the pages. It keeps the address and the browser's history in step with the page on show."""

    titles = param.Dict()
    value = param.String()
    unsaved = param.Boolean(False, doc="Whether a reload would lose data that the visitor has loaded or fitted.")

    _esm = component("renderNavigation", "navigation")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("navigation")]


def shell(key: str, workspace: Workspace | None = None) -> pmui.Page:
    """Everything for one visitor, opened on the page with this key."""
    keep_data_out_of_logs()
    pn.extension()  # with none named, so that no page pays for scripts that another app in the process has loaded
    workspace = Workspace() if workspace is None else workspace
    workspace.dark = pn.config.theme == "dark"
    if (document := served_document()) is not None:
        document.on_session_destroyed(lambda context: _end_visit(document, workspace))
        # Panel sets this as it sends the page. A session made afresh for a late connection would ask a CDN instead.
        document.template_variables.setdefault("dist_url", LOCAL_DIST)
    stack = PageStack(workspace)
    with workspace.param.update(query=_query()):
        stack.open(key)

    frame = pmui.Page(
        title="Sociometer",
        site_url="",  # a link here would reload the tab, and lose its data
        header=[_navigation(workspace)],
        main=[stack.layout],
        sx=_COMPACT_HEADER,
        theme_config=THEME_CONFIG,
        busy_indicator=None,
    )
    with edit_readonly(frame):
        frame.busy = False  # unlinks it from the process-wide flag, which would tell every visitor of every click
    frame.param.watch(lambda event: workspace.param.update(dark=event.new), "dark_theme")
    return frame


def _end_visit(document: Document, workspace: Workspace) -> None:
    workspace.clear()
    # Bokeh leaves callbacks that never ran on a destroyed document, which a timer may keep alive. They can hold a
    # job, and so its trials. The public way to remove one fails once the document is destroyed.
    document.callbacks._session_callbacks.clear()


def _query() -> dict[str, str]:
    return {name: values[-1].decode("utf-8", "replace") for name, values in pn.state.session_args.items()}


def _navigation(workspace: Workspace) -> Navigation:
    titles = {key: entry.title for key, entry in PAGES.items()}
    navigation = Navigation(titles=titles, value=workspace.page, margin=0, styles={"min-width": "0"})

    def follow(event: Any) -> None:
        if event.data in PAGES and event.data != workspace.page:
            workspace.open(event.data)

    navigation.on_msg(follow)
    workspace.param.watch(lambda event: navigation.param.update(value=event.new), "page")
    workspace.param.watch(
        lambda *_: navigation.param.update(unsaved=workspace.is_private), ["trials", "fits", "people"]
    )
    return navigation
