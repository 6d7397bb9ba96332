"""A real Chromium and a real server. Every page is checked for outside requests and errors as it is used."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE = 90  # seconds; generous, because the first use of each model compiles it
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
EXPLORER = (sys.executable, "-m", "sociometer.explorer.cli", "--no-browser")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE * 500)


# Not for the session: Playwright holds an event loop open, under which tests without a browser would behave otherwise.
@pytest.fixture(scope="module")
def browser():
    """The browser named by SOCIOMETER_BROWSER, or else one on PATH, or else Playwright's own."""
    path = os.environ.get("SOCIOMETER_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no browser would start: install Chromium, or set SOCIOMETER_BROWSER to its path")
        yield chromium
        chromium.close()


class Server(str):
    """A server's address, with no closing slash. It also has `.process` and `.log`."""


def wait_until_ready(process, log, ready):
    deadline = time.monotonic() + 3 * PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"http://(?:127\.0\.0\.1|localhost):(\d+)", log.read_text("utf-8", "replace")):
            address = f"http://127.0.0.1:{found[1]}"
            try:
                if ready:
                    urlopen(address + ready, timeout=PATIENCE).close()
                return address
            except OSError:
                pass
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{log.read_text('utf-8', 'replace')}")


@pytest.fixture(scope="session")
def serving(tmp_path_factory, serve_folder):
    @contextmanager
    def serve(*arguments, downloads=None, env=None, command=EXPLORER, cwd=None, ready="/static/js/bokeh.min.js"):
        folder = tmp_path_factory.mktemp("server")
        environment = os.environ | {
            "SOCIOMETER_DATA": str(folder / "data"),
            "SOCIOMETER_MIRROR": serve_folder(downloads or folder / "nothing"),
            "SOCIOMETER_DEBUG": "1",
        }
        log = folder / "server.log"
        with log.open("wb") as output:
            words = [str(word) for word in (*command, *arguments)]
            process = subprocess.Popen(words, env=environment | (env or {}), cwd=cwd, stdout=output, stderr=output)
        try:
            server = Server(wait_until_ready(process, log, ready))
            server.process, server.log = process, log
            yield server
        finally:
            process.kill()
            process.wait()

    return serve


@pytest.fixture(scope="session")
def shared_server(serving):
    with serving() as server:
        yield server


@pytest.fixture
def server(browser, request):
    """The desktop explorer, shared by all tests, with nothing to download. A traceback in its log fails the test."""
    shared = request.getfixturevalue("shared_server")  # asked for late, so that it is not started without a browser
    start = shared.log.stat().st_size
    yield shared
    written = shared.log.read_bytes()[start:].decode("utf-8", "replace")
    assert "Traceback" not in written, written


@pytest.fixture
def start_server(serving):
    """Starts a server of the test's own: `start_server(*arguments, downloads=published, env={...})`."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture
def new_page(browser):
    """Opens a tab for a new visitor. Options go to Playwright's context, such as `viewport` or `has_touch`.

    The test fails if the tab asked for an outside address, or has anything left in its list of `.errors`.
    """
    pages, outside = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in ("127.0.0.1", "localhost"):
            outside.append(request.url)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        context.set_default_timeout(PATIENCE * 1000)
        context.on("request", note_request)
        page = context.new_page()
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        pages.append(page)
        return page

    yield open_page
    errors = [error for page in pages for error in page.errors]
    for page in pages:
        page.context.close()
    assert not outside
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def painted():
    """`painted(page)` waits until Bokeh has drawn the document."""
    return lambda page: page.wait_for_function("window.Bokeh?.documents?.[0]?.is_idle")


@pytest.fixture
def visit(server, page, painted):
    """`visit("study?theme=dark")` opens that address on the shared server, and returns the painted page."""

    def go(address=""):
        page.goto(f"{server}/{address.lstrip('/')}")
        painted(page)
        return page

    return go


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` lists the serious and critical accessibility findings, apart from the rules in `ignore`."""

    def findings(page, ignore=()):
        violations = Axe().run(page).response["violations"]
        return [
            f"{violation['id']}: {node['html'][:200]}"
            for violation in violations
            if violation["impact"] in ("serious", "critical") and violation["id"] not in ignore
            for node in violation["nodes"]
        ]

    return findings
