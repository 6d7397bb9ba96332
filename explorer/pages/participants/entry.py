"""What one column shows: a person, one of their fits, and the trials to run it on."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sociometer.explorer import theme
from sociometer.explorer.pages.live.participant import Participant
from sociometer.models.seeds import generator

LETTERS = "ABCD"


@dataclass(frozen=True)
class Entry:
    """`model` is None for someone not fitted. `own` says whether `person` holds their own trials and responses."""

    place: int
    who: Participant
    model: Any
    person: Any
    own: bool

    @property
    def label(self) -> str:
        return f"{LETTERS[self.place]}: {self.who.name}, {self.model.key if self.model else 'not fitted'}"

    @property
    def colour(self) -> str:
        return theme.colour(self.place)

    @property
    def subject(self) -> str:
        """What the ratings are of."""
        return self.who.provenance.subject_in(self.person.family)

    def trace(self) -> pd.DataFrame:
        """The trials with the model's account. On shared feedback, nobody gave the responses, so they are left out."""
        table = self.person.table().assign(participant=self.who.name)
        if self.model is not None:
            table = table.assign(model=self.model.key, **self.model.trace(self.responding(), "step"))
        responses = ["rating", "prediction", "log_p_prediction", "log_p_rating"]
        return table if self.own else table.drop(columns=responses, errors="ignore")

    def responding(self) -> Any:
        """The person, who on shared feedback responds as the model would: some models learn from their predictions."""
        return self.person if self.own else self.model.simulate(self.person, generator(0))
