"""Hosting: `panel serve`, and the manual's own recipe for nginx."""

import json
import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sociometer.explorer.pages import PAGES

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:PORT; LOCATION }
}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_panel_serve_serves_every_app(page, painted, start_server):
    apps = sorted((ROOT / "apps").glob("*.py"))
    assert {app.stem for app in apps} == set(PAGES)
    command = [sys.executable, "-m", "panel", "serve", *apps, "--index", "home", "--address", "127.0.0.1"]
    port = free_port()
    server = start_server("--port", port, "--allow-websocket-origin", f"127.0.0.1:{port}", command=command)
    for key in ["", *PAGES]:
        page.goto(f"{server}/{key}")
        painted(page)
        expect(page.locator("nav [aria-current]").first).to_have_text(PAGES[key or "home"].title)
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


@pytest.fixture
def proxied(browser, start_server, tmp_path):
    """The address of the recipe's site, with only its ports and its host's name changed."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None and not os.environ.get("CI"):
        pytest.skip("nginx is not installed")
    outer, inner = free_port(), free_port()
    recipe = MANUAL.replace("5006", str(inner)).replace("example.org", f"127.0.0.1:{outer}").replace("\\\n", "")
    location = re.search(r"```nginx\n(.*?)```", recipe, re.DOTALL)[1]
    (tmp_path / "nginx.conf").write_text(NGINX.replace("PORT", str(outer)).replace("LOCATION", location), "utf-8")
    (tmp_path / "users.json").write_text(json.dumps({"ana": "a long password"}), "utf-8")
    start_server(
        *shlex.split(re.search(r"^sociometer (serve --port.*)", recipe, re.MULTILINE)[1]),
        command=[sys.executable, "-m", "sociometer.explorer.cli"],
        cwd=tmp_path,
        env={"PANEL_COOKIE_SECRET": secrets.token_hex()},
        ready="/sociometer/login",
    )
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf"]) as process:
        while process.poll() is None and not (tmp_path / "nginx.pid").exists():
            time.sleep(0.05)
        yield f"http://127.0.0.1:{outer}/sociometer"
        process.terminate()


def sign_in(page, password):
    page.get_by_label("Name").fill("ana")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_the_nginx_recipe_serves_under_a_prefix_behind_the_login(proxied, new_page, painted, axe):
    page, stranger = new_page(), new_page()
    page.goto(f"{proxied}/self_esteem")
    sign_in(page, "a guess")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    assert axe(page) == []
    sign_in(page, "a long password")
    painted(page)
    assert page.url.startswith(proxied)

    for key, entry in reversed(PAGES.items()):
        page.get_by_role("navigation", name="Pages").get_by_role("link", name=entry.title).click()
        expect(page).to_have_url(f"{proxied}/{key}")
    page.goto(f"{proxied}/self_esteem")
    summary = page.get_by_role("figure").first.get_by_role("group")
    before = summary.get_attribute("aria-label")
    page.get_by_role("slider", name="Memory for surprises").press("Home")
    expect(summary).not_to_have_attribute("aria-label", before)

    assert page.request.get(f"{proxied}/study?bokeh-session-id=ours").status == 403
    for key in ["", *PAGES]:
        stranger.goto(f"{proxied}/{key}")
        expect(stranger.get_by_label("Password")).to_be_visible()
    page.goto(f"{proxied}/logout")
    page.get_by_role("link", name="Sign in again").click()
    expect(page.get_by_label("Password")).to_be_visible()
