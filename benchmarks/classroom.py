"""A class of 40 on one server: everyone moves a slider while one of them fits 121 people, five classes in a row.

The visitors speak Bokeh's websocket protocol as a tab does, but draw nothing, so that 40 browsers do not take the
server's cores. An answer's time runs from sending a slider's value to receiving the new plots and the acknowledgement.
"""

import argparse
import asyncio
import base64
import json
import re
import socket
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np
import psutil
from bokeh.core.serialization import Serializer
from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.websocket import websocket_connect

from sociometer.models import simulate

FITTED_PEOPLE = 121
PIECE = 2**19
GRACE_MS = 4000  # shorter than a real server's, so that the rounds need not wait as long for closed tabs to be freed
SLIDERS = {"self_esteem": ("zeta", 0.5, 0.95), "trait_network": ("phi", 0.1, 0.9)}


class Tab:
    async def open(self, address, key):
        html = (await AsyncHTTPClient().fetch(f"http://{address}/{key}", request_timeout=120)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', html)[1]
        self.key = key
        self.socket = await websocket_connect(f"ws://{address}/{key}/ws", subprotocols=["bokeh", token])
        await self.until('"ACK"')
        self.send("PULL-DOC-REQ", {})
        self.components = defaultdict(list)
        json.loads(await self.until('"roots"'), object_hook=self._note)
        self.event("document_ready", {})
        return self

    def _note(self, item):
        if "class_name" in item.get("attributes", ()):
            self.components[item["attributes"]["class_name"]].append(item["id"])
        return item

    def send(self, kind, content):
        for part in ({"msgid": str(time.monotonic_ns()), "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    def event(self, name, values):
        data = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        self.send("PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}]})

    def tell(self, component, **data):
        self.event("data_event", {"model": {"id": self.components[component][0]}, "data": Serializer().encode(data)})

    async def until(self, text):
        async with asyncio.timeout(60):
            while (frame := await self.socket.read_message()) is not None:
                if isinstance(frame, str) and text in frame:
                    return frame
        raise ConnectionError("The server closed the connection.")


async def move_sliders(tab, rng, pause, deadline):
    name, low, high = SLIDERS[tab.key]
    times = []
    await asyncio.sleep(rng.uniform(0, pause))
    while time.monotonic() < deadline:
        serial, started = int(rng.integers(10**11, 10**12)), time.monotonic()
        tab.tell("ParameterSliders", values={name: rng.uniform(low, high)}, serial=serial)
        await tab.until(str(serial))
        times.append(time.monotonic() - started)
        await asyncio.sleep(rng.uniform(0.5, 1.5) * pause)
    return times


async def upload(tab, data):
    for offset in range(0, len(data), PIECE):
        piece = base64.b64encode(data[offset : offset + PIECE]).decode()
        value = {"file": 0, "name": "class.csv", "offset": offset, "data": piece, "last": offset + PIECE >= len(data)}
        tab.tell("LoaderPanel", action="piece", value=value)
        await tab.until('"received"')
    await tab.until('"attr":"review"')
    tab.tell("LoaderPanel", action="accept")
    await tab.until(f" of {FITTED_PEOPLE}")  # the page fits what it is given


async def keep_fitting(tab, deadline):
    while time.monotonic() < deadline:
        tab.tell("LoaderPanel", action="fit", value=["all"])
        await tab.until('"attr":"running","new":false')


async def one_class(address, server, options, data, rng):
    keys = ["trait_network" if number % 4 == 3 else "self_esteem" for number in range(options.visitors - 1)]
    tabs = [await Tab().open(address, key) for key in keys]
    fitter = await Tab().open(address, "participants")
    await upload(fitter, data)

    deadline, cpu = time.monotonic() + options.seconds, sum(server.cpu_times()[:2])
    fitting = asyncio.create_task(keep_fitting(fitter, deadline))
    moving = asyncio.gather(*(move_sliders(tab, rng, options.pause, deadline) for tab in tabs))
    peak = 0
    while not moving.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.wait([moving], timeout=0.25)
    times, cpu = 1000 * np.concatenate(moving.result()), sum(server.cpu_times()[:2]) - cpu
    if not fitting.cancel():
        fitting.result()
    for tab in (*tabs, fitter):
        tab.socket.close()
    await asyncio.sleep(GRACE_MS / 1000 + 2)
    return len(times), *np.percentile(times, [50, 95]), cpu, peak / 1e6, server.memory_info().rss / 1e6


async def measure(address, server, options):
    data = simulate("belief", participants=FITTED_PEOPLE, vary=True).to_csv(index=False).encode()
    while True:
        if server.status() == psutil.STATUS_ZOMBIE:
            sys.exit("The server did not start.")
        try:
            await AsyncHTTPClient().fetch(f"http://{address}/static/js/bokeh.min.js")
            break
        except (OSError, HTTPClientError):
            await asyncio.sleep(0.5)
    print("| Round | Moves | Median, ms | 95th percentile, ms | Server CPU, s | Peak, MB | After they leave, MB |")
    print("|---|---|---|---|---|---|---|")
    rng = np.random.default_rng(0)
    for number in range(1, options.rounds + 1):
        figures = await one_class(address, server, options, data, rng)
        print(f"| {number} |", " | ".join(f"{figure:.0f}" for figure in figures), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=7, help="of moving sliders, in each round")
    parser.add_argument("--pause", type=float, default=1, help="mean seconds between a visitor's moves; 0 is a drag")
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "sociometer.explorer.cli", "serve", f"--port={port}", "--log-level=warning"]
    command += [f"--unused-session-lifetime={GRACE_MS}", "--check-unused-sessions=500"]
    with subprocess.Popen(command, stdout=sys.stderr) as server:
        try:
            asyncio.run(measure(f"127.0.0.1:{port}", psutil.Process(server.pid), options))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
