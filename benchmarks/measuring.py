"""What the sections share: clocks, peak memory, servers and tables."""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import psutil

HERE = Path(__file__).resolve().parent
PYTHON = [sys.executable]
SOCIOMETER = [*PYTHON, "-m", "sociometer.explorer.cli"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def table(*headings):
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def least_cpu(work, repeats=3):
    """The least processor time of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


class Peak:
    """Samples a process's resident memory for the length of a `with` block."""

    def __init__(self, process):
        self.process, self.megabytes = process, 0.0
        self._over, self._thread = threading.Event(), threading.Thread(target=self._sample)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._over.set()
        self._thread.join()

    def _sample(self):
        with suppress(psutil.NoSuchProcess):
            while True:
                self.megabytes = max(self.megabytes, self.process.memory_info().rss / 1e6)
                if self._over.wait(0.01):
                    return


def cost(work, process=None):
    """The time that `work` takes, and the peak memory of `process`, which by default is this one."""
    with Peak(process or psutil.Process()) as peak:
        began = time.perf_counter()
        work()
        seconds = time.perf_counter() - began
    return Cost(seconds, peak.megabytes)


def command_cost(words, folder=None, env=None):
    """The cost of a whole process, start-up included."""
    with (
        tempfile.TemporaryFile() as said,
        psutil.Popen(words, cwd=folder, env=env, stdout=said, stderr=said) as process,
    ):
        found = cost(process.communicate, process)
        if process.returncode:
            said.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{said.read().decode('utf-8', 'replace')}")
    return found


@contextmanager
def serve(words, ready="/static/js/bokeh.min.js", **options):
    """Run a server on a free port of this machine, and give its address and process once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://localhost:{port}"
    with psutil.Popen([*map(str, words), f"--port={port}"], stdout=subprocess.DEVNULL, **options) as server:
        try:
            while not _answers(address + ready):
                if server.poll() is not None:
                    sys.exit(f"The server did not start: {words}")
                time.sleep(0.1)
            yield address, server
        finally:
            for process in (*server.children(recursive=True), server):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def panel_serve(*scripts):
    return serve([*PYTHON, "-m", "panel", "serve", *scripts, "--address=127.0.0.1", "--log-level=error"])


def _answers(url):
    try:
        urlopen(url).close()
    except OSError:
        return False
    return True
