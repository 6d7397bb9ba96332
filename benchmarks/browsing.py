"""A real Chromium, and how long a tab takes to finish what it was asked to do."""

import os
import shutil
import time
from contextlib import contextmanager

from measuring import Cost, Peak
from playwright.sync_api import sync_playwright

QUIET_SECONDS = 0.4

# Bokeh gives each view a shadow root, and clears a canvas before it paints. Either counts as drawing, which ends with
# the frame that shows it. A message from the server counts as hearing.
WATCH = """{
  const log = (window.activity = { drawn: 0, heard: 0 });
  let waiting = false;
  const drawn = () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => setTimeout(() => ((waiting = false), (log.drawn = performance.now()))));
  };
  for (const [{ prototype }, name] of [[Element, "attachShadow"], [CanvasRenderingContext2D, "clearRect"]]) {
    const original = prototype[name];
    prototype[name] = function (...values) { drawn(); return original.apply(this, values); };
  }
  window.WebSocket = class extends WebSocket {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", () => (log.heard = performance.now()));
    }
  };
  for (const kind of ["click", "change"]) addEventListener(kind, () => (log.asked ??= performance.now()), true);
  addEventListener("input", () => (log.asked ??= performance.now()), true);
}"""


@contextmanager
def chromium():
    found = os.environ.get("SOCIOMETER_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=["--disable-background-networking"])
        yield browser
        browser.close()


def new_tab(browser):
    """A new visitor's tab, with nothing cached."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    return page


def watched_tab(browser):
    page = new_tab(browser)
    page.add_init_script(WATCH)
    return page


def settle(page, server):
    """Wait until both the tab and the server's process are at rest, and give the times of the tab's last activity."""
    before, used = None, 0
    while True:
        now, spent = page.evaluate("activity"), sum(server.cpu_times()[:2])
        if now == before and spent - used < QUIET_SECONDS / 8:
            return now
        before, used = now, spent
        time.sleep(QUIET_SECONDS)


def opening_cost(page, server, url):
    """From asking for an address to the end of the last drawing."""
    with Peak(server) as peak:
        page.goto(url, wait_until="commit")
        page.wait_for_function("window.Bokeh?.documents?.[0]?.is_idle", polling=200)
        drawn = settle(page, server)["drawn"]
    return Cost(drawn / 1000, peak.megabytes)


def action_cost(page, server, action):
    """From the user's action to the last drawing or message that follows it."""
    with Peak(server) as peak:
        began = page.evaluate("(delete activity.asked, performance.now())")
        action(page)
        last = settle(page, server)
    seconds = (max(last["drawn"], last["heard"]) - last.get("asked", began)) / 1000
    if seconds <= 0:
        raise RuntimeError("The page did not answer.")
    return Cost(seconds, peak.megabytes)
