"""One bounded queue for the long work of every visitor."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from sociometer.models.errors import InputError

RUNNING_LIMIT = 2
WAITING_LIMIT = 64  # a whole class can finish the task at the same moment
VISITOR_LIMIT = 4


@dataclass(eq=False)
class Job:
    visitor: object
    work: Callable[[], None]
    cancel: threading.Event = field(default_factory=threading.Event)


class JobQueue:
    """Runs jobs on threads in order of arrival, one at a time for each visitor, so that nobody can take every turn."""

    def __init__(self, running: int = RUNNING_LIMIT, waiting: int = WAITING_LIMIT, each: int = VISITOR_LIMIT) -> None:
        self.running_limit, self.waiting_limit, self.visitor_limit = running, waiting, each
        self._running: list[Job] = []
        self._waiting: list[Job] = []
        self._changed = threading.Condition()

    def submit(self, job: Job) -> None:
        with self._changed:
            theirs = [j for j in self._running + self._waiting if j.visitor == job.visitor and not j.cancel.is_set()]
            if len(theirs) >= self.visitor_limit:
                raise InputError(f"You have {len(theirs)} jobs under way. Let one finish, or cancel it, and try again.")
            if len(self._waiting) >= self.waiting_limit:
                raise InputError("The server is busy with other people's work. Try again in a minute.")
            self._waiting.append(job)
            self._advance()

    def cancel(self, job: Job) -> bool:
        """Ask a job to stop. True if it had not begun, and so never will."""
        with self._changed:
            job.cancel.set()
            waiting = job in self._waiting
            if waiting:
                self._waiting.remove(job)
            return waiting

    def stop(self, timeout: float) -> None:
        """Cancel everything, and give the running jobs this many seconds to end."""
        with self._changed:
            for job in self._running + self._waiting:
                self.cancel(job)
            self._changed.wait_for(lambda: not self._running, timeout)

    def _advance(self) -> None:
        for job in list(self._waiting):
            if len(self._running) < self.running_limit and all(j.visitor != job.visitor for j in self._running):
                self._waiting.remove(job)
                self._running.append(job)
                threading.Thread(target=self._run, args=(job,), name="sociometer-job", daemon=True).start()

    def _run(self, job: Job) -> None:
        try:
            job.work()
        finally:
            with self._changed:
                self._running.remove(job)
                self._advance()
                self._changed.notify_all()


QUEUE = JobQueue()
