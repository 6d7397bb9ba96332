"""What fitted models compute on each trial."""

from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import read_fits
from sociometer.models.data.questions import listed
from sociometer.models.errors import InputError
from sociometer.models.pairing import check_same_trials, pair
from sociometer.models.participants import Groups, Scale


def trace(
    trials: Any,
    fits: Any,
    *,
    model: str | None = None,
    other_trials: bool = False,
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    **read: Any,
) -> pd.DataFrame:
    """Each person's trials with the model's account of them, once for each of their fits.

    The scale, group order, network and rating rule are those that the fits record. `self_esteem` is on the scale of
    the ratings. Where a fit failed, its columns are empty. `model` picks one of the fits' models, or names that of a
    table that does not say. Fits that were made on `other_trials` are refused unless that is set. `read` goes to
    `read_trials`.
    """
    fits = read_fits(fits, model=model)
    table, paired = pair(trials, fits, groups, scale, network, **read)
    if not other_trials:
        remedy = "Fit these trials first, or pass --other-trials to run those fits on them anyway."
        check_same_trials(fits, {each.person.name: each.person for each in paired}.values(), remedy)
    covered = {each.person.name for each in paired}
    if missing := [name for name in table["participant"].unique() if name not in covered]:
        raise InputError(f"The fits have no row for {listed(missing, 3, str)}. Check the names, or fit them.")
    traces: list[dict] = [each.model.trace(each.person, each.ratings) if each.model else {} for each in paired]
    lengths = [len(each.rows) for each in paired]
    columns = {"model": np.repeat(np.array([each.key for each in paired], object), lengths)}
    for name in next(filter(None, traces), ()):
        parts = [own[name] if own else np.full(length, np.nan) for own, length in zip(traces, lengths, strict=True)]
        columns[name] = np.concatenate(parts)
    return table.iloc[np.concatenate([each.rows for each in paired])].reset_index(drop=True).assign(**columns)
