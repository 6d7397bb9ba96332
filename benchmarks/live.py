"""Times live pages in a real browser, each beside the same plots built as DynamicMaps fed by a Pipe.

A page is a script for `panel serve`, with a slider and a button called Play that turns into Pause. Every time is
taken inside the browser, from the input event to the end of the last drawing of a Bokeh plot that follows it.
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from browsing import chromium, new_tab
from measuring import HERE, panel_serve, row, table

MOVES = 12
PLAY_SECONDS = 2.5
DRAG_SECONDS = 2

# Notes the end of each drawing, by plot, and each input. A repaint that draws nothing does not count.
INSTRUMENT = """() => {
  const log = (window.benchmark = { paints: [], input: 0 });
  const { prototype } = Bokeh.require("models/plots/plot_canvas").PlotView;
  const paint = prototype._actual_paint;
  prototype._actual_paint = function () {
    const draws = this._invalidate_all || this._invalidated_painters.size > 0;
    paint.call(this);
    if (draws) log.paints.push([this.model.id, performance.now()]);
  };
  for (const kind of ["keydown", "pointermove"]) addEventListener(kind, (event) => (log.input = event.timeStamp), true);
}"""

# Waits for a drawing after the last input, and then for `quiet` ms without one. Gives the time between the two.
SETTLE = """async (quiet) => {
  const log = window.benchmark;
  const started = performance.now();
  const last = () => log.paints.at(-1)?.[1] ?? 0;
  while (last() < log.input || performance.now() - last() < quiet) {
    if (performance.now() - started > 30000) throw new Error("The plots did not change, or did not settle.");
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return log.paints.splice(0).at(-1)[1] - log.input;
}"""

# Drawings a second of the plot that is drawn least.
RATE = """async (seconds) => {
  const log = window.benchmark;
  log.paints.length = 0;
  const started = performance.now();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  const counts = Object.values(Object.groupBy(log.paints, ([plot]) => plot)).map((paints) => paints.length);
  return counts.length ? (1000 * Math.min(...counts)) / (performance.now() - started) : 0;
}"""


def fastest(page):
    """Our player, set to move at least one trial on every frame of a 60 Hz screen."""
    page.get_by_role("combobox", name="Speed").select_option("60")


@dataclass(frozen=True)
class App:
    """`slider` is the accessible name of the slider to move. `prepare(page)` runs once the page is drawn."""

    script: Path
    slider: str
    query: str = ""
    prepare: Callable = lambda page: None


@dataclass(frozen=True)
class Timings:
    slider_ms: float
    frames: float
    backlog_ms: float


def slider_to_paint(page, slider):
    slider.focus()
    times = []
    for move in range(MOVES + 2):
        page.keyboard.press("ArrowLeft" if move % 4 < 2 else "ArrowRight")
        times.append(page.evaluate(SETTLE, 300))
    return statistics.median(times[2:])  # the first moves warm up both sides


def backlog(page, slider):
    """How long the plots go on changing after a fast drag ends."""
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()  # of the whole track, or of a Material slider's thumb
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    deadline, step = time.monotonic() + DRAG_SECONDS, 0
    while time.monotonic() < deadline:
        step += 1
        page.mouse.move(x - 60 + 4 * abs(step % 60 - 30), y)
    page.mouse.move(x + 90, y)  # somewhere new, so that the drag ends with a change
    page.mouse.up()
    return page.evaluate(SETTLE, 800)


def playback(page):
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(300)
    return page.evaluate(RATE, PLAY_SECONDS)


def measure(browser, address, app):
    page = new_tab(browser)
    page.goto(f"{address}/{app.script.stem}?{app.query}")
    slider = page.get_by_role("slider", name=app.slider)
    slider.wait_for(state="attached")
    page.wait_for_function("Bokeh.documents[0].is_idle")
    app.prepare(page)
    page.wait_for_timeout(1000)
    page.evaluate(INSTRUMENT)
    slider_ms, backlog_ms, frames = slider_to_paint(page, slider), backlog(page, slider), playback(page)
    if (pause := page.get_by_role("button", name="Pause", exact=True)).count():
        pause.dispatch_event("click")
    page.wait_for_timeout(300)
    page.close()
    return Timings(slider_ms, frames, backlog_ms)


def cases():
    """Each label with our `App` and the baseline's, if there is one."""
    apps, baselines, slider = HERE.parent / "apps", HERE / "baselines", "Memory for surprises"
    for trials in (192, 2000):
        query = f"length={trials}"
        ours = App(apps / "self_esteem.py", slider, query, fastest)
        yield f"Self-esteem, {trials:,} trials", ours, App(baselines / "self_esteem_pipe.py", slider, query)
    slider = "Learning from good news"
    # The page's own task would be over within the time measured, so it goes round twice.
    ours = App(apps / "trait_network.py", slider, "length=296", fastest)
    yield "Trait network, 148 traits", ours, App(baselines / "trait_network_pipe.py", slider)
    yield "Trait network, 1,000 traits", App(HERE / "large_network.py", slider, prepare=fastest), None


def main():
    scripts = dict.fromkeys(app.script for _, *pair in cases() for app in pair if app)
    table("Page", "Measure", "Sociometer", "DynamicMap and Pipe", "Advantage")
    with panel_serve(*scripts) as (address, _), chromium() as browser:
        for label, app, baseline in cases():
            ours, theirs = measure(browser, address, app), baseline and measure(browser, address, baseline)
            for title, name, advantage in (
                ("Slider to paint, median ms", "slider_ms", lambda a, b: b / a),
                ("Playback, frames/s", "frames", lambda a, b: a / b),
                ("Last paint after a fast drag, ms", "backlog_ms", None),
            ):
                a, b = getattr(ours, name), theirs and getattr(theirs, name)
                ratio = f"{advantage(a, b):.1f}" if advantage and b else ""
                row(label, title, f"{a:.0f}", "" if b is None else f"{b:.0f}", ratio)
