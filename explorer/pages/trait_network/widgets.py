"""The page's widgets: those of any live page, with the trait picker, the feedback and the network."""

from typing import Any

from sociometer.explorer.controls.layout import button, column, note, row
from sociometer.explorer.live.trait_setup import direction_models, with_values_of
from sociometer.explorer.pages.live.widgets import LiveWidgets, select
from sociometer.explorer.pages.trait_network.picker import TraitPicker
from sociometer.models import data
from sociometer.models.data.datasets import is_fetched
from sociometer.models.registry import get_model
from sociometer.models.traits.network import PUBLISHED, STAND_IN, Network

OWN = "own"
DATASET = "elder-network"
_FORMATS = (
    "A network is edges.csv (source, target) with traits.csv (trait, community), a labelled adjacency matrix, "
    "GraphML, or nominations (rater, trait, depends_on)."
)


class TraitNetworkWidgets(LiveWidgets):
    def __init__(self, page: Any, notice: str) -> None:
        super().__init__(page)
        self.compare = button("Compare directions", self._toggle_compare)
        self.compare.param.update(sizing_mode=None, height=32, align="center")
        self.theirs = button("Their trials", lambda: page.param.update(own_trials=True))
        shuffle = button("New task", self._deal)
        clear = button("Clear feedback", self._clear)
        self.network, self.facts, self.job = select("Network"), note(), page.job
        self.download = button("Download published", self._download, width=146, sizing_mode=None)
        self.upload = column(visible=False)
        load = button("Load your own", self._offer_upload)
        self.on(self.network, self._choose_network)
        controls = [
            column(TraitPicker(self.view, page.give), row(self.theirs, shuffle, clear)),
            column(self.network, self.facts, row(self.download, load), self.job, self.description),
        ]
        self.layout = self.sheet(controls, self.compare, column(self.upload, self.view), notice)

    def follow(self) -> None:
        super().follow()
        page, network, fetched = self.page, self.page.network, is_fetched(DATASET)
        options = {"Published": PUBLISHED} if fetched else {}
        options["Stand-in (model-labelled)"] = STAND_IN
        if own := page.own_network if network.built_in else network:
            options[own.label] = OWN
        # A participant's trials mean something only on the network they were fitted on.
        chosen = network.name if network.built_in else OWN
        self.network.param.update(options=options, value=chosen, disabled=page.own_trials)
        self.facts.object = _facts(network)
        self.download.visible = not fetched
        self.description.visible = False
        self.theirs.visible = bool(page.who and page.who.person and not page.own_trials)
        self.compare.variant = "contained" if page.compare else "outlined"
        self.compare.label = "Stop comparing" if page.compare else "Compare directions"

    def idle_parameters(self) -> list[str]:
        fixed = direction_models()[0].fixed if self.page.compare else ()
        return [*super().idle_parameters(), *fixed]

    def choose_model(self, key: str) -> None:
        """Keep the rates, so that only the model differs. A participant's own fit comes first."""
        page = self.page
        page.show(model=key if page.who and key in page.who.fits else with_values_of(get_model(key), page.model))

    def use(self, preset: dict[str, Any]) -> None:
        model = with_values_of(get_model(preset["model"]), self.page.model)
        model.param.update(preset["values"])
        self.page.model = model

    def _toggle_compare(self) -> None:
        self.page.compare = not self.page.compare

    def _deal(self) -> None:
        self.page.param.update(seed=self.page.seed + 1, blank=False, own_trials=False)
        self.page.player.play(0)

    def _clear(self) -> None:
        self.page.param.update(blank=True, own_trials=False)
        self.page.param.trigger("blank")  # it may be blank already, with feedback given since
        self.page.player.seek(None)

    def _choose_network(self, kind: str) -> None:
        self.page.param.update(network_kind=kind, own_trials=False)
        self.page.player.seek(None)

    def _download(self) -> None:
        def fetch(progress: Any, cancel: Any) -> str:
            data.fetch(DATASET)
            return PUBLISHED

        self.job.start(fetch, self._choose_network, label="Downloading the published network")

    def _offer_upload(self) -> None:
        if not self.upload.objects:
            from sociometer.explorer.controls.upload import DataLoader

            self.upload.objects = [note(_FORMATS), DataLoader(self.page.workspace, family="traits", samples=False)]
        self.upload.visible = not self.upload.visible


def _facts(network: Network) -> str:
    edges = network.outdegree.sum()
    reciprocity = f", reciprocity {network.reciprocity:.2f}" if edges else ""
    return f"{len(network.traits):,} traits, {edges:,} edges{reciprocity}"
