"""The page's state: who is on show, under which model, and on which feedback. The sheet follows it."""

from typing import Any

import pandas as pd
import panel as pn
import param

from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.pages import example_study
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.live.participant import Participant, names
from sociometer.explorer.pages.participants.columns import COLUMNS
from sociometer.explorer.pages.participants.entry import LETTERS, Entry
from sociometer.explorer.pages.participants.sheet import FIRST, OWN, Sheet
from sociometer.models.errors import InputError
from sociometer.models.registry import WINNERS, get_model

Choice = tuple[str, str | None]


class Participants(Page):
    """Up to four people, or one person under several models, side by side.

    `Participants(trials, fits, shown=["p01", ("p02", "associative")], feedback="published")`
    """

    key = "participants"
    title = "Participants"

    shown: Any = param.List(doc="For each column a name, or a name and a model's key.")
    feedback: Any = param.String(OWN, doc="'own' trials, the 'first' column's for everyone, or a scenario's key.")
    seed: Any = param.Integer(0, bounds=(0, 2**32), doc="Shuffles a scenario's feedback.")

    def __init__(self, *data: Any, **settings: Any) -> None:
        super().__init__(*data, **settings)
        self._forget()
        if len(self.shown) > len(LETTERS):
            raise InputError(f"At most {len(LETTERS)} people fit side by side, not {len(self.shown)}.")
        for choice in self.shown:
            self.who(choice if isinstance(choice, str) else choice[0])
        if self.feedback not in (known := [OWN, FIRST, *COLUMNS[self.family].feedback]):
            raise InputError(f"There is no feedback {self.feedback!r}; choose from {', '.join(known)}.")
        self.workspace.param.watch(self._follow_workspace, ["trials", "fits", "scale", "groups", "network", "label"])

    def build(self) -> Any:
        self.loader = DataLoader(self.workspace, auto_fit=True)
        self.sheet = Sheet(self)
        self.param.watch(self.sheet.draw, ["shown", "feedback", "seed"])
        if not example_study.offer(self.workspace, self.loader.job):
            self.sheet.draw()
            pn.state.onload(self._fit_if_unfitted)
        return self.sheet.layout

    def show(self, participant: str | None = None, model: Any = None) -> None:  # type: ignore[override]
        """Put a participant in the first column, with or without a model. A model alone applies to every column."""
        key = None if model is None else get_model(model).key
        if participant is None:
            self.use_model(key)
            return
        self.who(participant)
        others = [(name, key or own) for name, own in self.choices() if name != participant]
        self.shown = [(participant, key), *others][: max(len(self.choices()), 2)]

    def who(self, name: str) -> Participant:
        if name not in self._people:
            self._people[name] = Participant.of(self.workspace, self.family, name)
        return self._people[name]

    def models_of(self, name: str) -> list[str]:
        """The models that were fitted to someone."""
        try:
            return list(self.who(name).fits)
        except InputError:  # their column says why
            return []

    def choices(self) -> list[Choice]:
        """The name and model of each column. A model that they lack gives way to the usual one, or to any."""
        wanted = [(choice, None) if isinstance(choice, str) else choice for choice in self.shown]
        wanted = [choice for choice in wanted if choice[0] in self.names] or [(name, None) for name in self.names[:2]]
        return [
            (name, next((each for each in (key, WINNERS[self.family], *fitted) if each in fitted), None))
            for name, key in wanted[: len(LETTERS)]
            for fitted in [self.models_of(name)]
        ]

    def choose(self, place: int, *choices: Choice) -> None:
        """Replace a column by none, one or more."""
        current = self.choices()
        self.shown = [*current[:place], *choices, *current[place + 1 :]]

    def add(self) -> None:
        """Add the next person who is not on show."""
        current = self.choices()
        taken = [name for name, _ in current]
        self.choose(len(current), (next((name for name in self.names if name not in taken), taken[0]), current[0][1]))

    def use_model(self, key: str | None) -> None:
        """Show different people under one model."""
        people = list(dict.fromkeys(name for name, _ in self.choices()))
        people += [name for name in self.names[:2] if name not in people][: max(2 - len(people), 0)]
        self.shown = [(name, key) for name in people]

    def compare_models(self) -> None:
        """Show the first person under each of their models, or under the four with the lowest BIC."""
        name, fits = self.choices()[0][0], self.workspace.fits
        rows = fits[(fits["participant"] == name) & fits["model"].isin(self.models_of(name))]
        rows = rows.sort_values("bic", kind="stable") if "bic" in rows else rows
        self.shown = [(name, key) for key in rows["model"][: len(LETTERS)]]

    def feedbacks(self) -> list[str]:
        """The feedback that the columns can be run on, the default first. Fits with no trials need a scenario."""
        choices = self.choices()
        if not any(key for _, key in choices):
            return [OWN]
        have_trials = [key is None or self.who(name).person is not None for name, key in choices]
        own = [OWN] if self.workspace.trials is not None and all(have_trials) else []
        return [*own, *([FIRST] if choices[0][1] and have_trials[0] else []), *COLUMNS[self.family].feedback]

    def current_feedback(self) -> str:
        possible = self.feedbacks()
        return self.feedback if self.feedback in possible else possible[0]

    def entry(self, place: int) -> Entry:
        """What a column shows, or an `InputError` that says why it cannot."""
        choices, feedback = self.choices(), self.current_feedback()
        name, key = choices[place]
        who = self.who(name)
        if key is None and (feedback != OWN or who.person is None):
            raise InputError(
                f"{name} has no fitted parameters to run on this feedback. Load their trials and fit them."
            )
        if feedback == OWN:
            person = who.trials(key or "")
        elif feedback == FIRST:
            person = self.who(choices[0][0]).trials(choices[0][1] or "")
        else:
            person = COLUMNS[self.family].deal(feedback, self.seed, self.workspace)
        return Entry(place, who, who.fits[key][0] if key else None, person, feedback == OWN)

    def trace(self) -> pd.DataFrame | None:
        """The runs on show, a row for each trial of each."""
        traces = [entry.trace() for entry in self.sheet.entries] if self.layout else []
        return pd.concat(traces, ignore_index=True) if traces else None

    def _forget(self) -> None:
        self._people: dict[str, Participant] = {}
        found = {family: names(self.workspace, family) for family in COLUMNS}
        self.family: str = self.workspace.family or max(found, key=lambda family: len(found[family]))
        self.names: list[str] = found[self.family]

    def _follow_workspace(self, *events: param.parameterized.Event) -> None:
        self._forget()
        if any(event.name == "trials" for event in events):
            with param.discard_events(self):
                self.param.update(shown=[], feedback=OWN)
        if "sheet" in vars(self):
            self.sheet.draw()

    def _fit_if_unfitted(self) -> None:
        if self.workspace.fits is None:
            self.loader.fit()
