"""Linear mixed models by mixedlm, simplified step by step when the data do not support the random effects."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models.data.writing import Tables
from sociometer.models.extras import require
from sociometer.models.fitting.workers import checkpoint
from sociometer.models.traits.findings import p_text

INTERCEPT = "1"
MIN_LEVELS = 5  # a variance cannot be estimated usefully from fewer people or traits
SINGULAR = 1e-4  # lme4's tolerance, on SDs relative to the residual SD
FIXED_COLUMNS = ["term", "estimate", "se", "df", "t", "p", "low", "high"]
RANDOM_COLUMNS = ["group", "term", "sd"]


@dataclass(frozen=True)
class Block:
    """The terms that vary over one grouping factor, such as `(1 + expectation | participant)`."""

    group: str
    terms: tuple[str, ...]
    correlated: bool = True

    def __str__(self) -> str:
        terms = self.terms if INTERCEPT in self.terms else ("0", *self.terms)
        return f"({' + '.join(terms)} {'|' if self.correlated or len(self.terms) == 1 else '||'} {self.group})"


@dataclass(frozen=True)
class MixedFit:
    """A fitted model, or with empty tables a failed one. `notes` say what was simplified or went wrong."""

    formula: str
    notes: tuple[str, ...]
    fixed: pd.DataFrame
    random: pd.DataFrame
    covariance: np.ndarray

    @classmethod
    def failed(cls, *notes: str) -> MixedFit:
        return cls("", notes, pd.DataFrame(columns=FIXED_COLUMNS), pd.DataFrame(columns=RANDOM_COLUMNS), np.empty(0))

    def tables(self, name: str) -> Tables:
        return {f"{name}_model": self.fixed, f"{name}_random": self.random}

    def effect(self, term: str) -> str:
        """A fixed effect as a paper reports it."""
        row = self.fixed.set_index("term").loc[term].to_dict()
        return (
            f"β = {row['estimate']:.3f} (SE {row['se']:.3f}, t({row['df']:.0f}) = {row['t']:.2f}, {p_text(row['p'])})"
        )

    def remarks(self, subject: str) -> list[str]:
        """Which model was fitted in the end, and why."""
        return [f"{subject} was {self.formula}." if self.formula else f"{subject} was not fitted.", *self.notes]


def fit_mixed(table: pd.DataFrame, fixed: str, blocks: list[Block], standardise: list[str]) -> MixedFit:
    """Fit `fixed` plus the random `blocks` by REML, with Satterthwaite's degrees of freedom.

    The columns in `standardise` are first brought to mean 0 and SD 1.
    A singular block first loses its correlations and then its terms of zero variance. A fit that does not converge
    loses its correlations and then its slopes (Barr et al., 2013).
    """
    for block in blocks:
        if table[block.group].nunique() < MIN_LEVELS:
            return MixedFit.failed(f"It needs at least {MIN_LEVELS} {block.group}s.")
    values = table[standardise]
    if constant := list(values.columns[~(values.std() > 1e-9)]):
        return MixedFit.failed(f"There is no variation in {' or '.join(constant)}.")
    table = table.assign(**((values - values.mean()) / values.std()))
    notes: list[str] = []
    start = None
    while True:
        formula = " + ".join([fixed, *map(str, blocks)])
        try:
            result = _lmer(formula, table, start)
        except _NoFitError:
            return MixedFit.failed(*notes, "The fit failed: some predictors are collinear, or leave no residual.")
        checkpoint()
        steps = [_unsingular(b, _relative_covariance(result, b)) if result.converged else _plainer(b) for b in blocks]
        reasons = [reason for _, reason in steps if reason]
        if not reasons and not result.converged:
            return MixedFit.failed(*notes, "The fit did not converge, even with random intercepts alone.")
        if not reasons:
            return MixedFit(formula, tuple(notes), _fixed_table(result), _random_table(result), result.vcov())
        notes += reasons
        start = _start(result, blocks, [block for block, _ in steps]) if result.converged else None
        blocks = [block for block, _ in steps if block.terms]


class _NoFitError(Exception):
    pass


def _lmer(formula: str, table: pd.DataFrame, start: np.ndarray | None) -> Any:
    mixedlm = require("mixedlm", purpose="The analysis")
    # Its warnings are off because the caller checks for the same things and reports them. Its default optimiser
    # repeats every singular fit without gradients, at ten times the cost, and such a fit is simplified here anyway.
    control = mixedlm.lmerControl(
        optimizer="L-BFGS-B",
        use_analytic_gradient=True,
        ftol=1e-12,
        check_conv=False,
        check_singular=False,
        check_rankX="stop",
        check_scaleX="ignore",
    )
    try:
        result = mixedlm.lmer(formula, table, control=control, start=start)
    except (ValueError, RuntimeError, require("mixedlm.models.checks").ModelCheckError) as error:
        raise _NoFitError from error
    if result.sigma < 1e-4:
        raise _NoFitError
    return result


def _relative_covariance(result: Any, block: Block) -> np.ndarray:
    return result.VarCorr().get_cov(block.group) / result.sigma**2


def _start(result: Any, blocks: list[Block], simpler: list[Block]) -> np.ndarray:
    """Where to resume from: lme4's θ, which is each block's Cholesky factor, or its SDs if it has no correlations."""
    parts = []
    for old, new in zip(blocks, simpler, strict=True):
        kept = [old.terms.index(term) for term in new.terms]
        covariance = _relative_covariance(result, old)[np.ix_(kept, kept)]
        full = new.correlated and len(kept) > 1
        parts.append(np.linalg.cholesky(covariance)[np.tril_indices(len(kept))] if full else np.diag(covariance) ** 0.5)
    return np.concatenate(parts)


def _unsingular(block: Block, covariance: np.ndarray) -> tuple[Block, str]:
    if np.linalg.eigvalsh(covariance).min() >= SINGULAR**2:
        return block, ""
    if block.correlated and len(block.terms) > 1:
        return replace(block, correlated=False), f"Singular fit: dropped the correlations by {block.group}."
    zero = [term for term, variance in zip(block.terms, np.diag(covariance), strict=True) if variance < SINGULAR**2]
    names = " and ".join("intercept" if term == INTERCEPT else f"slope of {term}" for term in zero)
    kept = tuple(term for term in block.terms if term not in zero)
    return replace(block, terms=kept), f"Zero variance: dropped the {names} by {block.group}."


def _plainer(block: Block) -> tuple[Block, str]:
    if len(block.terms) == 1:
        return block, ""
    if block.correlated:
        return replace(block, correlated=False), f"No convergence: dropped the correlations by {block.group}."
    return replace(block, terms=block.terms[:1]), f"No convergence: dropped the slopes by {block.group}."


def _fixed_table(result: Any) -> pd.DataFrame:
    table = result.tidy().rename(columns={"std.error": "se", "statistic": "t", "p.value": "p"})
    margin = stats.t.ppf(0.975, table["df"]) * table["se"]
    return table.assign(low=table["estimate"] - margin, high=table["estimate"] + margin)[FIXED_COLUMNS]


def _random_table(result: Any) -> pd.DataFrame:
    rows = [(name, term, sd) for name, group in result.VarCorr().groups.items() for term, sd in group.stddev.items()]
    return pd.DataFrame([*rows, ("residual", "", result.sigma)], columns=RANDOM_COLUMNS)
