"""The desktop server: who may reach it, how it starts, and how it stops."""

import shlex
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from sociometer.models import simulate

WEBSOCKET = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}


def status(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", urlsplit(server).port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_it_listens_on_loopback_only(shared_server):
    sockets = psutil.Process(shared_server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize("path", ["/self_esteem", "/static/js/bokeh.min.js"])
def test_other_host_names_are_refused(shared_server, path):
    port = urlsplit(shared_server).port
    assert status(shared_server, path, Host=f"localhost:{port}") == 200
    for host in (f"other.test:{port}", f"localhost.other.test:{port}", "localhost"):
        assert status(shared_server, path, Host=host) == 403


@pytest.mark.parametrize("origin", ["http://other.test", "http://127.0.0.1:1", "null"])
def test_other_origins_are_refused(shared_server, origin):
    assert status(shared_server, "/self_esteem", Origin=shared_server) == 200
    assert status(shared_server, "/self_esteem", Origin=origin) == 403
    assert status(shared_server, "/self_esteem/ws", Origin=origin, **WEBSOCKET) == 403


def test_a_port_in_use_gets_one_sentence(shared_server):
    command = [sys.executable, "-m", "sociometer.explorer.cli", "--no-browser", "--port", shared_server.split(":")[-1]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "--port" in done.stderr


def test_the_first_start_shows_progress_and_then_the_page(page, start_server, tmp_path):
    server = start_server(env={"NUMBA_CACHE_DIR": str(tmp_path)}, ready=None)
    page.goto(f"{server}/self_esteem")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Getting ready")).to_be_visible()
    page.get_by_role("slider", name="Memory for surprises").wait_for()
    assert list(tmp_path.rglob("*.nbc"))


@pytest.mark.skipif(sys.platform == "win32", reason="the test cannot send Ctrl-C to one process there")
def test_it_opens_the_browser_on_a_file_and_stops_on_ctrl_c(page, start_server, tmp_path):
    trials, opened = tmp_path / "my trials.csv", tmp_path / "opened"
    simulate("belief", trials=30).assign(participant="Zoë").to_csv(trials, index=False)
    recorder = [sys.executable, "-c", "import sys; open(sys.argv[1], 'w').write(sys.argv[2])", str(opened), "%s"]
    command = [sys.executable, "-m", "sociometer.explorer.cli", trials]
    server = start_server(command=command, env={"BROWSER": shlex.join(recorder)})
    deadline = time.monotonic() + 30
    while not (opened.exists() and opened.stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert opened.read_text() == f"{server}/participants"
    page.goto(opened.read_text())
    expect(page.get_by_text("Zoë").locator("visible=true").first).to_be_visible()

    page.goto("about:blank")
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(timeout=30) == 0
    assert "Traceback" not in server.log.read_text(encoding="utf-8")
