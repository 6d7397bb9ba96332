import asyncio
import logging
import threading

import pytest
from tornado.websocket import WebSocketClosedError

from sociometer.explorer.job_queue import Job, JobQueue
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.logs import keep_data_out_of_logs
from sociometer.models import InputError


class Held(Job):
    """A job that runs until it is cancelled."""

    def __init__(self, visitor):
        self.started = threading.Event()
        super().__init__(visitor, lambda: (self.started.set(), self.cancel.wait(60)))


@pytest.fixture
def queue():
    queue = JobQueue(running=2, waiting=3, each=2)
    yield queue
    queue.stop(timeout=10)


def submit(queue, visitors):
    jobs = [Held(visitor) for visitor in visitors]
    for job in jobs:
        queue.submit(job)
    return jobs


def test_one_visitor_cannot_take_every_turn(queue):
    first, second, other, last = submit(queue, "aabc")
    assert first.started.wait(10) and other.started.wait(10)
    assert not second.started.is_set()
    queue.cancel(other)
    assert last.started.wait(10)
    assert not second.started.is_set()
    queue.cancel(first)
    assert second.started.wait(10)


def test_the_limits_refuse_and_cancelling_makes_room(queue):
    jobs = submit(queue, "aabcd")
    with pytest.raises(InputError, match="You have 2 jobs"):
        submit(queue, "a")
    with pytest.raises(InputError, match="busy"):
        submit(queue, "e")
    assert queue.cancel(jobs[-1])
    submit(queue, "e")
    queue.stop(timeout=10)
    assert not jobs[-1].started.is_set()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def partial_work(progress, cancel):
    progress(1, 4)
    cancel.wait(60)
    return "the first person"


def test_cancel_keeps_what_was_finished_and_delivers_it_on_the_page_s_thread():
    async def use():
        panel, results = JobPanel(), []
        panel.start(partial_work, lambda result: results.append((result, threading.current_thread())), "Fitting")
        await until(lambda: panel.message == "Fitting: 1 of 4")
        assert panel.fraction == 0.25
        panel.cancel()
        await until(lambda: not panel.running)
        assert panel.cancelled
        assert results == [("the first person", threading.current_thread())]

    asyncio.run(use())


def test_starting_again_drops_the_earlier_result():
    async def use():
        panel, results = JobPanel(), []
        panel.start(partial_work, results.append)
        panel.start(lambda progress, cancel: "newer", results.append)
        await until(lambda: not panel.running)
        assert results == ["newer"]
        assert not panel.cancelled

    asyncio.run(use())


def fail(error):
    raise error


def test_a_refusal_is_shown_and_a_fault_is_logged_without_its_message(caplog, monkeypatch):
    monkeypatch.delenv("SOCIOMETER_DEBUG", raising=False)
    panel, name = JobPanel(), "Zoë"
    panel.start(lambda *_: fail(InputError(f"{name} has no ratings.")))
    assert panel.error == "Zoë has no ratings."
    panel.start(lambda *_: 1, lambda result: fail(KeyError(name)))
    assert "KeyError" in panel.error and not panel.running
    assert "KeyError" in caplog.text and name not in caplog.text


def test_the_libraries_logs_lose_their_messages_too(monkeypatch):
    monkeypatch.delenv("SOCIOMETER_DEBUG", raising=False)
    lines, name = [], "Zoë"
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(handler.format(record))
    monkeypatch.setattr(logging.getLogger(), "handlers", [handler])
    monkeypatch.setattr(logging, "lastResort", None)
    keep_data_out_of_logs()
    try:
        float(name)
    except ValueError:
        logging.getLogger("tornado.application").exception("in a callback for %s", name)
    logging.getLogger("bokeh.server.protocol_handler").error("error handling message %r", {"upload": name})
    logging.getLogger("asyncio").error("never retrieved", exc_info=WebSocketClosedError())  # only a closed tab
    assert len(lines) == 2
    assert "ValueError" in lines[0]
    assert name not in "".join(lines)
