"""The models, their fitting and their data. Numbers only: nothing here draws.

Each name is imported when it is first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_EXPORTS = {
    "accounts.sentences": ["readouts"],
    "approval.belief": ["BeliefModel"],
    "approval.mood": ["MoodModel"],
    "approval.person": ["ApprovalPerson"],
    "approval.scenarios": ["SCENARIOS", "Phase", "Scenario", "get_scenario"],
    "errors": ["InputError"],
    "fitting.associations": ["associate"],
    "fitting.cohort": ["fit"],
    "fitting.comparison": ["compare"],
    "fitting.held_out": ["held_out"],
    "fitting.pooling": ["group_summary"],
    "fitting.posterior": ["posterior", "to_arviz"],
    "fitting.predictive": ["predictive_check"],
    "fitting.recovery": ["recover"],
    "fitting.recovery_summary": ["cross_correlations", "model_recovery", "parameter_recovery"],
    "fitting.uncertainty": ["fit_with_draws"],
    "model": ["Model"],
    "pairing": ["fitted"],
    "parameter": ["Parameter"],
    "participants": ["people"],
    "registry": ["all_models", "get_model", "models"],
    "simulation": ["simulate"],
    "tracing": ["trace"],
    "traits.analysis": ["analyse"],
    "traits.model": ["TraitModel"],
    "traits.network": ["Network"],
    "traits.network_choice": ["get_network"],
    "traits.network_measures": ["network"],
    "traits.person": ["TraitPerson"],
    "traits.regressors": ["regressors"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "data":
        return import_module(f"{__name__}.data")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "data"]
