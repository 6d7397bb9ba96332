"""A real Chromium, and how long a tab takes to finish what it was asked to do."""

import os
import shutil
import time
from contextlib import contextmanager, suppress

import psutil
from measuring import Cost, Peak
from playwright.sync_api import sync_playwright

QUIET_SECONDS = 0.4

# Bokeh gives each view a shadow root, and clears a canvas before it paints. Either counts as drawing, which ends with
# the frame that shows it. A message from the server counts as hearing.
WATCH = """{
  const log = (window.activity = { drawn: 0, heard: 0 });
  const times = (window.firstDrawn = new Map());
  const pending = [];
  const note = () => {
    log.drawn = performance.now();
    for (const element of pending.splice(0)) if (!times.has(element)) times.set(element, log.drawn);
  };
  const drawn = (element) => pending.push(element) === 1 && requestAnimationFrame(() => setTimeout(note));
  const idle = setInterval(() => {
    if (window.Bokeh?.documents?.[0]?.is_idle) clearInterval(idle), (window.idleAt = performance.now());
  }, 10);
  for (const [{ prototype }, name] of [[Element, "attachShadow"], [CanvasRenderingContext2D, "clearRect"]]) {
    const original = prototype[name];
    prototype[name] = function (...values) { drawn(this.canvas ?? this); return original.apply(this, values); };
  }
  window.WebSocket = class extends WebSocket {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", () => (log.heard = performance.now()));
    }
  };
  for (const kind of ["click", "input"]) addEventListener(kind, () => (log.asked ??= performance.now()), true);
}"""

# The seconds until Bokeh called the document drawn, and every plot whose middle is in the window had been painted.
FIRST_SCREEN = """() => Math.max(idleAt / 1000, ...[...firstDrawn].map(([element, time]) => {
  const { top, height } = element.getBoundingClientRect();
  return element instanceof HTMLCanvasElement && height > 0 && top + height / 2 < innerHeight ? time / 1000 : 0;
}))"""


@contextmanager
def chromium():
    found = os.environ.get("SOCIOMETER_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=["--disable-background-networking"])
        yield browser
        browser.close()


def new_tab(browser, **options):
    """A new visitor's tab, with nothing cached."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, **options)
    page.set_default_timeout(120_000)
    return page


def watched_tab(browser):
    """A tab whose drawing is timed. A network's ripple is left out: it is an animation, and nobody waits for it."""
    page = new_tab(browser, reduced_motion="reduce")
    page.add_init_script(WATCH)
    return page


def _cpu_of_children():
    spent = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            spent += sum(child.cpu_times()[:2])
    return spent


def settle(page):
    """Wait until the tab, the browser and the servers are all at rest, and give the times of the last activity."""
    before, used = None, 0
    while True:
        now, spent = page.evaluate("activity"), _cpu_of_children()
        resting = now == before and 0 <= spent - used < QUIET_SECONDS / 4
        if resting and not page.get_by_role("progressbar", name="Progress", exact=True).count():
            return now
        before, used = now, spent
        time.sleep(QUIET_SECONDS)


def opening_cost(page, server, url):
    """From asking for an address to the end of the last drawing."""
    with Peak(server) as peak:
        page.goto(url, wait_until="commit")
        page.wait_for_function("window.idleAt", polling=200)
        drawn = max(settle(page)["drawn"], page.evaluate("idleAt"))
    return Cost(drawn / 1000, peak.megabytes)


def action_cost(page, server, action):
    """From the user's action to the last drawing or message that follows it."""
    with Peak(server) as peak:
        began = page.evaluate("(delete activity.asked, performance.now())")
        action(page)
        last = settle(page)
    seconds = (max(last["drawn"], last["heard"]) - last.get("asked", began)) / 1000
    if seconds <= 0:
        raise RuntimeError("The page did not answer.")
    return Cost(seconds, peak.megabytes)
