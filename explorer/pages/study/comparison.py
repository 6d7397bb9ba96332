"""Which model accounts best for the cohort."""

from typing import Any

import pandas as pd

from sociometer.explorer.controls.layout import grid
from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.pages.study.parameters import spread_cards
from sociometer.explorer.pages.study.section import Section
from sociometer.explorer.plots import comparison as plots
from sociometer.explorer.plots.pieces import model_title
from sociometer.models import compare, held_out
from sociometer.models.fitting.comparison import CRITERIA
from sociometer.models.fitting.notes import NEVER_VARY, NO_BETTER
from sociometer.models.model import REGISTRY

BEST_OF_THE_REST = "The best of the rest"


class Comparison(Section):
    title = "Models"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.by = self.menu("Compare by", {"BIC": "bic", "AIC": "aic", "Predicting the last quarter": "held_out"}, 230)
        self.reference, self.rival = self.menu("Horizontal axis"), self.menu("Vertical axis")

    def draw(self) -> list[Any]:
        by = self.by.value
        scores = self._held_out() if by == "held_out" else self.fits()
        table = compare(scores, by)
        tables = [
            table_view(table, "Model comparison", page_size=16),
            table_view(scores, "Held-out scores" if by == "held_out" else "Fits"),
        ]
        ranked = {model_title(key): key for key in table.loc[table["participants"] > 0, "model"]}
        self.reference.visible = self.rival.visible = len(ranked) > 1
        if len(ranked) < 2:
            self.notice.object = "Only one model is fitted. Choose more beside the Fit button above to compare them."
            known = [
                key
                for key in ranked.values()
                if key in REGISTRY and scores.columns.isin(REGISTRY[key].parameters()).any()
            ]
            return [*(spread_cards(self, self.fits(), key) for key in known), *tables]
        self.notice.object = _unexplained(self.fits())
        self.reference.options = {"The runner-up": None} | ranked
        self.rival.options = {BEST_OF_THE_REST: None} | ranked
        shown = scores, by, self.reference.value, [self.rival.value] if self.rival.value else None
        cards = grid(
            self.card(plots.frequency_plot(table), plots.frequency_summary(table), "How common is each model?"),
            self.card(
                plots.person_scores_plot(*shown),
                plots.person_scores_summary(*shown),
                f"Each person's {CRITERIA[by]}",
                opens=True,
            ),
        )
        return [cards, *tables]

    def _held_out(self) -> pd.DataFrame:
        trials, options = self.trials("Held-out prediction"), self.fit_options()
        models = list(self.fits()["model"].unique())
        return self.result(
            "held out",
            lambda progress, cancel: held_out(trials, models, progress=progress, cancel=cancel, **options),
            "Fitting the first three quarters",
        )


def _unexplained(fits: pd.DataFrame) -> str:
    """One model wins even where none is any good."""
    notes = fits.reindex(columns=["notes"])["notes"].fillna("").astype(str)
    flat = notes.map(lambda note: NO_BETTER in note or NEVER_VARY in note)
    lost = flat.groupby(fits["participant"]).all()
    if not lost.any():
        return ""
    return f"For {lost.sum():,} of {len(lost):,} people, no model follows the ratings better than a constant does."
