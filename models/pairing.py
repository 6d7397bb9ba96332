"""Pairs people with their fits, under the settings that the fits record."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sociometer.models.data import read_fits, read_trials
from sociometer.models.errors import InputError
from sociometer.models.participants import Groups, Scale, split
from sociometer.models.registry import get_model
from sociometer.models.traits.network import PUBLISHED, STAND_IN
from sociometer.models.traits.network_choice import get_network


class Fitted(NamedTuple):
    """A row of fits with its person. `model` is None where that fit failed; `rows` are the person's in the trials."""

    key: str
    model: Any
    person: Any
    ratings: str
    rows: np.ndarray


def _recorded(fits: pd.DataFrame, column: str) -> str | None:
    """The one setting that all the fits were made with."""
    values = fits[column].dropna().astype(str).unique() if column in fits else np.array([])
    if len(values) > 1:
        raise InputError(f"The fits differ in their {column} ({', '.join(values[:3])}). Use them one kind at a time.")
    return values[0] if len(values) else None


def recorded_scale(fits: pd.DataFrame, scale: Scale = None) -> Scale:
    """The rating scale that the fits were made on. A `scale` that is given has to agree with it."""
    text = _recorded(fits, "scale")
    if text is None:
        return scale
    try:
        low, high = map(float, text.split())
    except ValueError:
        raise InputError(f"The fits' scale should be two numbers, such as '1 7', not {text!r}.") from None
    if scale is not None and (scale[0], scale[1]) != (low, high):
        raise InputError(f"The fits were made on the scale {low:g} to {high:g}, not {scale[0]:g} to {scale[1]:g}.")
    return low, high


def recorded_groups(fits: pd.DataFrame) -> list[str] | None:
    """The group order that the fits were made with, if it was the same for everyone."""
    orders = fits["groups"].dropna().unique() if "groups" in fits else []
    return _order(orders[0]) if len(orders) == 1 else None


def _order(text: Any) -> list[str]:
    try:
        return [str(label) for label in json.loads(text)]
    except (ValueError, TypeError):
        raise InputError('The fits\' groups should be a list, such as ["1", "2"].') from None


def recorded_network(fits: pd.DataFrame, network: Any = None) -> Any:
    """The network that the fits were made on. A file's name in the fits is never opened: the user has to give it."""
    name, digest = _recorded(fits, "network"), _recorded(fits, "network_digest")
    if network is None and name not in (None, PUBLISHED, STAND_IN):
        raise InputError(f"The fits were made on the network {name}. Give it again, with --network PATH.")
    network = get_network(name if network is None else network, for_user_data=True)
    if digest not in (None, f"n{network.digest}"):
        raise InputError(f"The fits were made on another network ({name}). Give that one, or fit again.")
    return network


def fitted_to_other_trials(fits: pd.DataFrame, cohort: Iterable[Any]) -> list[str]:
    """The people whose fits record a digest that their trials do not have."""
    if "data" not in fits:
        return []
    digests = fits["participant"].map({person.name: person.digest() for person in cohort})
    recorded = fits["data"]
    return fits["participant"][recorded.notna() & digests.notna() & (recorded != digests)].unique().tolist()


def check_same_trials(fits: pd.DataFrame, cohort: Iterable[Any], remedy: str = "Fit these trials first.") -> None:
    """Refuse fits that record other trials than these under the same names."""
    for name in fitted_to_other_trials(fits, cohort):
        raise InputError(f"Participant {name} was fitted to other trials than these. {remedy}")


def _with_recorded_groups(person: Any, row: dict) -> Any:
    if pd.isna(row.get("groups")) or person.family != "approval":
        return person
    order = _order(row["groups"])
    return person if tuple(order) == person.groups else person.ordered(order)


def in_recorded_order(cohort: Iterable[Any], fits: pd.DataFrame) -> list[Any]:
    """The people, with their groups in the order of their own fits where they have one."""
    rows = {row["participant"]: row for row in fits.to_dict("records")}
    return [_with_recorded_groups(person, rows.get(person.name, {})) for person in cohort]


def fitted_model(row: Any, person: Any = None) -> Any:
    """The model in a row of fits. None if the fit failed, which leaves a note and no parameters."""
    kind = get_model(row["model"])
    failed = not pd.isna(row.get("notes")) and all(pd.isna(row.get(name)) for name in kind.parameters())
    return None if failed else kind.from_row(row, person)


def pair(
    trials: Any,
    fits: pd.DataFrame,
    groups: Groups = None,
    scale: Scale = None,
    network: Any = None,
    **read: Any,
) -> tuple[pd.DataFrame, list[Fitted]]:
    """The trials as read, and each fit of someone in them, under the settings that the fit records."""
    scale = recorded_scale(fits, scale)
    if any(get_model(key).family == "traits" for key in fits["model"].unique()):
        network = recorded_network(fits, network)
    table = read_trials(trials, scale=scale, network=network, **read)
    rows_of: dict[str, list[dict]] = {}
    for row in fits.to_dict("records"):
        rows_of.setdefault(row["participant"], []).append(row)
    paired = []
    for person, rows in split(table, groups, scale, network):
        for row in rows_of.get(person.name, ()):
            kind = get_model(row["model"])
            if kind.family != person.family:
                raise InputError(kind.objection(person))
            own = person if groups else _with_recorded_groups(person, row)
            ratings = "step" if pd.isna(row.get("ratings")) else row["ratings"]
            paired.append(Fitted(kind.key, fitted_model(row, own), own, ratings, rows))
    return table, paired


def fitted(trials: Any, fits: Any, model: str | None = None, **options: Any) -> list[tuple[Any, Any]]:
    """The model and the person of each successful fit of someone in the trials. `options` are as for `trace`."""
    return [
        (each.model, each.person) for each in pair(trials, read_fits(fits, model=model), **options)[1] if each.model
    ]
