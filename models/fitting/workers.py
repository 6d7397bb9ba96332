"""Runs independent jobs on threads or on any executor, with progress and cancelling."""

import contextlib
import os
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from sociometer.models.errors import InputError
from sociometer.models.extras import require

Progress = Callable[[int, int], None] | None

_thread = threading.local()
_CLUSTER_BACKLOG = 1024


class Stopped(BaseException):
    """Ends a job that nobody is waiting for any more."""


def checkpoint() -> None:
    """Long jobs call this between their steps, so that cancelling does not have to wait for them to end."""
    if getattr(_thread, "stop", None) and _thread.stop.is_set():
        raise Stopped


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _threads(count: int) -> Iterator[Executor]:
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, "sociometer", lambda: setattr(_thread, "stop", stop))
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def map_jobs(
    function: Callable[[Any], Any],
    items: Sequence[Any],
    *,
    jobs: int | None = None,
    executor: Any = None,
    progress: Progress = None,
    cancel: threading.Event | None = None,
) -> list[Any]:
    """`function` of each item, in order. After `cancel` is set, or Ctrl-C, those not finished are None.

    The jobs run on `jobs` threads, by default one for each core, or on `executor`: a `concurrent.futures` executor
    or a Dask client.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    count, stop = jobs or cores(), cancel or threading.Event()
    backlog = _CLUSTER_BACKLOG if executor else 4 * count
    results: list[Any] = [None] * len(items)
    waiting, done = enumerate(items), 0
    running: dict[Future, int] = {}
    with contextlib.nullcontext(executor) if executor else _threads(count) as pool:
        try:
            while done < len(items) and not stop.is_set():
                if progress:
                    progress(done, len(items))
                for position, item in islice(waiting, min(backlog - len(running), 64)):
                    running[pool.submit(function, item)] = position
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    results[running.pop(future)] = future.result()
                    done += 1
            if progress:
                progress(done, len(items))
        except KeyboardInterrupt:
            stop.set()
            if cancel is None:  # the caller has no other way to learn that the result is partial
                warnings.warn(f"Interrupted: keeping the {done} of {len(items)} that were finished.", stacklevel=3)
        finally:
            for future in running:
                future.cancel()
    return results


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Any]:
    """An executor on the Dask scheduler at `address`. The trials are sent to its workers."""
    distributed = require("distributed", "cluster", "Running on a Dask scheduler")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from None
    with client:
        yield client
