"""What a tab keeps while it is open, what it cannot see, and what is left when it closes."""

import re
import sys
import time

import pytest
from playwright.sync_api import expect

from sociometer.explorer.pages import PAGES
from sociometer.models import simulate

# The real server, with a thread beside it that counts what is alive whenever the test leaves a file to ask.
WATCHED = """
import gc, pathlib, threading, time
from sociometer.explorer import desktop
from sociometer.explorer.cli import main

def count():
    while True:
        time.sleep(0.1)
        if pathlib.Path("ask").exists():
            gc.collect()
            kinds = [type(item).__name__ for item in gc.get_objects()]
            jobs = sum(thread.name == "sociometer-job" for thread in threading.enumerate())
            pathlib.Path("answer").write_text(f"{kinds.count('Workspace')} {kinds.count('Receiver')} {jobs}")
            pathlib.Path("ask").unlink()

desktop.SESSION_GRACE_MS, desktop.SESSION_CHECK_MS = 3000, 300
threading.Thread(target=count, daemon=True).start()
main()
"""


def go_to(page, key):
    link = page.get_by_role("navigation", name="Pages").get_by_role("link", name=PAGES[key].title)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")


def upload(page, participants=2):
    trials = simulate("belief", participants=participants, trials=60, vary=True)
    data = trials.assign(participant=trials["participant"].str.replace("sim", "Zoë")).to_csv(index=False).encode()
    page.get_by_label("Drop files here").set_input_files({"name": "ours.csv", "mimeType": "text/csv", "buffer": data})
    page.get_by_role("button", name="Use these data").click()


def our_file(page):
    return page.get_by_text("ours.csv").locator("visible=true")


def test_data_and_settings_follow_their_tab_and_reach_no_other(visit, new_page, server, painted):
    page = visit("self_esteem")
    zeta = page.get_by_role("spinbutton", name="Memory for surprises")
    page.get_by_role("slider", name="Memory for surprises").press("Home")
    expect(zeta).to_have_value("0")
    go_to(page, "participants")
    upload(page)
    expect(our_file(page).first).to_be_visible()
    page.go_back()
    expect(zeta).to_have_value("0")
    go_to(page, "clinic")
    expect(our_file(page).first).to_be_visible()
    assert page.url == f"{server}/clinic"

    other, received = new_page(), []
    other.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(str(frame))))
    other.goto(f"{server}/self_esteem")
    expect(other.get_by_role("spinbutton", name="Memory for surprises")).to_have_value("0.8")
    go_to(other, "participants")
    expect(other.get_by_text("sim001").locator("visible=true").first).to_be_visible()
    assert not re.search(r"Zo(ë|\\u00eb)0", "".join(received))


def test_a_link_cannot_choose_the_session(page, server):
    page.goto(f"{server}/self_esteem?bokeh-session-id=known", wait_until="commit")
    page.wait_for_url(f"{server}/self_esteem")
    page.errors.clear()  # the first load was cut short


def test_the_navigation_works_by_keyboard_on_a_tablet_in_the_dark(new_page, server, painted, axe):
    page = new_page(viewport={"width": 768, "height": 1024})
    page.goto(f"{server}/task?theme=dark")
    painted(page)
    links = page.get_by_role("navigation", name="Pages").get_by_role("link")
    expect(links.last).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Toggle theme")).to_be_in_viewport(ratio=1)
    assert axe(page) == []
    links.first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider", name="Memory for surprises")).to_be_visible()


@pytest.fixture
def alive(tmp_path):
    """The server's workspaces, upload buffers and running jobs."""

    def count():
        (tmp_path / "ask").touch()
        deadline = time.monotonic() + 60
        while (tmp_path / "ask").exists():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return [int(number) for number in (tmp_path / "answer").read_text().split()]

    return count


def test_closing_a_tab_ends_its_work_and_frees_its_data(page, start_server, alive, tmp_path):
    server = start_server(command=[sys.executable, "-c", WATCHED, "--no-browser"], cwd=tmp_path)
    # So slow a load outlasts the first session, and the tab is given another.
    page.route("**/panel.min.js*", lambda route: (time.sleep(4), route.continue_()))
    page.goto(f"{server}/participants")
    upload(page)
    expect(our_file(page).first).to_be_visible()
    for key in [*PAGES, "participants"]:
        go_to(page, key)
    upload(page, participants=1000)
    expect(page.get_by_text("of 1,000")).to_be_visible()
    assert min(alive()) > 0

    page.close()
    deadline = time.monotonic() + 30
    while any(left := alive()):
        assert time.monotonic() < deadline, left
        time.sleep(1)
    assert not [path for path in tmp_path.iterdir() if path.name != "answer"]
    assert "Traceback" not in server.log.read_text(encoding="utf-8")
