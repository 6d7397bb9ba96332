"""What a lesson runs: the settings at the top of its file, checked, as models and their feedback."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from sociometer.explorer.live import approval_figures, trait_view
from sociometer.explorer.pages.lessons.feedback import Phases, approval_feedback, trait_feedback
from sociometer.models.errors import InputError
from sociometer.models.registry import get_model
from sociometer.models.traits.network import PUBLISHED, STAND_IN
from sociometer.models.traits.network_choice import get_network

MAX_SLIDERS = 2
MAX_VIEWS = {"approval": 2, "traits": 1}
PLOTS = {"approval": approval_figures.PLOTS, "traits": trait_view.PLOTS}


def _list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(each, kind) for each in value)


_TEXT = (lambda value: isinstance(value, str), "text in quotes")
_SWITCH = (lambda value: isinstance(value, bool), "true or false")
_NAMES = (lambda value: _list_of(str, value), 'a list of names in quotes, such as ["a", "b"]')
#: Each setting's test, and what to say when it fails.
_SHARED = {
    "model": _TEXT,
    "values": (lambda value: isinstance(value, dict), "parameters in braces, such as { zeta = 0.9 }"),
    "feedback": (lambda value: isinstance(value, str) or _list_of(str, value), "text in quotes, or a list of texts"),
}
VIEW_SETTINGS = _SHARED | {"title": _TEXT}
SETTINGS = _SHARED | {
    "sliders": _NAMES,
    "plots": _NAMES,
    "speed": (lambda value: type(value) in (int, float) and 0.1 <= value <= 240, "a number from 0.1 to 240"),
    "seed": (lambda value: type(value) is int and value >= 0, "a whole number, 0 or more"),
    "pin": _SWITCH,
    "ratings": _SWITCH,
    "fit": _SWITCH,
    # Never a path, since the file may come from a visitor to a server.
    "network": (lambda value: value in (STAND_IN, PUBLISHED), f'"{STAND_IN}" or "{PUBLISHED}"'),
    "trait": _TEXT,
    "mark": _NAMES,
    "view": (lambda value: _list_of(dict, value), "written as [[view]], on a line of its own"),
}
_ONLY_FOR = {"approval": ("pin", "ratings", "fit"), "traits": ("network", "trait", "mark")}


@dataclass(frozen=True)
class Learner:
    """One simulated person. The sliders leave alone the parameters that are `held`."""

    title: str
    model: Any
    held: frozenset[str]
    person: Any
    phases: Phases

    def at(self, **dials: float) -> Any:
        """A new model, with the sliders at these values."""
        parameters = self.model.parameters()
        moved = {name: dials[name] for name in dials.keys() & parameters.keys() - self.held}
        model = self.model.copy()
        model.param.update({name: parameters[name].crop_to_bounds(value) for name, value in moved.items()})
        return model


@dataclass(frozen=True)
class Experiment:
    """`model` holds the sliders' starting values. docs/teachers.md describes the other settings."""

    model: Any
    learners: tuple[Learner, ...]
    plots: tuple[str, ...]
    sliders: tuple[str, ...] = ()
    speed: float = 6
    seed: int = 0
    pin: bool = False
    ratings: bool = False
    fit: bool = False
    trait: str = ""
    mark: list[str] | None = None


def check_known(name: str, known: Collection[str], kind: str) -> None:
    """Refuse a name that is not known, with the one that was probably meant."""
    if name not in known:
        close = get_close_matches(name, known, 1)
        advice = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."
        raise InputError(f"There is no {kind} “{name[:40]}”. {advice}")


def _check(settings: Mapping[str, Any], rules: Mapping[str, Any], kind: str) -> None:
    for name, value in settings.items():
        if name in SETTINGS and name not in rules:
            raise InputError(f"Move {name} above the first [[view]]: it is a setting of the whole lesson.")
        check_known(name, rules, kind)
        test, wanted = rules[name]
        if not test(value):
            raise InputError(f"The setting {name} must be {wanted}.")


def _model(kind: Any, values: dict[str, Any]) -> Any:
    for name, value in values.items():
        check_known(name, kind.parameters(), f"{kind.key} parameter")
        if isinstance(value, bool):
            raise InputError(f"{name} must be a number, not true or false.")
    return kind(**values)


def _learner(view: dict[str, Any], settings: dict[str, Any], shared: Any) -> Learner:
    _check(view, VIEW_SETTINGS, "view setting")
    kind, own = get_model(view.get("model", shared)), view.get("values", {})
    if kind.family != shared.family:
        raise InputError(f"The {kind.key} model is for another task than the lesson's model, {shared.key}.")
    values = {name: value for name, value in settings.get("values", {}).items() if name in kind.parameters()}
    feedback, seed = view.get("feedback", settings.get("feedback", "published")), settings.get("seed", 0)
    person: Any
    if kind.family == "approval":
        person, phases = approval_feedback(feedback, seed)
    else:
        person, phases = trait_feedback(feedback, seed, get_network(settings.get("network", STAND_IN))), []
        person.network.index(settings.get("mark", []) + ([settings["trait"]] if "trait" in settings else []))
    return Learner(view.get("title", ""), _model(kind, values | own), frozenset(own), person, phases)


def _check_controls(experiment: Experiment) -> None:
    learners = experiment.learners
    if len(experiment.sliders) > MAX_SLIDERS:
        raise InputError(f"A lesson has at most {MAX_SLIDERS} sliders. Keep those that matter.")
    for name in experiment.sliders:
        check_known(name, experiment.model.parameters(), f"{experiment.model.key} parameter")
        if not any(name in learner.model.parameters() and name not in learner.held for learner in learners):
            raise InputError(f"The slider {name} would move nothing, because every view fixes or lacks it.")
    if experiment.fit and (
        len({learner.model.key for learner in learners}) != 2 or experiment.sliders or experiment.pin
    ):
        raise InputError("With fit = true, give two views with different models, and neither sliders nor pin.")


def read_experiment(text: str) -> Experiment:
    """The experiment that these settings, in TOML, describe."""
    try:
        settings = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The settings cannot be read: {error}. Text needs straight quotes around it.") from None
    _check(settings, SETTINGS, "setting")
    if "model" not in settings:
        raise InputError('The settings need a model, such as model = "belief".')
    model = _model(get_model(settings["model"]), settings.get("values", {}))
    for family, names in _ONLY_FOR.items():
        for name in settings.keys() & names if family != model.family else ():
            raise InputError(f"The setting {name} does not apply to the {model.key} model.")
    views, plots = settings.get("view", [{}]), settings.get("plots", PLOTS[model.family][:2])
    if len(views) > MAX_VIEWS[model.family]:
        raise InputError("A lesson has at most two views, or one with a trait model.")
    for plot in plots:
        check_known(plot, PLOTS[model.family], "plot")
    experiment = Experiment(
        model,
        tuple(_learner(view, settings, model) for view in views),
        tuple(dict.fromkeys(plots)),
        tuple(dict.fromkeys(settings.get("sliders", ()))),
        **{
            name: settings[name]
            for name in ("speed", "seed", "pin", "ratings", "fit", "trait", "mark")
            if name in settings
        },
    )
    _check_controls(experiment)
    return experiment
