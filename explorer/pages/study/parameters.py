"""The cohort's parameters, alone and against a people table."""

from typing import Any

import pandas as pd

from sociometer.explorer.controls.layout import grid
from sociometer.explorer.controls.tables import table_downloads, table_view
from sociometer.explorer.pages.study.section import Section, parameter_options
from sociometer.explorer.plots import parameters as plots
from sociometer.models import associate, fit, fit_with_draws, group_summary
from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import is_pooled
from sociometer.models.fitting.estimates import estimates, rows_of

#: The options of `fit` that each choice adds.
SEPARATE = {"As fitted": (), "With intervals (slow)": ("intervals",)}
POOLED = {"Pooled over the cohort": ("pool",), "Pooled, with intervals (slow)": ("pool", "intervals")}


def spread_cards(section: Section, fits: pd.DataFrame, model: str, name: str | None = None) -> Any:
    """Every parameter over the cohort, beside one of them person by person: by default the first main one."""
    everything = fits, model
    one = fits, model, name or next(iter(parameter_options(model, estimates(fits, model)).values()))
    return grid(
        section.card(
            plots.parameter_plot(*everything), plots.parameter_summary(*everything), "Spread of each parameter", model
        ),
        section.card(plots.distribution_plot(*one), plots.distribution_summary(*one), "Person by person", model),
    )


class _OfOneModel(Section):
    def __init__(self, *shared: Any, kinds: dict[str, tuple[str, ...]]) -> None:
        super().__init__(*shared)
        self.model, self.parameter = self.menu("Model"), self.menu("Parameter", width=250)
        self.kind = self.menu("Estimates", kinds, 240)

    def chosen(self) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """The chosen model's fits, made again if the menu asks for more, and any posterior draws."""
        model = self.choose_model(self.model)
        self.parameter.options = parameter_options(model, estimates(self.fits(), model))
        if not (kind := self.kind.value):
            return rows_of(self.fits(), model), None
        trials, options = self.trials("Fitting further"), self.fit_options() | {"pool": "pool" in kind}

        def work(progress: Any, cancel: Any) -> tuple[pd.DataFrame, pd.DataFrame | None]:
            if "intervals" in kind:
                return fit_with_draws(trials, model, progress=progress, cancel=cancel, **options)
            return fit(trials, model, progress=progress, cancel=cancel, **options), None

        return self.result((model, kind), work, "Sampling" if "intervals" in kind else "Pooling")


class Parameters(_OfOneModel):
    title = "Parameters"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared, kinds=SEPARATE | POOLED)

    def draw(self) -> list[Any]:
        fits, draws = self.chosen()
        shown = [spread_cards(self, fits, self.model.value, self.parameter.value)]
        if is_pooled(fits):
            shown.append(table_view(group_summary(fits), "The group's mean and spread", page_size=16))
        shown.append(table_view(fits.dropna(axis="columns", how="all"), "Parameters"))
        return shown if draws is None else [*shown, table_downloads(draws, "Posterior draws")]


class Associations(_OfOneModel):
    title = "Groups and scores"

    def __init__(self, *shared: Any) -> None:
        # Pooled estimates are left out: they depend on one another, which the tests assume that they do not.
        super().__init__(*shared, kinds=SEPARATE)
        self.column = self.menu("Against")
        self.family = self.menu("Correct for tests of", {"Every column": False, "This column only": True})

    def draw(self) -> list[Any]:
        people, known = self.workspace.people, self.fits()
        if people is None:
            raise InputError(
                "Add a people table above: a row for each participant, with their group or questionnaire scores. "
                "The open data come with one."
            )
        model = self.choose_model(self.model)
        tests = self._tests(known, people, model)
        self.column.options = list(tests["column"].unique())
        column = self.column.value
        if self.family.value:
            tests = self._tests(known, people, model, column)
        one = self.chosen()[0], people, model, self.parameter.value, column
        return [
            grid(
                self.card(
                    plots.association_plot(tests, column), plots.association_summary(tests, column), "Correlations"
                ),
                self.card(plots.against_plot(*one), plots.against_summary(*one), "Parameter against measure", model),
            ),
            table_view(tests, "Tests of association"),
        ]

    def _tests(self, fits: pd.DataFrame, people: pd.DataFrame, model: str, column: str | None = None) -> pd.DataFrame:
        columns = None if column is None else [column]
        return self.result(
            ("tests", model, column), lambda *_: associate(fits, people, model=model, columns=columns), "Testing"
        )
