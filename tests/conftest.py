from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of generated inputs and their expected values."""
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def published():
    """Other people's published files, which may not be shipped, laid out as on the download host."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the published data are not beside this checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """Keep every test from seeing, or changing, the data that the developer has downloaded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOCIOMETER_DATA", str(tmp_path_factory.mktemp("cache")))
        yield


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def serve_folder():
    """A function that serves a folder on loopback until the tests end, and returns its address."""
    servers = []

    def serve(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)))
        Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def mirror_address(published, serve_folder):
    return serve_folder(published)


@pytest.fixture
def mirror(mirror_address, tmp_path, monkeypatch):
    """Downloads come from loopback into a new cache, in this process and in any that it starts."""
    monkeypatch.setenv("SOCIOMETER_MIRROR", mirror_address)
    monkeypatch.setenv("SOCIOMETER_DATA", str(tmp_path / "cache"))
    return mirror_address
