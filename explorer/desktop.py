"""The explorer on the user's own machine, where only their own browser may reach it."""

import asyncio
import contextlib
import webbrowser
from collections.abc import Callable
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.routing import Router
from tornado.web import Application, ErrorHandler

from sociometer.explorer.job_queue import QUEUE
from sociometer.explorer.pages import PAGES
from sociometer.models.errors import InputError

ADDRESS = "127.0.0.1"


class Gate(Router):
    """Turns away other sites. A page elsewhere can point its own name at 127.0.0.1, so the name is checked too."""

    def __init__(self, port: int, application: Application) -> None:
        self.hosts = [f"{name}:{port}" for name in ("localhost", ADDRESS)]
        self.application = application
        self._refusal = Application([(r".*", ErrorHandler, {"status_code": 403})])

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> HTTPMessageDelegate | None:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        own = host in self.hosts and origin in (None, f"http://{host}")
        return (self.application if own else self._refusal).find_handler(request, **kwargs)


def launch(port: int, browser: bool, announce: Callable[[str], None], data: dict[str, Any] | None = None) -> None:
    """Serve until Ctrl-C. Port 0 takes a free one. Each tab starts with `data` in its workspace."""
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(port, browser, announce, data or {}))
    QUEUE.stop(timeout=2)


async def _serve(port: int, browser: bool, announce: Callable[[str], None], data: dict[str, Any]) -> None:
    try:
        sockets = bind_sockets(port, ADDRESS)
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}): leave out --port to take a free one."
        ) from None
    port = sockets[0].getsockname()[1]
    gate = Gate(port, Application())
    server = HTTPServer(gate)
    server.add_sockets(sockets)
    gate.application = _explorer(server, gate.hosts, data)
    address = f"http://{ADDRESS}:{port}/{'participants' if data else ''}"
    announce(address)
    if browser:
        webbrowser.open(address)
    await asyncio.Event().wait()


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
    )
    BaseServer(IOLoop.current(), application, server).start()
    return application


def _visit(key: str, data: dict[str, Any]) -> Callable[[], Any]:
    from sociometer.explorer.shell import shell
    from sociometer.explorer.workspace import Workspace

    return lambda: shell(key, Workspace(**data))
