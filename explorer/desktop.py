"""The explorer on the user's own machine, where only their own browser may reach it."""

import asyncio
import os
import signal
import threading
import webbrowser
from collections.abc import Callable
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.routing import Router
from tornado.web import Application, ErrorHandler, RequestHandler

from sociometer.explorer.hosting import SESSION_CHECK_MS, SESSION_GRACE_MS
from sociometer.explorer.pages import PAGES
from sociometer.explorer.templates import TEMPLATES
from sociometer.explorer.warm_up import warm_up
from sociometer.models.errors import InputError

ADDRESS = "127.0.0.1"


class Gate(Router):
    """Turns away other sites. A page elsewhere can point its own name at 127.0.0.1, so the name is checked too."""

    def __init__(self, port: int, application: Application) -> None:
        self.hosts = [f"{name}:{port}".removesuffix(":80") for name in ("localhost", ADDRESS)]
        self.application = application
        self._refusal = Application([(r".*", ErrorHandler, {"status_code": 403})])

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> HTTPMessageDelegate | None:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        own = host in self.hosts and origin in (None, f"http://{host}")
        return (self.application if own else self._refusal).find_handler(request, **kwargs)


class Waiting(RequestHandler):
    """Stands in for every page until the explorer is ready, and reloads itself."""

    def get(self) -> None:
        if "text/html" not in self.request.headers.get("Accept", ""):
            self.set_status(503)  # tells a script to try again
        self.set_header("Cache-Control", "no-store")
        self.write(TEMPLATES.get_template("notice.html").render(waiting=True, **self.settings["progress"]))


def launch(port: int, browser: bool, announce: Callable[[str], None], data: dict[str, Any] | None = None) -> None:
    """Serve until Ctrl-C. Port 0 takes a free one. Each tab starts with `data` in its workspace."""
    # A thread may be inside the compiler, which cannot be interrupted, and nothing is ever waiting to be saved.
    signal.signal(signal.SIGINT, lambda *_: os._exit(0))
    asyncio.run(_serve(port, browser, announce, data or {}))


async def _serve(port: int, browser: bool, announce: Callable[[str], None], data: dict[str, Any]) -> None:
    try:
        sockets = bind_sockets(port, ADDRESS)
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Leave out --port for a free one.") from None
    port = sockets[0].getsockname()[1]
    progress = {"done": 0, "total": 0}
    gate = Gate(port, Application([(r".*", Waiting)], progress=progress, log_function=lambda handler: None))
    server = HTTPServer(gate)
    server.add_sockets(sockets)

    address = f"http://{ADDRESS}:{port}/{'participants' if data else ''}"
    announce(address)
    if browser:
        threading.Thread(target=webbrowser.open, args=(address,)).start()  # some browsers do not return until closed
    await asyncio.to_thread(warm_up, lambda done, total: progress.update(done=done, total=total), thorough=False)
    gate.application = _explorer(server, gate.hosts, data)
    while True:
        await asyncio.sleep(0.25)  # on Windows, Ctrl-C is noticed only when the loop wakes


def _explorer(server: HTTPServer, hosts: list[str], data: dict[str, Any]) -> Application:
    from bokeh.core.validation import silence
    from bokeh.core.validation.warnings import EMPTY_LAYOUT
    from bokeh.server.server import BaseServer
    from bokeh.server.tornado import BokehTornado
    from panel.io.application import build_applications
    from panel.io.server import get_static_routes

    silence(EMPTY_LAYOUT)  # as `panel serve` does
    pages = {f"/{key}": _visit(key, data) for key in PAGES}
    application = BokehTornado(
        build_applications({"/": pages["/home"], **pages}, title="Sociometer"),
        extra_websocket_origins=hosts,
        extra_patterns=get_static_routes({}),
        unused_session_lifetime_milliseconds=SESSION_GRACE_MS,
        check_unused_sessions_milliseconds=SESSION_CHECK_MS,
    )
    BaseServer(IOLoop.current(), application, server).start()
    return application


def _visit(key: str, data: dict[str, Any]) -> Callable[[], Any]:
    from sociometer.explorer.shell import shell
    from sociometer.explorer.workspace import Workspace

    return lambda: shell(key, Workspace(**data))
