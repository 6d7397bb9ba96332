"""The people who can be chosen, and explaining one of them away from the event loop."""

from collections.abc import Callable
from typing import Any

from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.clinic.example import example_cases, explain
from sociometer.explorer.report.case import Case, case_of
from sociometer.explorer.workspace import Workspace
from sociometer.models.fitting.workers import map_jobs

DATA = ["trials", "groups", "scale", "network"]


def names(workspace: Workspace) -> list[str]:
    """Everybody in the workspace, or the example's visits while it is empty."""
    return list(example_cases() if workspace.trials is None else workspace.trials["participant"].unique())


def case_in(workspace: Workspace, name: str) -> Case:
    if workspace.trials is None:
        return example_cases()[name]
    return case_of(workspace.trials, name, **workspace.options)


def start_explaining(job: JobPanel, case: Case, model: Any, on_done: Callable[[Any], None]) -> None:
    def work(progress: Any, cancel: Any) -> Any:
        return map_jobs(lambda case: explain(case, model), [case], jobs=1, cancel=cancel)[0]

    job.start(work, on_done, "Fitting the model and measuring its uncertainty")
