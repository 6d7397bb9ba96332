"""Bokeh views that are built once and played in the browser."""
