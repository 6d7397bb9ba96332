"""What every model inherits: its parameters, and running its rule over a person's trials."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numba
import numpy as np
import pandas as pd
import param

from sociometer.models.compiling import MATRIX, VECTOR, Compiled, Fields, compiled
from sociometer.models.errors import InputError
from sociometer.models.loop import NO_HISTORY, advance, begin, score
from sociometer.models.parameter import Parameter
from sociometer.models.person import OBSERVATION, Person

Run = dict[str, Any]
Fixed = Mapping[str, float | str]

REGISTRY: dict[str, type["Model"]] = {}


@dataclass(frozen=True)
class Likelihood:
    """How a rule's outputs explain what a person did.

    `score(inputs, observations, out, terms, slopes)` writes each observation's log-probability to `terms`, and its
    slope in each of `outputs` and then each of `inputs` to a row of `slopes`.
    """

    outputs: tuple[str, ...]
    inputs: tuple[str, ...]
    score: Callable


class Program(NamedTuple):
    """A model's compiled functions."""

    start: Compiled
    step: Compiled
    score: Compiled


class Model(param.Parameterized):
    """A model is its parameters and its rule. A subclass that sets `key` can be used by that name everywhere.

    The rule is `start(p, state, now)` and `step(p, trial, state, now)`, which numba compiles. `p` holds the
    parameters, `state` has a row for each name in `state` and a column for each group or trait, and `now` holds the
    outputs, which carry over from the trial before.
    """

    key: ClassVar[str]
    title: ClassVar[str]
    family: ClassVar[str]
    likelihood: ClassVar[Likelihood]
    state: ClassVar[tuple[str, ...]] = ("value",)
    #: Inputs that this model does not free: each is a number, or the name of the parameter that it equals.
    fixed: ClassVar[Fixed] = {}
    #: Special cases of this model. Fitting starts from their optima too, so that it never does worse.
    nests: ClassVar[list[type["Model"]]] = []
    #: The types of `step`'s trial, and of any arguments after `now`.
    trial_type: ClassVar[np.dtype]
    extra_types: ClassVar[tuple] = ()

    start: ClassVar[Callable]
    step: ClassVar[Callable]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "key" in cls.__dict__:
            if cls.key in REGISTRY and REGISTRY[cls.key].__module__.startswith("sociometer."):
                raise InputError(f"There is already a model called {cls.key}. Give yours another key.")
            cls.title = cls.__dict__.get("title", cls.key)
            cls.nests = cls.__dict__.get("nests", [])
            REGISTRY[cls.key] = cls

    def __init__(self, **values: Any) -> None:
        parameters = self.parameters()
        for name in values.keys() - parameters.keys():
            raise InputError(f"The {self.key} model has no parameter {name}. It has {', '.join(parameters)}.")
        super().__init__(**values)
        for name, parameter in parameters.items():
            if parameter.at_most and getattr(self, name) > getattr(self, parameter.at_most):
                limit = getattr(self, parameter.at_most)
                raise InputError(f"{name} ({getattr(self, name):g}) must not exceed {parameter.at_most} ({limit:g}).")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value:.4g}' for name, value in self.values().items())})"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        rows = [(name, p.symbol, p.label, getattr(self, name), p.doc) for name, p in self.parameters().items()]
        return pd.DataFrame(rows, columns=[self.key, "symbol", "name", "value", "meaning"]).to_html(index=False)

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        """The declared parameters, by name."""
        declared = cls.param.objects(instance=False).items()
        return {name: p for name, p in declared if isinstance(p, Parameter) and cls.fixed.get(name, name) == name}

    @classmethod
    def free(cls, person: Person) -> list[str]:
        """The parameters that this person's trials say something about."""
        return [name for name, p in cls.parameters().items() if p.needs is None or person.has(p.needs)]

    @classmethod
    def objection(cls, person: Person) -> str | None:
        """Why the model does not apply to this person, if it does not."""
        if person.family != cls.family:
            return f"The {cls.key} model is for {cls.family} data, and these are {person.family} data."
        return None

    @classmethod
    def from_row(cls, row: Any, person: Person | None = None) -> Self:
        """The model with the parameters in a row of fits. Those that did not apply may be empty."""
        parameters = cls.parameters()
        values = {name: float(row[name]) for name in parameters if name in row and not pd.isna(row[name])}
        needed = cls.free(person) if person else [name for name, p in parameters.items() if p.needs is None]
        if missing := [name for name in needed if name not in values]:
            raise InputError(f"The {cls.key} fit has no value for {', '.join(missing)}. Fit these trials again.")
        return cls(**{name: values[p.at_most] for name, p in parameters.items() if p.at_most} | values)

    @classmethod
    def sample(cls, rng: np.random.Generator, **given: float) -> Self:
        """A simulated person, drawn evenly along each parameter's plausible range unless it is `given`."""
        values: dict[str, float] = {}
        for name, p in cls.parameters().items():
            values[name] = float(p.from_unit(rng.random(), p.plausible))
            if p.at_most and name in given:
                values[p.at_most] = max(values[p.at_most], min(given[name], p.bounds[1]))
            elif p.at_most:
                values[name] = min(values[name], (values | given)[p.at_most])
        return cls(**values | given)

    def values(self) -> dict[str, float]:
        """The parameters' values, by name."""
        return {name: getattr(self, name) for name in self.parameters()}

    def copy(self, **changes: float) -> Self:
        """Another model of this kind, with the same values but for `changes`."""
        return type(self)(**self.values() | changes)

    def written(self, names: Iterable[str] | None = None) -> str:
        """The values of these parameters, or of all, for a caption: "ζ = 0.8, w = 12"."""
        declared = self.parameters()
        chosen = declared if names is None else filter(declared.__contains__, names)
        return ", ".join(f"{declared[name].symbol or name} = {getattr(self, name):.4g}" for name in chosen)

    def implied(self) -> dict[str, float]:
        """The parameters' values, with those that this model fixes."""
        values = self.values()
        return {name: values[to] if isinstance(to, str) else to for name, to in self.fixed.items()} | values

    @classmethod
    @cache
    def input_names(cls) -> tuple[str, ...]:
        """The order in which compiled code takes its inputs: the rule's, and then the likelihood's."""
        names = {*cls.parameters(), *cls.fixed} - {to for name, to in cls.fixed.items() if to != name}
        return *sorted(names - set(cls.likelihood.inputs)), *cls.likelihood.inputs

    def inputs(self) -> np.ndarray:
        """The values of `input_names`."""
        implied = self.implied()
        return np.array([implied[name] for name in self.input_names()], float)

    @classmethod
    def extras(cls, person: Any) -> tuple:
        """`step`'s arguments after `now`."""
        return ()

    @classmethod
    @cache
    def program(cls) -> Program:
        """The compiled rule and likelihood."""
        names = cls.input_names()
        p, now = Fields(names[: len(names) - len(cls.likelihood.inputs)]), Fields(cls.likelihood.outputs)
        return Program(
            compiled(cls.start, p, MATRIX, now),
            compiled(cls.step, p, numba.from_dtype(cls.trial_type), MATRIX, now, *cls.extra_types),
            compiled(cls.likelihood.score, VECTOR, numba.from_dtype(OBSERVATION)[::1], MATRIX, VECTOR, MATRIX),
        )

    def begin(self, person: Person, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The starting state, and room for every trial's outputs after a first row of starting ones."""
        if person.family != self.family:
            raise InputError(self.objection(person))
        state = np.empty((len(self.state), person.units))
        out = np.empty((len(person.trials) + 1, len(self.likelihood.outputs)))
        begin(self.program().start, inputs, state, out)
        return state, out

    def roll(self, person: Any, inputs: np.ndarray, states: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The last state, the rule's outputs at the start and on each trial, and if asked for every state."""
        state, out = self.begin(person, inputs)
        history = np.repeat(state[None], len(out), axis=0) if states else NO_HISTORY
        advance(self.program().step, inputs, person.steps, self.extras(person), state, out, history)
        return state, out, history

    def run(self, person: Any, states: bool = True) -> Run:
        """Each output on each trial, their values at the "start", and the "state" before trial 1 and after each."""
        _, out, history = self.roll(person, self.inputs(), states)
        columns = self.describe(out)
        start = {name: float(column[0]) for name, column in columns.items()}
        return {name: column[1:] for name, column in columns.items()} | {"start": start, "state": history}

    def describe(self, out: np.ndarray) -> Run:
        """The rule's outputs by name, from the last axis of `out`, with whatever follows from them."""
        return dict(zip(self.likelihood.outputs, np.moveaxis(out, -1, 0).copy(), strict=True))

    def scores(self, run: Run, observations: np.ndarray) -> np.ndarray:
        """The log-probability of each observation."""
        outputs, inputs = self.likelihood.outputs, self.likelihood.inputs
        out = np.column_stack([np.append(run["start"][name], run[name]) for name in outputs])
        terms, slopes = np.empty(len(observations)), np.empty((len(observations), len(outputs) + len(inputs)))
        own = self.inputs()[len(self.input_names()) - len(inputs) :]
        score(self.program().score, own, observations, out, terms, slopes)
        return terms

    @classmethod
    def criteria(cls, log_likelihood: float, k: int, n: int) -> dict[str, float]:
        """The scores by which models are compared."""
        return {"k": k, "n": n, "aic": 2 * k - 2 * log_likelihood, "bic": k * math.log(n) - 2 * log_likelihood}

    def mean_rating(self, run: Run) -> np.ndarray:
        """The mean of the ratings that the model would give, on each trial."""
        raise NotImplementedError

    def trace(self, person: Any, ratings: str = "step") -> dict[str, np.ndarray]:
        """The columns that a trace adds to the trials."""
        raise NotImplementedError

    def simulate(self, person: Any, rng: np.random.Generator) -> Any:
        """The person, with this model's responses in place of theirs."""
        raise NotImplementedError
