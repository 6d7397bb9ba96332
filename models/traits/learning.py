"""Elder et al.'s six models, which differ in their learning rates and in where an error goes."""

from sociometer.models.parameter import Parameter
from sociometer.models.traits.model import TraitModel


def _rate(default: float, highest_plausible: float, symbol: str, label: str, news: str) -> Parameter:
    doc = f"Raising it moves self-views further after {news}."
    plausible = (0.02, highest_plausible)
    return Parameter(default, (0, 1), plausible=plausible, scale="near-zero", symbol=symbol, label=label, doc=doc)


class Base(TraitModel):
    """One learning rate, and an error updates the trait's whole community."""

    key = "base"
    title = "Communities, one rate"
    direction = "community"
    fixed = {"phi": 1.0, "alpha_pos": "alpha", "alpha_neg": "alpha"}

    alpha = _rate(0.15, 0.6, "α", "Learning rate", "any surprise")


class TwoRateModel(TraitModel):
    """Separate rates for good and bad news. The defaults are the published medians."""

    alpha_pos = _rate(0.136, 0.7, "α+", "Learning from good news", "better feedback than expected")
    alpha_neg = _rate(0.039, 0.25, "α−", "Learning from bad news", "worse feedback than expected")


class Asymmetric(TwoRateModel):
    """An error updates the trait's whole community."""

    key = "asymmetric"
    title = "Communities, two rates"
    direction = "community"
    nests = [Base]


class Overall(TwoRateModel):
    """An error spreads along links in both directions, fading with distance."""

    key = "overall"
    title = "Overall propagation"
    direction = "overall"


class Forward(TwoRateModel):
    """An error spreads to the traits that depend on this one."""

    key = "forward"
    title = "Forward propagation"
    direction = "forward"


class Backward(TwoRateModel):
    """An error spreads to the traits that this one depends on."""

    key = "backward"
    title = "Backward propagation"
    direction = "backward"


class Mixture(Backward):
    """The paper's winning model: backward propagation, mixed with the feedback that similar traits received."""

    key = "mixture"
    title = "Mixture"
    fixed = {}
    nests = [Backward]

    phi = Parameter(
        0.7,
        (0, 1),
        plausible=(0.3, 1),
        symbol="φ",
        label="Learning over recall",
        doc="Raising it relies more on what was learned, and less on feedback recalled from similar traits.",
    )
