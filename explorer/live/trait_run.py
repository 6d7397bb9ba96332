"""What the trait view's script needs to draw one model's run: arrays, legends and summaries."""

from functools import cached_property
from typing import Any

import numpy as np

from sociometer.explorer import theme
from sociometer.explorer.controls.export import legend_entry
from sociometer.explorer.live.trait_figures import FAMILIARITY, UNCERTAINTY
from sociometer.explorer.plots.network_parts import MAX_NAMED_COMMUNITIES, PALETTE, network_summary, shades
from sociometer.models.traits.layout import paths
from sociometer.models.traits.network import DIRECTIONS
from sociometer.models.traits.task import SCALE

Message = dict[str, Any]

ROUTES = {
    "backward": "to the traits it depends on",
    "forward": "to the traits that depend on it",
    "overall": "to its neighbours either way",
    "community": "to its whole community",
}


def _curve(label: str, values: np.ndarray, colour: str, dash: int = 0, width: float = 1.8) -> Message:
    return legend_entry(label, colour, dash=theme.DASHES[dash]) | {"values": values.astype(np.float32), "width": width}


def _chart(title: str, summary: str, curves: list[Message], *marks: Message) -> Message:
    legend = [{name: curve[name] for name in ("label", "colour", "mark", "dash")} for curve in curves]
    return {"card": {"title": title, "summary": summary, "legend": [*legend, *marks]}, "curves": curves}


class TraitRun:
    """One model's account of one person's trials."""

    def __init__(self, model: Any, person: Any, title: str = "") -> None:
        self.model, self.person, self.network, self.title = model, person, person.network, title
        self.outputs = model.run(person)
        self.every = model.expectations(person)

    def scene(self, window: slice) -> Message:
        """The network after each trial in `window`, and each trial's numbers for the commentary."""
        values, trials, traits = self.outputs["state"][:, 0], np.arange(len(self.person.trials)), self._traits
        return {
            "shades": shades(self.every["expectation"][window]),
            "learned": self.outputs["rlse"].astype(np.float32),
            "error": self.outputs["prediction_error"].astype(np.float32),
            "change": (values[trials + 1, traits] - values[trials, traits]).astype(np.float32),
            "route": ROUTES.get(self.model.direction, "to other traits"),
        }

    def scene_card(self, compared: bool) -> Message:
        points = np.arange(SCALE[0], SCALE[1] + 1, 3 if compared else 1)
        labels = [f"Expects {points[0]}", *map(str, points[1:])]
        legend = [legend_entry(n, PALETTE[shade], "square") for n, shade in zip(labels, shades(points), strict=True)]
        title = [self.model.direction.capitalize(), self.title] if compared else [self.title, self.network.label]
        summary = network_summary(self.network, self.every["expectation"][-1])
        return {"title": " · ".join(filter(None, title)), "summary": summary, "legend": legend}

    def sources(self, window: slice) -> np.ndarray:
        """The traits whose errors ripple within `window`."""
        return np.unique(self._traits[max(window.start - 1, 0) : window.stop]).astype(np.int32)

    def paths(self, sources: np.ndarray) -> dict[str, np.ndarray]:
        """From each source to each trait: the trait `before` it, the `steps` taken, and the error's `reach` of 255."""
        direction = self.model.direction
        if direction in DIRECTIONS:
            before, distances = paths(self.network, direction, sources), self.network.distances(direction)[sources]
            steps = np.where(np.isfinite(distances), distances, 0).clip(max=255)
        else:  # an error that does not follow edges arrives everywhere at once
            steps = sources[:, None] != np.arange(len(self.network.traits))
            before = np.full(steps.shape, -1, np.int16)
        reach = np.ceil(255 * np.abs(self.model.reach(self.network)[sources]).clip(max=1))
        return {"before": before, "steps": steps.astype(np.uint8), "reach": reach.astype(np.uint8)}

    def trait_chart(self, trait: int, compared: "list[TraitRun]") -> Message:
        """The two kinds of expectation and their mixture, or one expectation for each of the compared directions."""
        if compared:
            curves = [
                _curve(
                    run.model.direction.capitalize(), run.every["expectation"][:, trait], theme.colour(2 + i), i, 2.2
                )
                for i, run in enumerate(compared)
            ]
        else:
            curves = [
                _curve("Learned (RLSE)", self.every["rlse"][:, trait], theme.colour(0), 1),
                _curve("Similar traits (SimSE)", self.every["simse"][:, trait], theme.colour(2), 2),
                _curve("Expectation", self.every["expectation"][:, trait], theme.SELF, width=2.8),
            ]
        name, own = self.network.traits[trait], self.person.trials[self._traits == trait]
        marks = [legend_entry("Feedback", theme.DATA, "diamond")]
        if np.isfinite(own["rating"]).any():
            marks.append(legend_entry("Own rating", theme.DATA, "square"))
        ends = "; ".join(f"{c['label']} goes from {c['values'][0]:.1f} to {c['values'][-1]:.1f}" for c in curves)
        summary = (
            f"{name} over {len(self._traits):,} trials, of which {len(own)} asked about it: {ends}. "
            "Small dots are feedback on other traits, darker the more similar they are."
        )
        similarity = np.round(255 * self.network.similarity[trait, self._traits]).astype(np.uint8)
        return _chart(name, summary, curves, *marks) | {"similarity": similarity}

    def evidence_chart(self, trait: int) -> Message:
        familiarity, uncertainty = (self.every[name][:, trait] for name in ("familiarity", "uncertainty"))
        curves = [
            _curve("Familiarity", familiarity, FAMILIARITY),
            _curve("Uncertainty, in bits", uncertainty, UNCERTAINTY, 1),
        ]
        summary = f"Familiarity, the summed similarity of the traits seen so far, ends at {familiarity[-1]:.1f}."
        if np.isfinite(uncertainty[-1]):
            summary += f" Uncertainty, the entropy of their feedback, ends at {uncertainty[-1]:.2f} bits."
        chart = _chart(f"Evidence on {self.network.traits[trait]}", summary, curves)
        return chart | {"curves": curves[:1], "right": curves[1:], "top": 1.05 * max(float(familiarity[-1]), 1)}

    def communities_chart(self, compared: bool) -> Message:
        names, index = self.network.community_names, self.network.community_index
        sizes = np.bincount(index)
        shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_NAMED_COMMUNITIES])
        means = self.every["expectation"] @ ((index[:, None] == shown) / sizes[shown])
        curves = [
            _curve(names[community][:24], mean, theme.colour(community), community % len(theme.DASHES), 2)
            for community, mean in zip(shown, means.T, strict=True)
        ]
        title = "Community means" if len(shown) == len(names) else f"The {len(shown)} largest communities"
        title += f", {self.model.direction}" if compared else ""
        ends = ", ".join(f"{curve['values'][-1]:.1f} in {curve['label']}" for curve in curves)
        return _chart(title, f"The mean expectation ends at {ends}.", curves)

    @cached_property
    def _traits(self) -> np.ndarray:
        return self.person.trials["trait"]
