"""The shapes that a network is drawn from, shared by the live view and the HoloViews plot."""

from typing import Any

import numpy as np
from bokeh.core.properties import value
from bokeh.palettes import interp_palette

from sociometer.explorer import theme
from sociometer.models.traits.layout import layout
from sociometer.models.traits.network import Network
from sociometer.models.traits.task import SCALE

MAX_DRAWN_EDGES = 5000  # more make a grey wall; ripples and arrows still use every edge
MAX_NAMED_COMMUNITIES = 12
MANY_TRAITS = 300  # beyond which the drawing is simplified
DEPENDENCIES = theme.SELF  # the chosen trait, and arrows from what it depends on
DEPENDANTS = theme.colour(0)
SHADES = 241  # a fortieth of a scale point each, so that a shade fits one byte

# Most expectations lie within a point or two of the middle, so the colours change fastest there.
_offsets = np.linspace(-1, 1, SHADES)
_ramp = interp_palette(("#852f03", *theme.DIVERGING, "#0c3f78"), 1001)
PALETTE = [_ramp[round(500 + 500 * np.tanh(1.3 * offset) / np.tanh(1.3))] for offset in _offsets]

# Dark on a pale plate, which reads over edges and traits in either theme.
LABEL_STYLE: dict[str, Any] = {
    "text_font": value(theme.FONT),
    "text_font_size": "11px",
    "text_color": "#23232c",
    "text_align": "center",
    "text_baseline": "middle",
    "background_fill_color": "#fafafd",
    "background_fill_alpha": 0.86,
    "border_radius": 4,
    "padding": (3, 1),
}

Columns = dict[str, Any]


def shades(expectations: Any) -> np.ndarray:
    """Expectations as positions in the palette."""
    return np.interp(expectations, SCALE, (0, SHADES - 1)).round().astype(np.uint8)


def nodes(network: Network) -> Columns:
    """A circle for each trait, whose area grows with its outdegree."""
    x, y = layout(network).points.T
    least = 0.18 if len(x) <= MANY_TRAITS else 0.28  # or a large network's lesser traits would vanish
    radius = np.sqrt(least**2 + (0.47**2 - least**2) * network.outdegree / max(network.outdegree.max(), 1))
    return {
        "x": x,
        "y": y,
        "radius": radius,
        "trait": list(network.traits),
        "community": list(network.communities),
        "outdegree": network.outdegree,
        "indegree": network.indegree,
    }


def edges(network: Network) -> Columns:
    """One line for each pair of linked traits, or an even sample of the pairs where there are too many."""
    start, end = np.nonzero(np.triu(network.steps("overall")))
    drawn = np.linspace(0, len(start) - 1, min(len(start), MAX_DRAWN_EDGES)).round().astype(int)
    points = layout(network).points.astype(np.float32)
    (x0, y0), (x1, y1) = points[start[drawn]].T, points[end[drawn]].T
    return {"x0": x0, "y0": y0, "x1": x1, "y1": y1}


def edge_alpha(network: Network) -> float:
    """Faint where edges are many, and plain where each can be followed."""
    return float(np.clip(300 / max(network.outdegree.sum(), 1), 0.12, 0.6))


def discs(network: Network) -> Columns:
    """A disc for each community, with its name on the side that faces away from the others."""
    drawn, names = layout(network), network.community_names
    x, y = drawn.centres.T
    side = np.where(y >= np.mean([corner[1] for corner in drawn.bounds()]), 1, -1)
    return {
        "x": x,
        "y": y,
        "radius": drawn.radii,
        "colour": [theme.colour(index) for index in range(len(names))],
        "name": [name[:24] if len(names) <= MAX_NAMED_COMMUNITIES else "" for name in names],
        "name_y": y + side * (drawn.radii + 0.15),
    }


def network_summary(network: Network, expectations: np.ndarray | None = None) -> str:
    """The network in words, with the traits whose expectations are highest and lowest."""

    def first(order: np.ndarray, values: np.ndarray, digits: int) -> str:
        return ", ".join(f"{network.traits[trait]} ({values[trait]:.{digits}f})" for trait in order[:3])

    text = (
        f"{network.label}: {len(network.traits):,} traits and {network.outdegree.sum():,} dependencies in "
        f"{len(network.community_names)} communities. A trait is larger the more traits depend on it: "
        f"{first(np.argsort(-network.outdegree, kind='stable'), network.outdegree, 0)}."
    )
    if network.outdegree.sum() * (1 - network.reciprocity / 2) > MAX_DRAWN_EDGES:
        text += f" The grey lines are a sample of {MAX_DRAWN_EDGES:,} linked pairs."
    if expectations is not None and np.ptp(expectations) > 0:
        order = np.argsort(expectations, kind="stable")
        text += f" Expectations end highest for {first(order[::-1], expectations, 1)}"
        text += f" and lowest for {first(order, expectations, 1)}."
    return text
