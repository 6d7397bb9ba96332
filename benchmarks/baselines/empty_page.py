"""A Material page with one empty plot: the least that any page of ours could cost."""

import panel_material_ui as pmui
from bokeh.plotting import figure

plot = figure(height=400, sizing_mode="stretch_width", x_range=(0, 1), y_range=(0, 1))
plot.line([], [])
pmui.Page(title="Empty", main=[plot]).servable()
