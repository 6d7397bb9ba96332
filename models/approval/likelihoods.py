"""The probability of predictions and ratings, with exact slopes: under a belief, plain noise or a sigmoid."""

import math
from typing import Any

import numpy as np

from sociometer.models.approval import beta
from sociometer.models.compiling import helper
from sociometer.models.model import Likelihood
from sociometer.models.person import DENSITY, PREDICTION

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


@helper
def approval_logit(expectation: Any, temperature: float, choice_bias: float) -> Any:
    """The log odds of predicting approval (Eq. 17, centred on 0.5)."""
    return (expectation + choice_bias - 0.5) / temperature


@helper
def _predictions(inputs: np.ndarray, seen: Any, out: np.ndarray, terms: np.ndarray, slopes: np.ndarray) -> int:
    """Score the predictions, which come first, and count them."""
    temperature, choice_bias, first_input = inputs[0], inputs[1], out.shape[1]
    i = 0
    while i < len(seen) and seen[i].kind == PREDICTION:
        sign = 2 * seen[i].value - 1
        logit = sign * approval_logit(out[seen[i].row, 0], temperature, choice_bias)
        small = math.exp(-abs(logit))
        large = 1 / (1 + small)
        terms[i] = min(logit, 0.0) + math.log(large)
        miss = (small * large if logit > 0 else large) / temperature
        slopes[i, 0] = slopes[i, first_input + 1] = sign * miss
        slopes[i, first_input] = -logit * miss
        i += 1
    return i


@helper
def _log_normal_tail(x: float) -> float:
    if x > -30:
        return math.log(0.5 * math.erfc(-x / math.sqrt(2)))
    return -x * x / 2 - math.log(-x) - LOG_ROOT_TWO_PI + math.log1p((3 / (x * x) - 1) / (x * x))


@helper
def _normal(low: float, high: float) -> tuple[float, float, float]:
    """As `beta.log_probability` for a standard normal: the value, and its slopes as the ends move and stretch."""
    if low == high:
        return -low * low / 2 - LOG_ROOT_TWO_PI, -low, 1 - low * low
    far, near = (-high, -low) if low + high > 0 else (low, high)
    if near > -30:
        value = math.log(0.5 * (math.erfc(-near / math.sqrt(2)) - math.erfc(-far / math.sqrt(2))))
    else:
        value = _log_normal_tail(near)
        value += math.log1p(-math.exp(_log_normal_tail(far) - value))
    moved = stretched = 0.0
    for end, sign in ((low, -1), (high, 1)):
        if math.isfinite(end):
            height = sign * math.exp(-end * end / 2 - LOG_ROOT_TWO_PI - value)
            moved, stretched = moved + height, stretched + height * end
    return value, moved, stretched


@helper
def _log_stretch(rating: Any, width: float) -> float:
    """What turns a density in logit(rating) / `width` into one in the rating."""
    return -math.log(width * rating.low * (1 - rating.low)) if rating.kind == DENSITY else 0.0


def _belief(inputs: np.ndarray, seen: Any, out: np.ndarray, terms: np.ndarray, slopes: np.ndarray) -> None:
    m, shift = inputs[2], math.log(inputs[3])
    for i in range(_predictions(inputs, seen, out, terms, slopes), len(seen)):
        low, high = seen[i].logit_low / m - shift, seen[i].logit_high / m - shift
        value, slopes[i, 2], slopes[i, 3], moved, stretched = beta.log_probability(
            low, high, out[seen[i].row, 2], out[seen[i].row, 3]
        )
        terms[i] = value + _log_stretch(seen[i], m)
        slopes[i, 6], slopes[i, 7] = -(stretched + moved * shift) / m, -moved / inputs[3]


def _noisy(inputs: np.ndarray, seen: Any, out: np.ndarray, terms: np.ndarray, slopes: np.ndarray) -> None:
    w0, sigma = inputs[2], inputs[3]
    for i in range(_predictions(inputs, seen, out, terms, slopes), len(seen)):
        mean = w0 + out[seen[i].row, 2]
        low, high = (seen[i].value, seen[i].value) if seen[i].kind == DENSITY else (seen[i].low, seen[i].high)
        value, moved, stretched = _normal((low - mean) / sigma, (high - mean) / sigma)
        terms[i] = value - math.log(sigma) if seen[i].kind == DENSITY else value
        slopes[i, 2] = slopes[i, 5] = -moved / sigma
        slopes[i, 6] = -stretched / sigma


def _sigmoid(inputs: np.ndarray, seen: Any, out: np.ndarray, terms: np.ndarray, slopes: np.ndarray) -> None:
    m, shift, sigma = inputs[2], inputs[3], inputs[4]
    for i in range(_predictions(inputs, seen, out, terms, slopes), len(seen)):
        mean = shift + out[seen[i].row, 2]
        low, high = (seen[i].logit_low / m - mean) / sigma, (seen[i].logit_high / m - mean) / sigma
        value, moved, stretched = _normal(low, high)
        terms[i] = value + _log_stretch(seen[i], m * sigma)
        slopes[i, 2] = slopes[i, 6] = -moved / sigma
        slopes[i, 5], slopes[i, 7] = -(stretched + moved * mean / sigma) / m, -stretched / sigma


# The functions above index their outputs and inputs in these orders.
_OUTPUTS, _INPUTS = ("expectation", "prediction_error"), ("temperature", "choice_bias")
BELIEF = Likelihood((*_OUTPUTS, "self_alpha", "self_beta"), (*_INPUTS, "m", "B"), _belief)
NOISY = Likelihood((*_OUTPUTS, "mood"), (*_INPUTS, "w0", "sigma"), _noisy)
SIGMOID = Likelihood((*_OUTPUTS, "mood"), (*_INPUTS, "m", "B", "sigma"), _sigmoid)
