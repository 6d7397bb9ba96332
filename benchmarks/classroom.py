"""A class of 40 on one server: everyone moves a slider while one of them fits 121 people, five classes in a row.

The visitors speak Bokeh's websocket protocol as a tab does, but draw nothing, so that 40 browsers do not take the
server's cores. An answer's time runs from sending a slider's value to receiving the new plots and the acknowledgement.
"""

import asyncio
import base64
import json
import re
import time
from collections import defaultdict

import inputs
import numpy as np
from bokeh.core.serialization import Serializer
from measuring import SOCIOMETER, Peak, row, serve, table
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

VISITORS, ROUNDS, FITTED_PEOPLE = 40, 5, 121
MOVING_SECONDS = 7
PAUSE_SECONDS = 1  # on average, between a visitor's moves
PIECE = 2**19
GRACE_MS = 3000  # shorter than a real server's, so that the rounds need not wait as long for closed tabs to be freed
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


async def move_sliders(tab, rng, deadline):
    name, low, high = SLIDERS[tab.key]
    times = []
    await asyncio.sleep(rng.uniform(0, PAUSE_SECONDS))
    while time.monotonic() < deadline:
        serial, started = int(rng.integers(10**11, 10**12)), time.monotonic()
        tab.tell("ParameterSliders", values={name: rng.uniform(low, high)}, serial=serial)
        await tab.until(str(serial))
        times.append(time.monotonic() - started)
        await asyncio.sleep(rng.uniform(0.5, 1.5) * PAUSE_SECONDS)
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


async def one_class(address, server, data, rng):
    keys = ["trait_network" if number % 4 == 3 else "self_esteem" for number in range(VISITORS - 1)]
    tabs = [await Tab().open(address, key) for key in keys]
    fitter = await Tab().open(address, "participants")
    await upload(fitter, data)

    deadline, cpu = time.monotonic() + MOVING_SECONDS, sum(server.cpu_times()[:2])
    fitting = asyncio.create_task(keep_fitting(fitter, deadline))
    with Peak(server) as peak:
        times = 1000 * np.concatenate(await asyncio.gather(*(move_sliders(tab, rng, deadline) for tab in tabs)))
    cpu = sum(server.cpu_times()[:2]) - cpu
    if not fitting.cancel():
        fitting.result()
    for tab in (*tabs, fitter):
        tab.socket.close()
    await asyncio.sleep(GRACE_MS / 1000 + 2)
    return len(times), *np.percentile(times, [50, 95]), cpu, peak.megabytes, server.memory_info().rss / 1e6


async def measure(address, server):
    data = inputs.trials("approval", FITTED_PEOPLE).to_csv(index=False).encode()
    table("Round", "Moves", "Median, ms", "95th percentile, ms", "Server CPU, s", "Peak, MB", "After they leave, MB")
    for number in range(1, ROUNDS + 1):
        row(number, *(f"{figure:.0f}" for figure in await one_class(address, server, data, inputs.rng)))


def main():
    options = ["--log-level=warning", f"--unused-session-lifetime={GRACE_MS}", "--check-unused-sessions=500"]
    with serve([*SOCIOMETER, "serve", *options]) as (address, server):
        asyncio.run(measure(address.removeprefix("http://"), server))
