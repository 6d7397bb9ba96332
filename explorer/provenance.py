"""What has to be said about data wherever they are shown: that they are simulated, or are not self-esteem ratings."""

from typing import NamedTuple

import pandas as pd

from sociometer.models.data import origin
from sociometer.models.data.datasets import DATASETS


class Provenance(NamedTuple):
    """The defaults are for a real person's self-esteem, of which nothing need be said."""

    #: What the ratings of an approval task are of.
    subject: str = "Self-esteem"
    #: The data's name, in place of their file's.
    label: str = ""
    #: For the end of a plot's title, which goes wherever the plot is saved.
    suffix: str = ""
    warning: str = ""

    def subject_in(self, family: str) -> str:
        return "Self-ratings" if family == "traits" else self.subject


SIMULATED = Provenance(
    label="Simulated", suffix=" (simulated)", warning="Simulated: a model made these answers, not a real person."
)
_SUBJECTS = {"gagne-beliefs": "Belief about popularity"}


def provenance(table: pd.DataFrame | None) -> Provenance:
    """That of some trials, or of their fits."""
    source = None if table is None else origin.origin(table)
    if source is None:
        return Provenance()
    if source == origin.SIMULATED:
        return SIMULATED
    dataset = DATASETS[source]
    return Provenance(_SUBJECTS[source], dataset.title, warning=f"{dataset.description} Data: {dataset.credit}.")
