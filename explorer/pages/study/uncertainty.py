"""How sure one person's fit is, and whether it could have given their ratings."""

from typing import Any

from sociometer.explorer.controls.layout import grid
from sociometer.explorer.controls.tables import table_downloads, table_view
from sociometer.explorer.pages.study.section import Section, parameter_options
from sociometer.explorer.plots import posterior as plots
from sociometer.models import fitted, posterior, predictive_check
from sociometer.models.errors import InputError
from sociometer.models.fitting.estimates import estimates, rows_of
from sociometer.models.fitting.workers import map_jobs


class Uncertainty(Section):
    title = "Uncertainty"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.participant, self.model = self.menu("Participant"), self.menu("Model")
        self.across, self.up = self.menu("Horizontal axis", width=250), self.menu("Vertical axis", width=250)

    def draw(self) -> list[Any]:
        model = self.choose_model(self.model)
        self.participant.options = list(estimates(self.fits(), model).index)
        name = self.participant.value
        found, check = self._sample(model, name)
        for menu in (self.across, self.up):
            menu.options = {"The strongest trade-off": None} | parameter_options(model, found.draws)
        pair = found, self.across.value, self.up.value
        return [
            grid(
                self.card(plots.predictive_plot(check), plots.predictive_summary(check), f"Predictive check of {name}"),
                self.card(
                    plots.trade_off_plot(*pair), plots.trade_off_summary(*pair), "Trade-off between two parameters"
                ),
            ),
            grid(
                table_view(found.summary(), "90 % intervals", page_size=16),
                self.card(plots.correlation_plot(found), plots.correlation_summary(found), "Every trade-off"),
            ),
            table_view(check.features, "Real against simulated ratings"),
            table_downloads(check.trials, "Predictive check by trial"),
            table_downloads(found.table, "Posterior draws"),
        ]

    def _sample(self, model: str, name: str) -> tuple[Any, Any]:
        tables = self.trials("A posterior"), rows_of(self.fits(), model)
        trials, fits = (table[table["participant"] == name] for table in tables)
        if trials.empty:
            raise InputError(f"The trials have no participant {name}.")
        options = self.fit_options()
        ratings = options.pop("ratings")

        def sample(person: Any) -> tuple[Any, Any]:
            found = posterior(model, person, ratings=ratings)
            return found, predictive_check(found)

        return self.result(
            ("posterior", model, name),
            lambda _, cancel: map_jobs(sample, [fitted(trials, fits, **options)[0][1]], cancel=cancel)[0],
            "Sampling the posterior",
        )
