"""One self-contained HTML file about a person or a study."""

import os
from typing import Any

from sociometer.explorer.report.case import case_of
from sociometer.explorer.report.person import person_report
from sociometer.models.data import check_output, read_fits, read_people, read_trials, write_bytes
from sociometer.models.errors import InputError
from sociometer.models.fitting.workers import Progress
from sociometer.models.pairing import recorded_network, recorded_scale
from sociometer.models.participants import Groups, Scale


def report(
    trials: Any,
    participant: str | None = None,
    output: str | os.PathLike[str] | None = None,
    *,
    fits: Any = None,
    people: Any = None,
    model: Any = None,
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    seed: int = 0,
    progress: Progress = None,
    **read: Any,
) -> str:
    """The report on one participant, or else on the study, as HTML. With `output`, it is also written there.

    `model` is a key or several: a study compares them, and a person gets the best. A study's report uses `fits` if
    they are given, and relates their parameters to a table of `people`. `read` goes to `read_trials`.
    """
    if output is not None:
        check_output(output, [trials, fits, people, network])
    if participant is not None and (fits is not None or people is not None):
        raise InputError("A report on one person makes its own fit, and holds no other table. Give only the trials.")
    if fits is not None and model:
        raise InputError("The report compares the models in the fits. Give either fits or models.")
    if fits is not None:
        fits = read_fits(fits)
        scale = recorded_scale(fits, scale)
        network = recorded_network(fits, network) if "network" in fits else network
    table = read_trials(trials, scale=scale, network=network or "default", **read)
    settings = {"groups": groups, "scale": scale, "network": network}
    if participant is None:
        from sociometer.explorer.report.study import check_fits, fit_study, study_report  # loads HoloViews

        if fits is None:
            fits = fit_study(table, model, seed=seed, progress=progress, **settings)
        else:
            check_fits(table, fits, **settings)
        html = study_report(table, fits, None if people is None else read_people(people), **settings)
    else:
        case = case_of(table, str(participant), **settings)
        html = person_report(case, case.explain(model, seed), seed)
    if output is not None:
        write_bytes(output, html.encode("utf-8"))
    return html
