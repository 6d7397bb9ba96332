"""One person, taken out of a table, with what has to be said about their data wherever they are shown."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sociometer.explorer.provenance import Provenance, provenance
from sociometer.models.accounts.account import account
from sociometer.models.accounts.shifts import shifts
from sociometer.models.errors import InputError
from sociometer.models.participants import people

RESEARCH_ONLY = "These are research models, tested on young adults in a laboratory task."
NO_NORMS = "They give no diagnosis, and have no norms or cut-offs."


@dataclass(frozen=True, eq=False)
class Case:
    """Holds nobody else's rows, so nothing that is made from it can leak them."""

    person: Any
    rows: pd.DataFrame
    provenance: Provenance

    def heading(self, what: str) -> str:
        """A plot's title, which goes wherever the plot is saved."""
        return f"{self.provenance.subject_in(self.person.family)}, {what}{self.provenance.suffix}"

    def explain(self, model: Any = None, seed: int = 0) -> Any:
        """The model's `Account` of approval data, or the `Shifts` in trait data."""
        if self.person.family == "traits":
            return shifts(self.person, self.rows.get("rerating"), model, seed)
        return account(self.person, model, seed)


def case_of(trials: pd.DataFrame, name: str, **settings: Any) -> Case:
    """One person of a table that has been read. `settings` are the groups, scale and network."""
    rows = trials[trials["participant"] == name]
    if rows.empty:
        raise InputError(f"There is no participant {name} in these trials. Give the name exactly as the file has it.")
    return Case(people(rows, **settings)[0], rows, provenance(rows))
