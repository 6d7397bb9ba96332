"""Planning a study: would this many trials find the parameters, and tell the models apart?"""

from typing import Any

import pandas as pd
import param

from sociometer.explorer.controls.layout import grid
from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.pages.study.section import Section, parameter_options
from sociometer.explorer.plots import recovery as plots
from sociometer.models import all_models, get_model, get_network, recover
from sociometer.models.fitting.estimates import estimates
from sociometer.models.fitting.recovery_summary import cross_correlations, model_recovery, parameter_recovery

SOURCES = {"Plausible ranges": "ranges", "These people's fits": "fits", "The quartiles of these fits": "quartiles"}
OWN = "own"
LENGTHS = {"The published task": 0} | {f"The same, with {n} trials": n for n in (24, 48, 96, 192, 384)}


class Recovery(Section):
    title = "Recovery"

    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self.model, self.rival = self.menu("Model"), self.menu("Tell it apart from")
        self.source = self.menu("True values from")
        self.count, self.length = self.menu("People", [30, 100, 300], 90), self.menu("Task")
        self.parameter = self.menu("Parameter", width=250)

    def draw(self) -> list[Any]:
        table, model = self._recovered(), self.model.value
        self.parameter.options = parameter_options(model, estimates(table, model))
        one, every = (table, model, self.parameter.value), (table, model)
        cards = [
            self.card(plots.recovery_plot(*one), plots.recovery_summary(*one), "True against fitted"),
            self.card(
                plots.cross_correlation_plot(*every), plots.cross_correlation_summary(*every), "Cross-correlations"
            ),
        ]
        tables = {"Parameter recovery": parameter_recovery(table), "Cross-correlations": cross_correlations(table)}
        if self.rival.value:
            cards.append(self.card(plots.confusion_plot(table), plots.confusion_summary(table), "Model recovery"))
            tables["Model recovery"] = model_recovery(table)
        tables["True and fitted values"] = table
        return [grid(*cards), *(table_view(each, name) for name, each in tables.items())]

    def forget(self) -> None:
        super().forget()
        with param.discard_events(self.length):  # new trials are the design to judge, whatever was chosen before
            self.length.value = None

    def label(self) -> str:
        task = "these people's trials" if self.length.value == OWN else "the published task"
        traits = get_model(self.model.value).family == "traits"
        return f"Simulated on {task}" + (f", {get_network(self.workspace.network).label}" if traits else "")

    def _recovered(self) -> pd.DataFrame:
        fits = self.workspace.fits
        present = [] if fits is None else list(fits["model"].unique())
        offered = sorted(all_models(), key=lambda kind: kind.key not in present)
        self.model.options = {kind.title: kind.key for kind in offered}
        family = get_model(self.model.value).family
        rivals = {kind.title: kind.key for kind in offered if kind.family == family and kind.key != self.model.value}
        self.rival.options = rivals | {"No other model": ""}
        models = tuple(key for key in (self.model.value, self.rival.value) if key)
        self.source.options = dict(list(SOURCES.items())[: None if set(models) <= set(present) else 1])

        source = self.source.value
        space = self.workspace
        self.length.options = ({"These people's own trials": OWN} if space.family == family else {}) | LENGTHS
        design = {"source": source, "participants": self.count.value}
        given = {"fits": None if source == "ranges" else fits, "network": space.network if family == "traits" else None}
        if self.length.value == OWN:
            given |= {"like": space.trials, "groups": space.options["groups"], "scale": space.scale}
        else:
            given["trials"] = self.length.value or None
        return self.result(
            ("recovery", models, self.length.value, *design.values()),
            lambda progress, cancel: recover(models, progress=progress, cancel=cancel, **design, **given),
            "Simulating and fitting",
        )
