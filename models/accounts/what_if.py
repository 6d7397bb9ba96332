"""The same person under other feedback, or with slower forgetting or softer reactions."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from sociometer.models.accounts.account import Account
from sociometer.models.accounts.intervals import Band
from sociometer.models.accounts.wording import Units
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.errors import InputError
from sociometer.models.seeds import generator

MEMORY_ROLES = ("retention", "forgetting")
REACTION_ROLES = ("reaction",)


class Simulation(NamedTuple):
    """The feedback that was given, and self-esteem on 0..1 after each trial, with its interval over the posterior."""

    person: ApprovalPerson
    band: Band


def with_role(model: Any, roles: tuple[str, ...]) -> dict[str, Any]:
    """The model's parameters that play one of these roles."""
    return {name: parameter for name, parameter in model.parameters().items() if parameter.role in roles}


def what_if(
    account: Account, scenario: Any = None, forgetting: float = 1.0, reactions: float = 1.0, seed: int = 0
) -> Simulation:
    """Run draws of the person's posterior through a scenario, or else through their own feedback.

    `forgetting` and `reactions` are shares of the person's own: 0.5 forgets half as fast, or moves half as far.
    """
    if account.doubt:
        raise InputError("There is nothing to simulate, because the data do not pin down a model of this person.")
    if not (0 < forgetting <= 1 and 0 < reactions <= 1):
        raise InputError("Give forgetting and reactions as shares above 0 and up to 1.")
    person = account.person if scenario is None else _dealt(account, scenario, seed)
    changed = [slowed(softened(model, account.person, reactions), forgetting) for model in account.few_models]
    return Simulation(person, Band.of([_curve(model, person) for model in changed]))


def slowed(model: Any, share: float) -> Any:
    """The model, taking 1 / share trials to forget what it forgot in one."""
    values = model.values()
    for name, parameter in with_role(model, MEMORY_ROLES).items():
        kept = values[name] if parameter.role == "retention" else 1 - values[name]
        value = kept**share if parameter.role == "retention" else 1 - kept**share
        values[name] = float(np.clip(value, *parameter.bounds))
    return model if share == 1 else type(model)(**values)


def softened(model: Any, person: ApprovalPerson, share: float) -> Any:
    """The model, with its reactions turned down until its steps from trial to trial are `share` of their size.

    The setting is searched for, since halving a belief model's weight barely changes how far it moves.
    """
    reacting = with_role(model, REACTION_ROLES)
    if share == 1 or not reacting:
        return model
    softer, target = model.copy(), share * _swing(model, person)

    def excess(along: float) -> float:
        for name, parameter in reacting.items():
            setattr(softer, name, float(parameter.from_unit(along, (parameter.bounds[0], getattr(model, name)))))
        return _swing(softer, person) - target

    if excess(0) < 0 < excess(1):
        excess(brentq(excess, 0, 1, xtol=1e-3))
    else:  # as soft as this model can be
        excess(0)
    return softer


def _curve(model: Any, person: ApprovalPerson) -> np.ndarray:
    return model.run(person, states=False)["self_esteem"].clip(0, 1)


def _swing(model: Any, person: ApprovalPerson) -> float:
    return float(np.abs(np.diff(_curve(model, person))).mean())


def _dealt(account: Account, spec: Any, seed: int) -> ApprovalPerson:
    """The scenario, with as many trials and groups as the person had."""
    person, scenario, rng = account.person, get_scenario(spec), generator(seed)
    phases = tuple(replace(phase, rates=_spread(phase.rates, person.units)) for phase in scenario.phases)
    dealt = replace(scenario, phases=phases).deal(rng, len(person.trials))
    if person.has("predictions"):  # some models learn from their own predictions
        dealt = account.model.simulate(dealt, rng)
    dealt.trials["rating"] = np.nan
    return replace(person, trials=dealt.trials)


def _spread(rates: tuple[float, ...], groups: int) -> tuple[float, ...]:
    if groups == 1:
        return (float(np.mean(rates)),)
    return tuple(np.interp(np.linspace(0, 1, groups), np.linspace(0, 1, len(rates)), rates).tolist())


def say(account: Account, simulation: Simulation) -> str:
    """How the simulated curve differs from the person's own."""
    person, units = account.person, Units.of("level", account.person)
    own = Band.of([_curve(model, person) for model in account.few_models])
    simulated, real = (
        "averages {} and ranges from {} to {}".format(*map(units.number, (curve.mean(), curve.min(), curve.max())))
        for curve in (person.on_scale(band.curve) for band in (simulation.band, own))
    )
    return (
        f"The simulated curve {simulated}, where the person's own {real}. "
        "On each trial the simulated curve very likely lies within its shading."
    )
