"""One self-contained HTML file about a person or a study."""

import os
from typing import Any

from sociometer.explorer.report.case import case_of
from sociometer.explorer.report.person import person_report
from sociometer.models.data import check_output, read_trials, write_bytes
from sociometer.models.fitting.workers import Progress
from sociometer.models.participants import Groups, Scale


def report(
    trials: Any,
    participant: str | None = None,
    output: str | os.PathLike[str] | None = None,
    *,
    model: Any = None,
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    seed: int = 0,
    progress: Progress = None,
    **read: Any,
) -> str:
    """The report on one participant, or else on the study, as HTML. With `output`, it is also written there.

    `model` is a key or several: a study compares them, and a person gets the best. `read` goes to `read_trials`.
    """
    if output is not None:
        check_output(output, [trials, network])
    table = read_trials(trials, scale=scale, network=network or "default", **read)
    settings = {"groups": groups, "scale": scale, "network": network}
    if participant is None:
        from sociometer.explorer.report.study import fit_study, study_report  # loads HoloViews

        html = study_report(table, fit_study(table, model, seed=seed, progress=progress, **settings), **settings)
    else:
        case = case_of(table, str(participant), **settings)
        html = person_report(case, case.explain(model, seed), seed)
    if output is not None:
        write_bytes(output, html.encode("utf-8"))
    return html
