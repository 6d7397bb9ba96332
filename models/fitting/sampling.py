"""Draw from a density on the unit cube with emcee, until the walkers agree or the budget is spent."""

from collections.abc import Callable
from dataclasses import dataclass

import emcee
import numpy as np
from scipy import special, stats

from sociometer.models.fitting.workers import checkpoint

DRAWS_PER_WALKER = 60
MOST_STEPS = 4000
MAX_R_HAT = 1.05
MIN_EFFECTIVE_DRAWS = 400

_WARM_UP = (60, 60, 120)  # steps; stragglers are recalled after each stage
_BLOCK = 400  # steps between two checks of convergence
_THIN = 5


@dataclass(frozen=True)
class Chains:
    """Thinned draws of shape (walkers, draws, k), with each coordinate's diagnostics from before the thinning."""

    units: np.ndarray
    r_hat: np.ndarray
    effective_draws: np.ndarray

    @property
    def converged(self) -> bool:
        return bool(self.r_hat.max() <= MAX_R_HAT and self.effective_draws.min() >= MIN_EFFECTIVE_DRAWS)


def sample(log_density: Callable[[np.ndarray], np.ndarray], start: np.ndarray, rng: np.random.Generator) -> Chains:
    """Sample `log_density`, which takes (N, k) points, from walkers that start at the (walkers, k) points given."""

    def unbounded(points: np.ndarray) -> np.ndarray:
        # Probits have no edges, so a posterior piled against a bound costs no rejected proposals.
        values = log_density(special.ndtr(points)) - 0.5 * (points**2).sum(axis=1)
        return np.where(np.isnan(values), -np.inf, values)

    sampler = emcee.EnsembleSampler(*start.shape, unbounded, vectorize=True, moves=_moves())
    state = emcee.State(special.ndtri(start), random_state=np.random.RandomState(rng.integers(2**32)).get_state())

    def advance(state: emcee.State, steps: int, store: bool) -> emcee.State:
        run = sampler.sample(
            state, iterations=steps // _THIN, thin_by=_THIN, store=store, skip_initial_state_check=True
        )
        for reached in run:
            state = reached
            checkpoint()  # not inside the density, where emcee would print the person's parameters on a cancel
        return state

    for steps in _WARM_UP:
        state = _recall_stragglers(advance(state, steps, store=False), rng)
    while True:
        state = advance(state, _BLOCK, store=True)
        chains = diagnose(special.ndtr(sampler.get_chain(discard=sampler.iteration // 10)))
        if chains.converged or sampler.iteration * _THIN >= MOST_STEPS:
            return chains


def walkers(k: int) -> int:
    """How many walkers explore k parameters. Fewer and longer chains agree sooner, down to about three for each."""
    return max(32, 3 * k)


def _moves() -> list[tuple[emcee.moves.Move, float]]:
    """Differential evolution at its usual scale, with short steps for curved ridges and full ones to change mode."""
    return [
        (emcee.moves.DEMove(sigma=0.3), 0.7),
        (emcee.moves.DEMove(sigma=0.3, gamma0=0.25), 0.27),
        (emcee.moves.DEMove(gamma0=1.0), 0.03),
    ]


def _recall_stragglers(state: emcee.State, rng: np.random.Generator) -> emcee.State:
    """Move walkers stranded far below the rest onto others. This breaks detailed balance, so only warm-up does it."""
    depth = np.median(state.log_prob) - state.log_prob
    lost = depth > 10 + state.coords.shape[1] / 2
    hosts = rng.choice(np.flatnonzero(~lost), lost.sum())
    state.coords[lost], state.log_prob[lost] = state.coords[hosts], state.log_prob[hosts]
    return state


def diagnose(chain: np.ndarray) -> Chains:
    """Rank-normalised split R-hat (Vehtari et al., 2021) and effective draws, for a (steps, walkers, k) chain."""
    steps, count, k = chain.shape
    half = steps // 2
    ranks = stats.rankdata(chain.reshape(-1, k), axis=0).reshape(chain.shape)
    scores = special.ndtri((ranks - 3 / 8) / (steps * count + 1 / 4))
    halves = np.concatenate([scores[:half], scores[-half:]], axis=1)
    # A walker that never moves has no variance and no autocorrelation time; it then counts as unconverged.
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = halves.mean(axis=0).var(axis=0, ddof=1) / halves.var(axis=0, ddof=1).mean(axis=0)
        memory = np.nan_to_num(emcee.autocorr.integrated_time(scores, tol=0), nan=steps)
    kept = np.linspace(0, steps - 1, DRAWS_PER_WALKER).round().astype(int)
    return Chains(
        units=chain[kept].swapaxes(0, 1),
        r_hat=np.sqrt((half - 1) / half + ratio),
        effective_draws=count * np.minimum(steps / np.maximum(memory, 1), DRAWS_PER_WALKER),
    )
