"""One of the workspace's participants, as the page needs them: their trials, their fits, or both."""

from dataclasses import dataclass
from typing import Any

from sociometer.explorer.provenance import Provenance, provenance
from sociometer.explorer.workspace import Workspace
from sociometer.models.errors import InputError
from sociometer.models.pairing import fitted, fitted_model
from sociometer.models.participants import people
from sociometer.models.registry import all_models


def _tables(workspace: Workspace, family: str) -> tuple[Any, Any]:
    """The trials and the fits, where they are of this family's task."""
    trials, fits = workspace.trials, workspace.fits
    if fits is not None:
        fits = fits[fits["model"].isin([model.key for model in all_models(family)])]
    return trials if workspace.family == family else None, fits


def names(workspace: Workspace, family: str) -> list[str]:
    tables = [table for table in _tables(workspace, family) if table is not None]
    return list(dict.fromkeys(name for table in tables for name in table["participant"].unique()))


@dataclass(frozen=True)
class Participant:
    """`person` is None without trials. `fits` holds each fitted model, and the person in the order of its groups."""

    name: str
    person: Any
    fits: dict[str, tuple[Any, Any]]
    provenance: Provenance

    @classmethod
    def of(cls, workspace: Workspace, family: str, name: str) -> "Participant":
        if name not in names(workspace, family):
            raise InputError(f"The data for this page have no participant {name}. Load them on the Participants page.")
        own = (None if table is None else table[table["participant"] == name] for table in _tables(workspace, family))
        trials, fits = (table if table is not None and len(table) else None for table in own)
        if trials is None:
            return cls._from_fits(name, fits)
        pairs = [] if fits is None else fitted(trials, fits, **workspace.options)
        person = pairs[0][1] if pairs else people(trials, **workspace.options)[0]
        return cls(name, person, {model.key: (model, person) for model, person in pairs}, provenance(trials))

    @classmethod
    def _from_fits(cls, name: str, fits: Any) -> "Participant":
        models = filter(None, map(fitted_model, fits.to_dict("records")))
        return cls(name, None, {model.key: (model, None) for model in models}, provenance(fits))

    def model(self, key: str) -> Any:
        """A copy of their fit for the sliders to move, or the model's key if they have none."""
        return self.fits[key][0].copy() if key in self.fits else key

    def trials(self, key: str) -> Any:
        return self.fits[key][1] if key in self.fits else self.person
