"""One person's posterior: what their trials leave open about their parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from sociometer.models.extras import require
from sociometer.models.fitting import sampling
from sociometer.models.fitting.estimates import rows_of
from sociometer.models.fitting.notes import NEAR_BOUND
from sociometer.models.fitting.optimum import Optimum, maximise
from sociometer.models.fitting.prior import Prior, weak_prior
from sociometer.models.fitting.problem import Problem
from sociometer.models.seeds import generator

LEVEL = 0.9
_STARTS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """Draws of one person's parameters under one model."""

    problem: Problem
    optimum: Optimum
    chains: sampling.Chains

    @cached_property
    def draws(self) -> pd.DataFrame:
        """A column for each free parameter, and a row for each draw, indexed by chain and draw."""
        chains, count, k = self.chains.units.shape
        index = pd.MultiIndex.from_product([range(chains), range(count)], names=["chain", "draw"])
        return pd.DataFrame(self.problem.values(self.chains.units).reshape(-1, k), index, self.problem.names)

    @property
    def converged(self) -> bool:
        return self.chains.converged

    @property
    def best(self) -> Any:
        """The model as fitted."""
        return self.problem.model(self.optimum.unit)

    @property
    def cautions(self) -> list[str]:
        """What to know before trusting the intervals, or the best fit beside them."""
        best, ends = self.best.values(), self.summary(0.998)
        stray = [
            name
            for name, unit in zip(self.problem.names, self.optimum.unit, strict=True)
            # No draw ever reaches a bound, and the notes mention those already.
            if NEAR_BOUND < unit < 1 - NEAR_BOUND and not ends["low"][name] <= best[name] <= ends["high"][name]
        ]
        found = [] if self.converged else ["The sampler did not converge, so the intervals are rough."]
        if stray:
            found.append(f"The best fit of {', '.join(stray)} lies far outside the interval: prefer the median.")
        return found

    def models(self, count: int) -> list[Any]:
        """The model at `count` draws, spread over all the chains."""
        units = self.chains.units.reshape(-1, self.problem.k)
        return [self.problem.model(units[row]) for row in np.linspace(0, len(units) - 1, count).round().astype(int)]

    def summary(self, level: float = LEVEL) -> pd.DataFrame:
        """Each parameter's median, central interval and convergence diagnostics."""
        table = self.draws.quantile([0.5, (1 - level) / 2, (1 + level) / 2]).T
        table = table.set_axis(["median", "low", "high"], axis="columns").rename_axis("parameter")
        return table.assign(r_hat=self.chains.r_hat, ess=self.chains.effective_draws.round())

    def columns(self) -> dict[str, Any]:
        """What this adds to a row of fits."""
        table = self.summary()
        ends = {f"{name}_{end}": table.loc[name, end] for name in table.index for end in ("median", "low", "high")}
        return ends | {"r_hat": table["r_hat"].max(), "ess": table["ess"].min(), "converged": self.converged}

    def table(self) -> pd.DataFrame:
        """The draws, with whose they are."""
        whose = {"participant": self.problem.person.name, "model": self.problem.model_class.key}
        table = self.draws.reset_index()
        return table.assign(**whose)[[*whose, *table]]

    def to_arviz(self) -> Any:
        return to_arviz(self.table())

    def __repr__(self) -> str:
        return "\n".join([self.summary().round(3).to_string(), *self.cautions])

    def _repr_html_(self) -> str:
        return self.summary().round(3).to_html() + "".join(f"<p>{caution}</p>" for caution in self.cautions)


def posterior(model: Any, person: Any, *, ratings: str = "step", seed: int = 0) -> Posterior:
    """Sample one person's parameters under the weak prior. `person` is one of `people(trials)`.

    The draws are those that `fit(..., intervals=True)` summarises with the same seed.
    """
    problem = Problem(model, person, ratings)
    return sample_posterior(problem, maximise(problem, seed), seed)


def sample_posterior(problem: Problem, optimum: Optimum, seed: int, prior: Prior | None = None) -> Posterior:
    """The posterior of a problem that is already fitted, under the weak prior unless a group's is given."""
    prior, rng = prior or weak_prior(problem), generator(seed, 1)

    def log_density(units: np.ndarray) -> np.ndarray:
        return problem.log_likelihood(units) + prior.log_density(units)

    # The best likelihood often lies in a corner that holds little probability, so the walkers start from a mode.
    scattered = rng.normal(prior.centre, prior.width, (_STARTS, problem.k)).clip(0, 1)
    fitted = optimum.unit.round(8)  # so that an optimum read back from a table gives the same draws
    climbed = maximise(problem, starts=[fitted, prior.centre, *scattered], prior=(prior.centre, prior.width))
    modes = np.array([climbed.unit, fitted])
    mode = modes[log_density(modes).argmax()]
    nearby = rng.multivariate_normal(
        mode, prior.covariance_after(problem.slope(mode)[2]), sampling.walkers(problem.k), check_valid="ignore"
    )
    return Posterior(problem, optimum, sampling.sample(log_density, _reflect(nearby), rng))


def _reflect(points: np.ndarray) -> np.ndarray:
    """Fold points back inside the unit cube, where clipping would pile them on a face."""
    return np.abs((points + 1) % 2 - 1).clip(special.ndtr(-7), special.ndtr(7))


def to_arviz(draws: pd.DataFrame) -> Any:
    """A table of draws of one model as ArviZ data, with a `participant` dimension where there are several."""
    arviz = require("arviz", purpose="Converting draws")
    rows = rows_of(draws)
    levels = ["chain", "draw", "participant"]
    data = rows.drop(columns="model").set_index(levels).dropna(axis="columns", how="all").to_xarray()
    data = data.squeeze("participant", drop=True) if data.sizes["participant"] == 1 else data
    # ArviZ 1 holds its groups in a DataTree, where earlier versions had a class of their own.
    if arviz.__version__.startswith("0."):
        return arviz.InferenceData(posterior=data)
    return require("xarray").DataTree.from_dict({"posterior": data})
