"""Keeps participants' data out of a server's log.

An exception's message can quote a cell of someone's file, and Bokeh logs the whole browser message that it failed on.
"""

import logging
import os
import traceback

from tornado.websocket import WebSocketClosedError


def debugging() -> bool:
    """Whether the person who runs the server has asked for whole tracebacks."""
    return os.environ.get("SOCIOMETER_DEBUG") == "1"


def describe(error: BaseException) -> str:
    """The kind of fault and the lines of code it passed through, without its message."""
    if debugging():
        return "".join(traceback.format_exception(error))
    return f"{type(error).__name__} (message withheld)\n{''.join(traceback.format_tb(error.__traceback__))}"


def _withhold(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, WebSocketClosedError):
        return False  # a tab was closed while a change was on its way, which is no fault
    if debugging():
        return True
    if error is not None:
        record.msg, record.args, record.exc_info, record.exc_text = describe(error), (), None, None
    elif record.name == "bokeh.server.protocol_handler" or record.name.startswith("param"):
        record.msg, record.args = f"{record.levelname} at {record.pathname}:{record.lineno} (message withheld)", ()
    return True


def keep_data_out_of_logs() -> None:
    """Filter the handlers that Bokeh, Panel, Param and Tornado write to. Calling it again changes nothing."""
    logging.basicConfig()  # or the first stray message would add a handler that has no filter
    handlers = [h for name in (None, "bokeh", "panel", "param", "tornado") for h in logging.getLogger(name).handlers]
    for handler in filter(None, [*handlers, logging.lastResort]):
        handler.addFilter(_withhold)
