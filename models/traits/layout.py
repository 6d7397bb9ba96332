"""Where to draw each trait, and along which edges an error travels. Nothing here is random."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from sociometer.models.traits.network import Network

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SEAT = 0.6  # a spiral of this constant puts neighbouring seats about one unit apart
_RIM = 0.4  # between the outermost seats and their disc's edge
_GAP = 0.45  # between discs
_WIDENESS = 1.35  # screens are wider than tall
_ROUNDS = 3


@dataclass(frozen=True)
class Layout:
    """`points` is (traits, 2). Each community is a disc, with `centres` (communities, 2) and `radii`.

    Neighbouring traits are about one unit apart, whatever the network's size.
    """

    points: np.ndarray
    centres: np.ndarray
    radii: np.ndarray

    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lower left and upper right corners of the drawing."""
        return (self.centres - self.radii[:, None]).min(axis=0), (self.centres + self.radii[:, None]).max(axis=0)


_layouts: WeakKeyDictionary[Network, Layout] = WeakKeyDictionary()  # an uploaded network must not outlive its tab


def layout(network: Network) -> Layout:
    """A disc for each community, in which traits sit evenly spaced, each on the side that its neighbours pull it to.

    A force-directed drawing of so dense a network is a ball in which traits hide each other.
    """
    if network not in _layouts:
        links = csr_array(network.steps("overall").astype(float))
        membership = csr_array((np.ones(len(network.traits)), (network.community_index, range(len(network.traits)))))
        radii = _SEAT * np.sqrt(np.bincount(network.community_index)) + _RIM
        centres = _pack(radii, (membership @ links @ membership.T).toarray())
        _layouts[network] = Layout(_seat(network, links, centres), centres, radii)
    return _layouts[network]


def _spiral(count: int) -> np.ndarray:
    """Points spread evenly over a disc, as a sunflower's seeds are."""
    turn = np.arange(count) * _GOLDEN_ANGLE
    points = _SEAT * np.sqrt(np.arange(count) + 0.5)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    return points - points.mean(axis=0)


def _pack(radii: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Place the discs, largest first, each at the free spot nearest the middle and the discs it is tied to."""
    reach = 2 * np.sqrt(((radii + _GAP) ** 2).sum()) + 2 * radii.max()
    spots = _spiral(8000 + 12 * len(radii))
    x, y = (spots * reach / np.abs(spots).max()).T
    clearance = np.full(len(x), np.inf)
    centres, placed = np.zeros((len(radii), 2)), np.zeros(len(radii))
    for disc in np.argsort(-radii, kind="stable"):
        pull = placed * (1 + 0.25 * ties[disc] / max((ties[disc] * placed).max(), 1))
        goal = pull @ centres / max(pull.sum(), 1)
        cost = ((x - goal[0]) / _WIDENESS) ** 2 + (y - goal[1]) ** 2
        best = np.where(clearance >= radii[disc] + _GAP, cost, np.inf).argmin()
        centres[disc], placed[disc] = (x[best], y[best]), 1
        clearance = np.minimum(clearance, np.hypot(x - x[best], y - y[best]) - radii[disc])
    return centres


def _seat(network: Network, links: csr_array, centres: np.ndarray) -> np.ndarray:
    """Give each trait a seat in its disc, so as to shorten the edges."""
    groups = [np.flatnonzero(network.community_index == c) for c in range(len(centres))]
    points = np.zeros((len(network.traits), 2))
    for members, centre in zip(groups, centres, strict=True):
        points[members[np.argsort(-network.outdegree[members], kind="stable")]] = centre + _spiral(len(members))
    for _ in range(_ROUNDS):
        neighbours = links @ points / np.maximum(links.sum(axis=1), 1)[:, None]
        for members in groups:
            seats, pull = points[members], neighbours[members]
            agreement = (pull - pull.mean(axis=0)) @ (seats - seats.mean(axis=0)).T
            points[members] = seats[linear_sum_assignment(agreement, maximize=True)[1]]
    return points


def paths(network: Network, direction: str, sources: np.ndarray) -> np.ndarray:
    """`[i, j]` is the trait just before j on a shortest path from `sources[i]`, or -1 where there is none.

    Among equally short paths it takes the one whose last edge is shortest in the drawing, which crosses least.
    """
    start, end = np.nonzero(network.steps(direction))
    points = layout(network).points
    order = np.argsort(-np.linalg.norm(points[start] - points[end], axis=1), kind="stable")
    start, end = start[order], end[order]
    before = np.full((len(sources), len(network.traits)), -1, dtype=np.int16)
    for row, distance in zip(before, network.distances(direction)[sources], strict=True):
        used = np.isfinite(distance[end]) & (distance[end] == distance[start] + 1)
        row[end[used]] = start[used]  # where an index repeats, NumPy keeps the last value: the shortest edge
    return before
