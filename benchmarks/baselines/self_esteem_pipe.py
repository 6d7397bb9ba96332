"""The Self-esteem page's five plots the usual way: DynamicMaps fed by one Pipe, and a callback that plays them.

It is given every fair advantage: the model runs once for each change, axes are fixed, and plots draw on canvas.
"""

import holoviews as hv
import numpy as np
import panel as pn
import panel_material_ui as pmui
from scipy.special import betaln

from sociometer.explorer import theme
from sociometer.models import get_model, get_scenario

hv.extension("bokeh")
TRIALS = int(pn.state.session_args.get("length", [b"192"])[0])
GRID = np.linspace(0.004, 0.996, 61)
feedback = get_scenario("published").deal(np.random.default_rng(0), TRIALS)
model = get_model("belief")()


def compute():
    person = model.simulate(feedback, np.random.default_rng(0))
    run = model.run(person)
    low, high = model.band(run)
    return run | {"low": low, "high": high, "x": np.arange(1, TRIALS + 1), "trials": person.trials}


def esteem(data):
    run, t = data
    x = run["x"][:t]
    band = hv.Area((x, run["low"][:t], run["high"][:t]), vdims=["y", "y2"]).opts(color=theme.SELF, alpha=0.2)
    ratings = hv.Scatter((x, run["trials"]["rating"][:t])).opts(color=theme.DATA, size=4)
    return band * hv.Curve((x, run["self_esteem"][:t])).opts(color=theme.SELF) * ratings


def errors(data):
    run, t = data
    x, error = run["x"][:t], run["prediction_error"][:t]
    colours = np.where(error > 0, theme.APPROVAL, theme.DISAPPROVAL)
    tips = hv.Scatter((x, error, colours), vdims=["y", "colour"]).opts(color="colour", size=6, marker="triangle")
    return hv.Segments((x, 0 * x, x, error), ["x", "y", "x1", "y1"]).opts(color=theme.MUTED) * tips


def predictions(data):
    run, t = data
    group, points = run["trials"]["group"][:t], np.column_stack([run["x"], run["p_approve"]])[:t]
    dots = hv.Scatter((*points.T, np.take(theme.CATEGORIES, group)), vdims=["y", "colour"]).opts(color="colour", size=5)
    return hv.Path([points[group == each] for each in range(4)]).opts(color=theme.MUTED) * dots


def response(data):
    run, t = data
    now = hv.Scatter([(model.latent(run)[t - 1], run["self_esteem"][t - 1])]).opts(color=theme.SELF, size=11)
    return hv.Curve((GRID, model.response(GRID))).opts(color=theme.SELF) * now


def beliefs(data):
    run, t = data
    rows = [*run["state"][t].T, (run["self_alpha"][t - 1], run["self_beta"][t - 1])]
    densities = [np.exp((a - 1) * np.log(GRID) + (b - 1) * np.log1p(-GRID) - betaln(a, b)) for a, b in rows]
    shapes = [{"x": GRID, "y": 4 - row + np.minimum(0.2 * density, 0.9)} for row, density in enumerate(densities)]
    return hv.Polygons(shapes).opts(color=theme.SELF, alpha=0.4)


pipe = hv.streams.Pipe(data=(compute(), TRIALS))
slider = pmui.FloatSlider(label="Memory for surprises", start=0, end=0.99, step=0.01, value=0.6, width=260)
button = pmui.Button(label="Play")
player = pn.state.add_periodic_callback(lambda: pipe.send((pipe.data[0], pipe.data[1] % TRIALS + 1)), 16, start=False)


def move(event):
    model.zeta = event.new
    pipe.send((compute(), pipe.data[1]))


def toggle(event):
    player.running = not player.running
    button.label = "Pause" if player.running else "Play"


def plot(function, width, height, xlim, ylim):
    options = theme.plot_options(height, responsive=False, width=width, xlim=xlim, ylim=ylim)
    return pn.pane.HoloViews(hv.DynamicMap(function, streams=[pipe]).opts(**options), linked_axes=False, margin=0)


slider.param.watch(move, "value")
button.on_click(toggle)
span = (0, TRIALS)
left = plot(esteem, 720, 225, span, (0, 1)), plot(errors, 720, 140, span, (-1, 1))
right = plot(response, 300, 225, (0, 1), (0, 1)), plot(beliefs, 300, 315, (0, 1), (0, 5))
columns = pn.Column(slider, button), pn.Column(*left, plot(predictions, 720, 140, span, (0, 1))), pn.Column(*right)
pmui.Page(main=[pn.Row(*columns)], busy_indicator=None).servable()
