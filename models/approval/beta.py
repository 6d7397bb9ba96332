"""The probability of a rating under a beta belief, with its exact slopes.

In z = logit P, the log density is α·z − (α + β)·ln(1 + e^z) − ln B(α, β), which is smooth and concave. One
Gauss-Legendre rule therefore serves for a narrow step and for a whole tail, stays finite where the probability
underflows, and gives the slopes as averages over the same nodes. The incomplete beta function has no slope in α or
β.
"""

import math

import numpy as np

from sociometer.models.compiling import helper

ORDERS = np.array([2, 3, 5, 7])
NODES, WEIGHTS = np.zeros((2, len(ORDERS), ORDERS[-1]))
for _rule, _order in enumerate(ORDERS):
    _nodes, _weights = np.polynomial.legendre.leggauss(_order)
    NODES[_rule, :_order], WEIGHTS[_rule, :_order] = (_nodes + 1) / 2, _weights / 2

# The widths that those rules integrate to about 1e-6 at worst, in units of the density's local scale.
NARROW, MIDDLING, BROAD, WIDE = 0.33, 1.1, 2.7, 7.0
NEGLIGIBLE = 3e-7

Sums = tuple[float, float, float, float, float]


@helper
def log_gamma(x: float) -> tuple[float, float]:
    """ln Γ(x) and its slope, by Stirling's series. They share the work, which is most of a rating's cost."""
    product, slope = 1.0, 0.0
    while x < 7:
        product, slope = product * x, slope * x + product
        x += 1
    log, r = math.log(x), 1 / x
    s = r * r
    value = (x - 0.5) * log - x + 0.9189385332046728
    value += r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188))))
    digamma = log - r / 2 - s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s / 240)))
    return (value, digamma) if slope == 0 else (value - math.log(product), digamma - slope / product)


@helper
def _point(z: float, alpha: float, beta: float) -> tuple[float, float, float, float]:
    """The unnormalised log density at z, its slope, ln P, and P·(1 − P)."""
    small = math.exp(-abs(z))
    large = 1 / (1 + small)
    log_p = min(z, 0.0) + math.log(large)
    p = large if z > 0 else small * large
    return alpha * log_p + beta * (log_p - z), alpha - (alpha + beta) * p, log_p, small * large * large


@helper
def _reach(slope: float, spread: float, alpha: float, beta: float) -> float:
    """The widest panel that the highest rule can take from a point."""
    curvature = (alpha + beta + 1) * spread
    # The curvature itself changes by e per unit of z, which matters unless it is tiny.
    cap = 1.8 if curvature > 0.05 else -0.6 * math.log(curvature + 1e-300)
    return min(WIDE / (abs(slope) + 2 * math.sqrt(curvature)), cap)


@helper
def _add(sums: Sums, z: float, width: float, rule: int, peak: float, alpha: float, beta: float) -> Sums:
    """Add a panel to the integrals of the density times 1, ln P, z, its log slope, and z times that."""
    mass, of_log_p, of_z, of_slope, of_both = sums
    for node in range(ORDERS[rule]):
        at = z + width * NODES[rule, node]
        height, slope, log_p, _ = _point(at, alpha, beta)
        weight = abs(width) * WEIGHTS[rule, node] * math.exp(height - peak)
        mass += weight
        of_log_p += weight * log_p
        of_z += weight * at
        of_slope += weight * slope
        of_both += weight * slope * at
    return mass, of_log_p, of_z, of_slope, of_both


@helper
def _integrate(low: float, high: float, alpha: float, beta: float) -> tuple[float, Sums]:
    """The highest log density between `low` and `high`, and the integrals relative to it."""
    sums = (0.0, 0.0, 0.0, 0.0, 0.0)
    top = min(max(math.log(alpha / beta), low), high)
    peak, top_slope, _, top_spread = _point(top, alpha, beta)
    width = high - low
    roughness = width * (abs(top_slope) + 2 * math.sqrt((alpha + beta) * top_spread) + 1)
    if roughness < BROAD:
        return peak, _add(sums, low, width, int(roughness > NARROW) + int(roughness > MIDDLING), peak, alpha, beta)
    for end in (low, high):  # walk down each side of the peak, until the end or until nothing is left
        z, slope, spread = top, top_slope, top_spread
        for _ in range(200):
            if z == end:
                break
            reach = _reach(slope, spread, alpha, beta)
            to = max(z - reach, end) if end < z else min(z + reach, end)
            sums = _add(sums, z, to - z, 3, peak, alpha, beta)
            z = to
            height, slope, _, spread = _point(z, alpha, beta)
            if math.exp(height - peak) < NEGLIGIBLE * abs(slope) * sums[0]:
                break
    return peak, sums


@helper
def log_probability(low: float, high: float, alpha: float, beta: float) -> tuple[float, float, float, float, float]:
    """The log-probability that logit P lies between `low` and `high`, or its log density where they are equal.

    Then its slopes: in α, in β, as both ends move, and as both are multiplied by a factor.
    """
    if low == high:
        value, slope, log_p, _ = _point(low, alpha, beta)
        z, both = low, slope * low
    else:
        peak, (mass, log_p, z, slope, both) = _integrate(low, high, alpha, beta)
        value, share = peak + math.log(mass), 1 / mass
        log_p, z, slope, both = log_p * share, z * share, slope * share, both * share
    of_alpha, of_beta, of_sum = log_gamma(alpha), log_gamma(beta), log_gamma(alpha + beta)
    value += of_sum[0] - of_alpha[0] - of_beta[0]
    return value, log_p + of_sum[1] - of_alpha[1], log_p - z + of_sum[1] - of_beta[1], slope, both + 1
