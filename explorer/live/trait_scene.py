"""The stage on which trait runs are drawn: one network or three, and the charts beside them."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.script import script
from sociometer.explorer.live.stage import Stage
from sociometer.explorer.live.trait_figures import CHARTS, fixed_sources, network_figure
from sociometer.explorer.live.trait_run import TraitRun
from sociometer.models.traits.network import Network

WINDOW_BYTES = 24_000  # of colours for each network in a message: the published task fits whole
SHORTEST_WINDOW = 32


def window_around(trial: int, trials: int, traits: int) -> slice:
    """The trials whose colours are sent while the player is at `trial`, counting the start as 0. Most lie ahead."""
    rows = max(WINDOW_BYTES // traits, SHORTEST_WINDOW)
    start = max(min(trial - rows // 8, trials + 1 - rows), 0)
    return slice(start, min(start + rows, trials + 1))


def _grid(networks: Sequence[str], charts: Sequence[str]) -> dict[str, Any]:
    """One network stands beside its charts, and several stand above theirs."""
    if not networks or not charts:
        areas = [" ".join(networks)] if networks else list(charts)
        return {"areas": areas, "columns": f"repeat({max(len(networks), 1)}, minmax(0, 1fr))"}
    if len(networks) == 1:
        rows = " ".join(f"minmax(0, {4 if chart == 'trait' else 3}fr)" for chart in charts)
        areas = [f"{networks[0]} {chart}" for chart in charts]
        return {"areas": areas, "columns": "minmax(0, 8fr) minmax(0, 5fr)", "rows": rows}
    columns = len(networks) * len(charts)
    areas = [" ".join(np.repeat(keys, columns // len(keys))) for keys in (networks, charts)]
    return {"areas": areas, "columns": f"repeat({columns}, minmax(0, 1fr))", "rows": "minmax(0, 3fr) minmax(0, 2fr)"}


class TraitScene:
    """Figures for one network, built once, and the messages that bring them up to date."""

    def __init__(
        self,
        network: Network,
        networks: Sequence[str],
        charts: Sequence[str],
        player: Player,
        height: int | str,
        on_message: Callable[[Any], None] | None = None,
    ) -> None:
        """`networks` are the keys of the networks to draw, and `charts` are keys of `CHARTS`."""
        self.network, self.networks, self.charts = network, tuple(networks), tuple(charts)
        fixed = fixed_sources(network)
        built = {key: network_figure(network, fixed, len(networks) > 1) for key in networks}
        built |= {key: CHARTS[key]() for key in charts}
        figures = {key: figure for key, (figure, _) in built.items()}
        shared = {name: fixed[name] for name in ("traits", "discs", "facts")}
        next(iter(figures.values())).tags += list(shared.values())  # so that they reach the browser
        self._models = {f"{key}.{name}": part for key, (_, parts) in built.items() for name, part in parts.items()}
        for name, part in self._models.items():
            part.name = name
        self._paths_sent: dict[str, Any] = {}
        self.stage = Stage(
            script("network", "traits"),
            figures,
            self._models | shared,
            player,
            height=height,
            on_message=on_message,
            **_grid(networks, charts),
        )
        # In one column, a network needs more height than a chart.
        tallest = min(height, 460) if isinstance(height, int) else 460
        heights = [f"min(80cqw, {tallest}px)"] * len(networks) + ["220px"] * len(charts)
        self.stage.grid = self.stage.grid | {"stacked": " ".join(heights)}

    def draw(self, main: TraitRun, compared: list[TraitRun], trait: int, window: slice, **extra: Any) -> None:
        """Show `main`, or the `compared` runs side by side, with the charts on one trait."""
        runs = {run.model.direction: run for run in compared} or {"network": main}
        makers = {
            "trait": lambda: main.trait_chart(trait, compared),
            "evidence": lambda: main.evidence_chart(trait),
            "communities": lambda: main.communities_chart(bool(compared)),
        }
        charts = {key: makers[key]() for key in self.charts}
        cards = {key: chart.pop("card") for key, chart in charts.items()}
        for key in self.networks:
            cards[key] = runs[key].scene_card(bool(compared))
            self._send_paths(key, runs[key], window)
        trials = main.person.trials
        self.stage.run = {
            "length": len(trials),
            "stream": zlib.crc32(trials.tobytes()),
            "trait": trials["trait"],
            **{name: trials[name].astype(np.float32) for name in ("rating", "feedback")},
            "chosen": trait,
            "window": {"start": window.start, "stop": window.stop},
            "scenes": {key: run.scene(window if self.networks else slice(0)) for key, run in runs.items()},
            "main": main.model.direction if compared else "network",
            "comparing": bool(compared),
            "charts": charts,
            "cards": cards,
            **extra,
        }

    def _send_paths(self, key: str, run: TraitRun, window: slice) -> None:
        """No parameter changes the paths, so a slider's move leaves them in the browser."""
        sources = run.sources(window)
        wanted = (type(run.model), sources.tobytes())
        if self._paths_sent.get(key) != wanted:
            self._paths_sent[key] = wanted
            columns = {"source": sources, **run.paths(sources)}
            self._models[f"{key}.paths"].update(data={name: [array.ravel()] for name, array in columns.items()})
