"""Take a screenshot of every page into docs/images, and make the home page's pictures in assets/home.

Run `python docs/screenshots.py`, or name the pages to take. It needs the `test` extra, and Chromium.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from sociometer.explorer.pages import PAGES

ROOT = Path(__file__).resolve().parent.parent
WINDOW = {"width": 1366, "height": 768}
PATIENCE = 180_000  # milliseconds; the first use of each model compiles it

#: Each of the home page's pictures: the address that shows it, and the title of its plot there.
PICTURES = {
    "teachers": ("lessons?lesson=one-remark", "network"),
    "clinicians": ("clinic?", "with the model"),
    "researchers": ("study?", "person"),
}
# Lifts a plot's card out of the page, at the shape that the home page gives a picture.
ALONE = "position: fixed; inset: 100px auto auto 100px; z-index: 9; width: 494px; height: 334px; border: 0"


@contextmanager
def explorer():
    """The address of an explorer with no downloaded data, so that no picture shows anyone else's."""
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "sociometer.explorer.cli", "--no-browser"]
        log = Path(empty, "log")
        with log.open("wb") as output:
            server = subprocess.Popen(
                command, env=os.environ | {"SOCIOMETER_DATA": empty}, stdout=output, stderr=output
            )
        try:
            while not (found := re.search(r"http://127\.0\.0\.1:\d+", log.read_text("utf-8", "replace"))):
                try:
                    server.wait(0.2)
                except subprocess.TimeoutExpired:
                    continue
                raise SystemExit(f"The explorer did not start:\n{log.read_text('utf-8', 'replace')}")
            yield found[0]
        finally:
            server.kill()
            server.wait()


def settle(page):
    """Wait until no work is in progress and the page has stopped changing."""
    earlier = None
    for _ in range(60):
        page.wait_for_timeout(1000)
        expect(page.get_by_role("progressbar", name="Progress")).to_have_count(0, timeout=PATIENCE)
        if (now := page.screenshot()) == earlier:
            return
        earlier = now
    raise SystemExit(f"{page.url} never came to rest.")


def visit(page, address):
    page.goto(address)
    page.wait_for_function("window.Bokeh?.documents?.[0]?.is_idle")
    if "/lessons" in address:  # a lesson hides its run until the learner has predicted
        page.get_by_role("radio").first.check()
        page.get_by_role("button", name="Run it").click()
        page.get_by_text(re.compile(r"^Trial ([1-9]\d*) of \1$")).wait_for()
    page.mouse.move(0, 0)
    settle(page)


def make_pictures(page, site):
    for name, (address, title) in PICTURES.items():
        for theme in ("light", "dark"):
            visit(page, f"{site}/{address}&theme={'dark' if theme == 'dark' else 'default'}")
            card = page.locator(".card", has=page.locator(".title", has_text=title)).first
            card.evaluate("(card, style) => (card.style.cssText = style)", ALONE)
            card.locator(".header").evaluate("(header) => (header.style.cssText = 'height: 24px; opacity: 0')")
            card.locator(".summary").evaluate("(summary) => summary.remove()")
            settle(page)
            picture = Image.open(io.BytesIO(card.locator(".plot").screenshot())).convert("RGB")
            picture.thumbnail((720, 720), Image.Resampling.LANCZOS)
            picture.save(ROOT / "assets" / "home" / f"{name}-{theme}.webp", quality=80, method=6)


def take_screenshot(page, site, key):
    visit(page, f"{site}/{key}")
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    path = ROOT / "docs" / "images" / f"{key}.png"
    path.parent.mkdir(exist_ok=True)
    shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} kB")


def main(keys):
    if unknown := set(keys) - set(PAGES):
        raise SystemExit(f"There is no page {', '.join(unknown)}. Choose from {', '.join(PAGES)}.")
    with explorer() as site, sync_playwright() as playwright:
        path = os.environ.get("SOCIOMETER_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path)

        def tab(scale):
            page = browser.new_page(viewport=WINDOW, device_scale_factor=scale)
            page.set_default_timeout(PATIENCE)
            return page

        if "home" in keys:  # first, since the home page shows them
            with tab(2) as page:
                make_pictures(page, site)
        with tab(1) as page:
            for key in keys:
                take_screenshot(page, site, key)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PAGES))
