"""The Trait network page's four plots the usual way: DynamicMaps fed by one Pipe, and a callback that plays them.

It is given every fair advantage: the model runs once for each change, paths are found beforehand, the edges are a
static layer, axes are fixed, plots draw on canvas, and it draws no arrowheads, halos or names.
"""

import holoviews as hv
import numpy as np
import panel as pn
import panel_material_ui as pmui

from sociometer.explorer import theme
from sociometer.explorer.live.trait_setup import simulated_task
from sociometer.explorer.plots import network_parts
from sociometer.models import get_model, get_network
from sociometer.models.traits.layout import layout, paths

hv.extension("bokeh")
network, model = get_network(), get_model("mixture")()
person = simulated_task(network, trials=296)
TRIALS, CHOSEN = len(person.trials), network.outdegree.argmax()
nodes, points = network_parts.nodes(network), layout(network).points
before, reach = paths(network, "backward", np.arange(len(points))), model.reach(network)
members = network.community_index[:, None] == np.arange(len(network.community_names))


def compute():
    every = model.expectations(person)
    return every | {"means": every["expectation"] @ (members / members.sum(axis=0))}


def ripple(data):
    run, t = data
    trait = person.trials["trait"][t - 1]
    reached = np.flatnonzero(before[trait] >= 0)
    ends = (*points[before[trait, reached]].T, *points[reached].T, reach[trait, reached])
    lines = hv.Segments(ends, ["x", "y", "x1", "y1"], "share").opts(color=theme.APPROVAL, alpha="share")
    traits = hv.Points((*points.T, nodes["radius"] * 55, run["expectation"][t]), vdims=["size", "value"])
    return lines * traits.opts(size="size", color="value", cmap=network_parts.PALETTE, clim=(1, 7))


def lines(columns, t):
    curves = [{"x": np.arange(t + 1), "y": y[: t + 1], "colour": theme.colour(i)} for i, y in enumerate(columns)]
    return hv.Contours(curves, vdims="colour").opts(color="colour", show_legend=False)


def chosen(data):
    run, t = data
    dots = hv.Scatter((np.arange(1, t + 1), person.trials["feedback"][:t])).opts(color=theme.DATA, size=4)
    return dots * lines([run[name][:, CHOSEN] for name in ("rlse", "simse", "expectation")], t)


def evidence(data):
    run, t = data
    return lines([run["familiarity"][:, CHOSEN], 20 * run["uncertainty"][:, CHOSEN]], t)


def communities(data):
    return lines(data[0]["means"].T, data[1])


def pane(plot, width, height, **options):
    options = theme.plot_options(height, responsive=False, width=width, **options)
    return pn.pane.HoloViews(plot.opts(**options), linked_axes=False, margin=0)


def chart(function, top):
    return pane(hv.DynamicMap(function, streams=[pipe]), 390, 170, xlim=(0, TRIALS), ylim=(0, top))


def set_rate(rate):
    model.alpha_pos = rate
    pipe.send((compute(), pipe.data[1]))


def play_or_pause(event):
    stepper.running = not stepper.running
    event.obj.label = "Pause" if stepper.running else "Play"


pipe = hv.streams.Pipe(data=(compute(), TRIALS))
stepper = pn.state.add_periodic_callback(lambda: pipe.send((pipe.data[0], pipe.data[1] % TRIALS + 1)), 16, start=False)
rate = pmui.FloatSlider(label="Learning from good news", start=0, end=1, step=0.01, value=0.3, width=260)
pn.bind(set_rate, rate, watch=True)
edges = hv.Segments(network_parts.edges(network), ["x0", "y0", "x1", "y1"]).opts(color=theme.MUTED, alpha=0.12)
xlim, ylim = np.transpose(layout(network).bounds()).tolist()
picture = pane(edges * hv.DynamicMap(ripple, streams=[pipe]), 630, 560, xlim=tuple(xlim), ylim=tuple(ylim))
controls = pn.Column(rate, pmui.Button(label="Play", on_click=play_or_pause))
charts = pn.Column(chart(chosen, 7), chart(evidence, 120), chart(communities, 7))
pmui.Page(main=[pn.Row(controls, picture, charts)], busy_indicator=None).servable()
