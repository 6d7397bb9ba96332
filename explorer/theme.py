"""The product's look: one palette, one kind of figure, and the Material theme around them.

Every colour here is mid-toned, so it reads on the light and the dark theme alike. A Material page recolours
backgrounds, axes and text in the browser. Figures start with its light values, which saves a second layout.
"""

from typing import Any

from bokeh.models import Plot
from bokeh.plotting import figure as bokeh_figure

# Okabe and Ito's hues, which stay apart under the common kinds of colour blindness.
APPROVAL = "#1c7fc4"
DISAPPROVAL = "#d95f0e"
CATEGORIES = ("#009e73", "#46a8e0", "#e69f00", "#cc79a7", "#7f6ad9", "#a6761d", "#d95f0e", "#7d8594")
SELF = "#7a5cdb"  # self-esteem, and a model's account in general
DATA = "#737b8a"  # what a person answered
PINNED = "#c2850c"  # a run kept for comparison, or a what-if
MUTED = "#9aa1ad"  # reference lines and edges
DIVERGING = ("#b84a06", "#e07b2e", "#f2b583", "#d9d9de", "#93c4e8", "#3f97d3", "#12639e")  # disapproval to approval

APPROVAL_MARKER = "triangle"
DISAPPROVAL_MARKER = "inverted_triangle"
MARKERS = ("circle", "square", "diamond", "star", "plus", "hex", "triangle_pin", "square_pin")
DASHES = ((), (7, 3), (2, 2), (7, 3, 2, 3))

FONT = "Roboto, system-ui, sans-serif"
PAPER = "#fff"


def _material(primary: str, page: str, paper: str) -> dict[str, Any]:
    return {
        "components": {"MuiAppBar": {"styleOverrides": {"root": {"boxShadow": "none"}}}},
        "chart_style": "standard",  # the default style removes the axis lines
        "palette": {"primary": {"main": primary}, "background": {"default": page, "paper": paper}},
        "shape": {"borderRadius": 8},
        "typography": {"fontFamily": FONT, "button": {"textTransform": "none"}},
    }


THEME_CONFIG = {"light": _material("#5740c2", "#f5f5fa", PAPER), "dark": _material("#b3a2ff", "#121218", "#1d1d26")}


def colour(index: int) -> str:
    """The colour of a group, a community or a person, by its position."""
    return CATEGORIES[index % len(CATEGORIES)]


def style(plot: Plot) -> None:
    """Give a Bokeh plot the house style."""
    line, text, muted = "rgba(0, 0, 0, 0.5)", "rgba(0, 0, 0, 0.87)", "rgba(0, 0, 0, 0.6)"
    plot.update(outline_line_color=None, background_fill_color=PAPER, border_fill_color=PAPER)
    plot.toolbar.logo = None
    for axis in plot.axis:
        axis.update(
            axis_line_color=line,
            major_tick_line_color=line,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=line,
            minor_tick_line_alpha=0,
            major_label_text_color=muted,
            major_label_text_font=FONT,
            major_label_text_font_size="0.925em",
            axis_label_text_color=text,
            axis_label_text_font=FONT,
            axis_label_text_font_size="1em",
            axis_label_text_font_style="normal",
            axis_label_standoff=12,
        )
    for grid in plot.grid:
        if grid.grid_line_color is not None:
            grid.grid_line_color = "rgba(0, 0, 0, 0.1)"


def figure(x_label: str | None = None, y_label: str | None = None, **options: Any) -> bokeh_figure:
    """A figure in the house style, with no tools, that fills the space it is given."""
    defaults: dict[str, Any] = {"tools": "", "toolbar_location": None, "sizing_mode": "stretch_both", "min_border": 8}
    defaults |= {"x_axis_label": x_label, "y_axis_label": y_label}
    plot = bokeh_figure(**defaults | options)
    plot.xgrid.grid_line_color = None
    style(plot)
    return plot


def _style_holoviews(plot: Any, _element: Any) -> None:
    # Canvas, because WebGL crawls without a GPU and cannot be exported as SVG.
    plot.state.output_backend = "canvas"
    style(plot.state)
    for renderer in plot.state.renderers:  # most of a plot's models would be looks that it never takes
        renderer.update(selection_glyph=None, nonselection_glyph=None)
        if not plot.state.legend:
            renderer.muted_glyph = None


def plot_options(height: int = 300, **options: Any) -> dict[str, Any]:
    """House options for a HoloViews element or overlay: `curve.opts(**plot_options(xlabel="Trial"))`.

    Loads HoloViews' Bokeh backend if need be, and changes none of its defaults.
    """
    import holoviews.plotting.bokeh  # noqa: F401

    hooks = [_style_holoviews, *options.pop("hooks", [])]
    defaults: dict[str, Any] = {
        "responsive": True,
        "toolbar": None,
        "active_tools": [],
        "show_grid": True,
        "shared_axes": False,
    }
    return {**defaults, "height": height, "hooks": hooks, "backend": "bokeh", **options}
