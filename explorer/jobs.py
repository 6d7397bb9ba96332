"""Long work on a page: off the event loop, with a progress bar, Cancel, and errors in plain words."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import panel as pn
import param
from bokeh.document import Document
from panel.io.state import set_curdoc

from sociometer.explorer.controls.script import Script, component, served_document, stylesheet
from sociometer.explorer.job_queue import QUEUE, Job
from sociometer.explorer.logs import describe
from sociometer.models.errors import InputError
from sociometer.models.fitting.workers import Progress

Work = Callable[[Progress, threading.Event], Any]
Dispatch = Callable[[Callable[[], None]], Any]

SECONDS_BETWEEN_UPDATES = 0.2

log = logging.getLogger(__name__)


class JobPanel(Script):
    """Runs one piece of work at a time, and takes no room while there is nothing to say."""

    running: Any = param.Boolean(default=False)
    cancelled: Any = param.Boolean(default=False, doc="Whether the last work was stopped, so its result is partial.")
    message: Any = param.String(default="", doc="Shown as plain text.")
    error: Any = param.String(default="", doc="Why the last work failed, or empty.")
    fraction: Any = param.Number(default=0, doc="How much is done, or 0 while that is unknown.")

    _esm = component("renderJob", "job")
    _stylesheets: ClassVar[list[Any]] = [stylesheet("job")]

    def __init__(self, **params: Any) -> None:
        super().__init__(**{"sizing_mode": "stretch_width", "margin": 0, **params})
        self._job: Job | None = None
        self._document = served_document()
        if self._document is not None:
            self._document.on_session_destroyed(lambda context: self._abandon())

    def start(self, work: Work, on_done: Callable[[Any], Any] | None = None, label: str = "Working") -> None:
        """Queue `work(progress, cancel)`, which must not touch the page, and then give its result to `on_done`.

        After Cancel, `on_done` gets whatever `work` returned, unless that is None. Starting again drops the earlier
        work. In a script, where no event loop runs, all of this happens before `start` returns.
        """
        self._abandon()
        dispatch = _dispatcher(self._document)
        visitor = id(self._document or self)
        job = self._job = Job(visitor, lambda: self._perform(job, work, on_done, label, dispatch or _call))
        self.param.update(running=True, cancelled=False, error="", fraction=0, message=f"{label}: waiting for a turn…")
        if dispatch is None:
            job.work()
            return
        try:
            QUEUE.submit(job)
        except InputError as error:
            self._finish(job, None, None, error)

    def cancel(self) -> None:
        job = self._job
        if job is not None:
            self.message = "Stopping…"
            if QUEUE.cancel(job):
                self._finish(job, None, None, None)

    def _abandon(self) -> None:
        if self._job is not None:
            QUEUE.cancel(self._job)
            self._job = None

    def _perform(self, job: Job, work: Work, on_done: Any, label: str, dispatch: Dispatch) -> None:
        shown = -SECONDS_BETWEEN_UPDATES

        def progress(done: int, total: int) -> None:
            nonlocal shown
            if job is self._job and time.monotonic() - shown >= SECONDS_BETWEEN_UPDATES:
                shown = time.monotonic()
                dispatch(partial(self._report, job, f"{label}: {done:,} of {total:,}", done / max(total, 1)))

        dispatch(partial(self._report, job, f"{label}…", 0))
        result, failure = None, None
        try:
            result = work(progress, job.cancel)
        except Exception as error:
            failure = error
        if job is self._job:
            dispatch(partial(self._finish, job, on_done, result, failure))

    def _report(self, job: Job, message: str, fraction: float) -> None:
        if job is self._job and not job.cancel.is_set():
            self.param.update(message=message, fraction=fraction)

    def _finish(self, job: Job, on_done: Any, result: Any, failure: Exception | None) -> None:
        if job is not self._job:
            return
        self._job = None
        stopped = job.cancel.is_set()
        self.param.update(running=False, cancelled=stopped, message="Stopped before the end." if stopped else "")
        if failure is None and on_done is not None and not (stopped and result is None):
            try:
                on_done(result)
            except Exception as error:
                failure = error
        if failure is not None:
            self.error = _explain(failure)

    def _handle_msg(self, message: Any) -> None:
        self.cancel()


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    log.error(describe(error))
    return f"This failed through a fault of ours ({type(error).__name__}). Your data are still here. Please report it."


def _dispatcher(document: Document | None) -> Dispatch | None:
    """How a worker thread hands a change of the page back to the thread that owns it."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return None
    if document is None:
        return loop.call_soon_threadsafe
    return lambda change: loop.call_soon_threadsafe(_schedule, document, change)


def _schedule(document: Document, change: Callable[[], None]) -> None:
    if document.session_context is not None:  # the tab may have closed since
        queue: Any = partial(document.add_next_tick_callback, partial(_change_document, document, change))
        with set_curdoc(document):
            pn.state.onload(queue)  # new plots are lost if they reach a browser that is still drawing the page


def _change_document(document: Document, change: Callable[[], None]) -> None:
    with set_curdoc(document):
        change()


def _call(change: Callable[[], None]) -> None:
    change()
