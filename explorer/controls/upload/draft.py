"""Files that have been dropped on a page, and what taking them would change. Nothing here touches the page."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from sociometer.explorer.provenance import SIMULATED, provenance
from sociometer.explorer.workspace import EMPTY
from sociometer.models import data, get_network
from sociometer.models.data.approval_columns import scale_of
from sociometer.models.data.kinds import identify
from sociometer.models.data.questions import Ambiguous, listed
from sociometer.models.data.table import Table
from sociometer.models.data.trials import Reading
from sociometer.models.errors import InputError
from sociometer.models.model import REGISTRY
from sociometer.models.pairing import fitted_to_other_trials, pair, recorded_scale
from sociometer.models.participants import people
from sociometer.models.traits.network import PUBLISHED, STAND_IN

Upload = tuple[str, bytes]
Options = dict[str, Any]
FIT_OPTIONS = ("model", "columns", "sheet")
TRIAL_OPTIONS = ("scale", "columns", "approval", "disapproval", "sheet", "same_name", "visits")


@dataclass
class Draft:
    """One attempt to read the files. An answer or a changed setting makes a new draft."""

    files: list[Upload]
    held: dict[str, Any]
    """The workspace as it was."""
    family: str | None = None
    """The only task that the page takes."""
    options: dict[str, Options] = field(default_factory=dict)
    """The user's choices for each kind of file."""

    familiar: dict[str, str] = field(default_factory=dict)
    """Headers to take for our columns, if the file has them and the user names no others."""
    raw: Table | None = None
    """The file in question, as it stands."""
    trial_headers: list[str] | None = None
    reading: Reading | None = None
    cohort: list[Any] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)
    problem: InputError | None = None
    step: str = "trials"
    """The kind of file that is being read, and so the one that a problem is about."""

    _fits_label: str = ""

    def read(self) -> "Draft":
        try:
            self._read()
        except InputError as error:
            self.problem = error.with_traceback(None)
            self.changes = {}
        return self

    def revised(self, kind: str, options: Options) -> "Draft":
        return Draft(self.files, self.held, self.family, self.options | {kind: options}, self.familiar)

    def chosen(self, kind: str) -> Options:
        return self.options.get(kind, {})

    @property
    def can_add(self) -> bool:
        """Whether the new trials could join those on the page. Simulated people never join real ones."""
        held = self.held["trials"]
        return held is not None and self.trial_headers is not None and not provenance(held).label

    def _read(self) -> None:
        kinds: dict[str, list[Upload]] = {}
        first: dict[str, Table | None] = {}
        for file in self.files:
            kind, table = identify(file)
            kinds.setdefault(kind, []).append(file)
            first.setdefault(kind, table)
        for kind, read in (
            ("network", self._network),
            ("fits", self._fits),
            ("trials", self._trials),
            ("people", self._people),
        ):
            if kind in kinds:
                self.step, self.raw = kind, first[kind]
                read(kinds[kind])
        self._check_together()

    def _after(self, name: str) -> Any:
        return self.changes.get(name, self.held[name])

    def _network(self, files: list[Upload]) -> None:
        self.changes["network"] = get_network(files)

    def _fits(self, files: list[Upload]) -> None:
        chosen = self.chosen("fits")
        if chosen.get("alone"):
            self.changes = EMPTY | self.changes
        fits = self.changes["fits"] = data.read_fits(files, **{k: chosen[k] for k in FIT_OPTIONS if k in chosen})
        self._fits_label = provenance(fits).label or self._name(files)
        if self._after("trials") is None:
            self.changes["label"] = self._fits_label

    def _people(self, files: list[Upload]) -> None:
        self.changes["people"] = data.read_people(files, **self.chosen("people"))

    def _trials(self, files: list[Upload]) -> None:
        self.trial_headers = None if self.raw is None else list(self.raw.columns)
        chosen = self.chosen("trials")
        adding = chosen.get("add", False)
        if self.held["trials"] is not None and not adding:
            # Fits and scores belong to the trials that they came with, even if the new people have the same names.
            self.changes = EMPTY | self.changes
        options = {name: chosen[name] for name in TRIAL_OPTIONS if name in chosen}
        familiar = {role: header for role, header in self.familiar.items() if header in (self.trial_headers or ())}
        options["columns"] = familiar | options.get("columns", {})
        fits = self._after("fits")
        options.setdefault("scale", self.held["scale"] if adding else None if fits is None else recorded_scale(fits))
        self.reading = data.understand_trials(files, **options)
        options["scale"] = scale_of(self.reading.trials) or options["scale"]
        if self.family not in (None, self.reading.family):
            raise InputError(f"This page is for the {self.family} task. Open these trials on the Participants page.")
        network = self._chosen_network() if self.reading.family == "traits" else None
        if network is not None:
            self.reading = data.understand_trials(files, network=network, **options)
        trials = self._added(self.reading.trials, options) if adding else self.reading.trials
        groups = chosen.get("groups", self.held["groups"] if adding else trials.attrs.get("groups"))
        self.cohort = people(trials, groups, options["scale"], network)
        label = provenance(trials).label or self._name(files, self.held["label"] if adding else "")
        self.changes |= {
            "trials": trials,
            "scale": options["scale"],
            "groups": groups,
            "network": network,
            "label": label,
        }

    def _added(self, trials: pd.DataFrame, options: Options) -> pd.DataFrame:
        """Both are clean by now, so what was said about the new files' codes cannot touch the trials on the page."""
        if provenance(trials) == SIMULATED:
            raise InputError("These people are simulated, so they cannot be added to the real ones on the page.")
        if tuple(options["scale"] or (0, 1)) != tuple(self.held["scale"] or (0, 1)):
            raise InputError("These ratings are on another scale than those on the page, so they cannot be added.")
        if options.get("same_name"):  # someone who was fitted may get more trials, or another name
            self.changes.setdefault("fits", None)
        both = [self.held["trials"], trials]
        return data.read_trials(both, scale=options["scale"], same_name=options.get("same_name"))

    def _chosen_network(self) -> Any:
        """The stand-in is used only when it is asked for by name: a simulated cohort may have left it on the page."""
        name, fits = self.chosen("trials").get("network"), self._after("fits")
        if name == PUBLISHED:
            data.fetch("elder-network")
        recorded = None if fits is None or "network" not in fits else fits["network"].iloc[0]
        held = None if self.held["network"] is None else get_network(self.held["network"])
        wishes = (
            name,
            self.changes.get("network"),
            recorded if recorded in (PUBLISHED, STAND_IN) else None,
            held if held is not None and held.name != STAND_IN else None,
        )
        network = next((wish for wish in wishes if wish is not None), None)
        if (network is None or network == PUBLISHED) and not data.is_fetched("elder-network"):
            raise Ambiguous(
                "Trait trials need a network. To use your own, drop its files together with the trials.",
                "Which network should be used?",
                "",
                {
                    "The published network (downloads it)": {"network": PUBLISHED},
                    "The model-labelled stand-in": {"network": STAND_IN},
                },
            )
        return get_network(network, for_user_data=True)

    def _check_together(self) -> None:
        trials, fits, scores = (self._after(name) for name in ("trials", "fits", "people"))
        if "network" in self.changes and trials is not None and "trait" in trials and self.reading is None:
            data.read_trials(trials, network=self._after("network"))
        if trials is not None and fits is not None and self.changes.keys() & {"trials", "fits", "network"}:
            self._check_fits(trials, fits)
        names = next((table["participant"] for table in (trials, fits) if table is not None), None)
        if self.changes.get("people") is not None and names is not None and not scores["participant"].isin(names).any():
            raise InputError(
                f"None of the people in this table ({listed(scores['participant'], 3)}) is among the participants "
                f"({listed(names.unique(), 3)}). Their names must be spelled alike."
            )

    def _check_fits(self, trials: pd.DataFrame, fits: pd.DataFrame) -> None:
        choices: dict[str, Options] = {}
        try:
            if not fits["participant"].isin(trials["participant"]).any():
                raise InputError(
                    f"The fits are of {listed(fits['participant'].unique(), 3)}, "
                    f"but the trials are of {listed(trials['participant'].unique(), 3)}."
                )
            known = fits[fits["model"].isin(REGISTRY)]  # the others can still be compared
            paired = pair(trials, known, self._after("groups"), self._after("scale"), self._after("network"))[1]
            names = fitted_to_other_trials(fits, (each.person for each in paired))
            if names and not self.chosen("fits").get("anyway"):
                choices["Use them with these trials anyway"] = {"anyway": True}
                raise InputError(f"The fits of {listed(names, 3)} were made on other trials than these.")
        except InputError as error:
            if self.changes.get("fits") is None:  # the fits on the page do not suit what is coming
                self.changes["fits"] = None
                return
            if self.changes.get("trials") is None:
                if provenance(trials) == SIMULATED:  # an example that the page opened on is not worth a question
                    self.changes = EMPTY | self.changes | {"label": self._fits_label}
                    return
                choices["Load the fits alone, and put the trials away"] = {"alone": True}
            self.step = "fits"
            raise (
                Ambiguous(str(error), "What should be done with the fits?", "", choices) if choices else error
            ) from None

    @staticmethod
    def _name(files: list[Upload], before: str = "") -> str:
        if before:
            return "Several files"
        return files[0][0] if len(files) == 1 else f"{len(files)} files"
