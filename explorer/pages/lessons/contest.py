"""Two models compete to explain a person whom one of them made."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import param

from sociometer.explorer.controls.script import Script, component, stylesheet
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.pages.lessons.experiment import Experiment, Learner
from sociometer.models.errors import InputError
from sociometer.models.fitting.cohort import fit_person
from sociometer.models.seeds import generator

SHARES = (1, 2, 4)  # the menu offers the whole run, a half and a quarter
FEWEST_TRIALS = 6


class Round(NamedTuple):
    """Each model's fit and its BIC, in the order of the experiment's learners, which `maker` and `winner` index."""

    person: Any
    maker: int
    fitted: list[Any]
    scores: list[float]

    @property
    def winner(self) -> int:
        return self.scores.index(min(self.scores))


def play_round(experiment: Experiment, number: int, trials: int) -> Round:
    """Toss a coin for the model that makes this person, and fit both models without telling them."""
    rng, kinds = generator(experiment.seed, number), [type(learner.model) for learner in experiment.learners]
    maker = int(rng.integers(len(kinds)))
    learner = experiment.learners[maker]
    person = learner.model.simulate(learner.person, rng).head(trials)
    rows = fit_person(person, kinds)
    for row in rows:
        if "bic" not in row:
            raise InputError(row["notes"])
    fitted = [kind.from_row(row, person) for kind, row in zip(kinds, rows, strict=True)]
    return Round(person, maker, fitted, [row["bic"] for row in rows])


def name_of(learner: Learner) -> str:
    return learner.title or learner.model.title


class Contest(Script):
    """The button that plays a round, the menu of how many trials it has, and how the rounds have gone."""

    lengths = param.List(item_type=int)
    trials = param.Integer()
    verdict = param.String()
    tally = param.String()

    _esm = component("renderContest", "lessons")
    _stylesheets = [stylesheet("lessons")]

    def __init__(self, experiment: Experiment, on_round: Callable[[Round], None]) -> None:
        longest = min(len(learner.person.trials) for learner in experiment.learners)
        lengths = [longest // share for share in SHARES if share == 1 or longest // share >= FEWEST_TRIALS]
        super().__init__(lengths=lengths, trials=longest, sizing_mode="stretch_width", margin=4)
        self.job, self._experiment, self._on_round = JobPanel(), experiment, on_round
        self._right: dict[int, list[bool]] = {length: [] for length in lengths}

    def play(self) -> None:
        """Fit the next person."""
        number, trials = 1 + sum(map(len, self._right.values())), self.trials
        if trials in self._right and not self.job.running:
            self.job.start(
                lambda progress, cancel: play_round(self._experiment, number, trials),
                lambda played: self._report(number, played),
                label="Fitting both models",
            )

    def _report(self, number: int, played: Round) -> None:
        names: Sequence[str] = [name_of(learner) for learner in self._experiment.learners]
        right = played.winner == played.maker
        self._right[len(played.person.trials)].append(right)
        verdict = (
            f"Person {number}: the fit picks {names[played.winner]}, by {max(played.scores) - min(played.scores):.1f} "
            f"points. {'Right' if right else 'Wrong'}: they were made by {names[played.maker]}."
        )
        counts = [f"{sum(all_)} of {len(all_)} with {length} trials" for length, all_ in self._right.items() if all_]
        self.param.update(verdict=verdict, tally=f"Right so far: {', '.join(counts)}.")
        self._on_round(played)

    def _handle_msg(self, data: Any) -> None:
        self.play()
