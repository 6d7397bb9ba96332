"""Bring data into a workspace, and fit them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import panel as pn
import param

from sociometer.explorer.controls.upload import samples
from sociometer.explorer.controls.upload.draft import Draft, Upload
from sociometer.explorer.controls.upload.face import LoaderPanel
from sociometer.explorer.controls.upload.receiver import MOST_FILES, Receiver
from sociometer.explorer.controls.upload.review import holdings, review
from sociometer.explorer.jobs import JobPanel
from sociometer.explorer.workspace import EMPTY, Workspace
from sociometer.models import all_models
from sociometer.models.data import Ambiguous, limits
from sociometer.models.data.approval_columns import with_scale
from sociometer.models.data.datasets import DATASETS
from sociometer.models.errors import InputError
from sociometer.models.registry import WINNERS

FAMILIES = {"approval": "Approval task", "traits": "Trait task"}


class DataLoader(pn.viewable.Viewer):
    """A bar to drop files on, with a review of what was understood, sample data, and a Fit button.

    The workspace changes only when the user takes a reviewed draft, so a refusal leaves it as it was. `family` keeps
    to one task, `fit` and `samples` show those controls, and `auto_fit` fits the usual model to trials as they come.
    `familiar` has the headers that were named in an earlier file, for files that have them too.
    """

    fit_options: Any = param.Dict(default={}, doc="Passed on to `fit`, such as {'pool': True}.")

    def __init__(
        self,
        workspace: Workspace,
        *,
        family: str | None = None,
        fit: bool = True,
        samples: bool = True,
        auto_fit: bool = False,
        familiar: dict[str, str] | None = None,
        **params: Any,
    ) -> None:
        super().__init__(**params)
        self.workspace = workspace
        self.job = JobPanel()
        self.reader = JobPanel()  # apart, so that dropping a file does not end a fit that is under way
        self.draft: Draft | None = None
        self._family, self._can_fit, self._auto_fit = family, fit, auto_fit
        self._familiar = familiar or {}
        self._receiver = Receiver()
        self.face = LoaderPanel(self._act, offers=_offers(family, samples), sizing_mode="stretch_width", margin=4)
        self._layout = pn.Column(self.face, self.reader, self.job, sizing_mode="stretch_width")
        workspace.param.watch(self._show_held, ["trials", "fits", "people", "network", "label"])
        self._show_held()

    def __panel__(self) -> pn.viewable.Viewable:
        return self._layout

    def drop(self, files: Iterable[Upload]) -> None:
        """Read `(name, bytes)` pairs, and show what was understood."""
        self._review(Draft(list(files), self._held(), self._family, familiar=self._familiar))

    def answer(self, label: str) -> None:
        """Choose one of the answers to the question on show."""
        draft = self.draft
        if draft is not None and isinstance(draft.problem, Ambiguous) and label in draft.problem.choices:
            self._review(draft.revised(draft.step, draft.problem.answer(label, draft.chosen(draft.step))))

    def adjust(self, **options: Any) -> None:
        """Read the trials again with another `scale`, `groups` or `columns`, or to `add` them to those on the page."""
        if self.draft is not None:
            self._review(self.draft.revised("trials", self.draft.chosen("trials") | options))

    def accept(self) -> None:
        """Put the reviewed files on the page."""
        draft, held = self.draft, self._held()
        if draft is None or draft.problem is not None or self.reader.running:
            return
        if any(held[name] is not draft.held[name] for name in ("trials", "fits", "network")):
            # The page's data changed during the review, so the files have to be checked against the new.
            self._review(replace(draft.revised("trials", draft.chosen("trials")), held=held), then_accept=True)
        else:
            named = {"columns": draft.chosen("trials").get("columns", {})} if draft.reading else {}
            self._take(draft.changes | named)

    def dismiss(self) -> None:
        """Let go of the files under review."""
        self.draft = None
        self.face.review = {}

    def open_data(self) -> None:
        _run(self.job, samples.open_data, self._take, "Fetching the open data")

    def simulate(self, family: str = "approval") -> None:
        _run(self.job, lambda: samples.simulated(family), self._take, "Simulating")

    def fit(self, keys: Sequence[str] | None = None) -> None:
        """Fit these models, or the usual one, to the trials. Earlier fits of other models stay."""
        from sociometer.models.fitting.cohort import fit

        held = self._held()
        options = self.workspace.options | self.fit_options

        def keep(fits: pd.DataFrame) -> None:
            if self.workspace.trials is held["trials"] and len(fits):
                self.workspace.fits = _merged(self.workspace.fits, fits)

        if held["trials"] is not None:
            self.job.start(
                lambda progress, cancel: fit(held["trials"], keys, progress=progress, cancel=cancel, **options),
                keep,
                "Fitting",
            )

    def _held(self) -> dict[str, Any]:
        return {name: getattr(self.workspace, name) for name in EMPTY}

    def _review(self, draft: Draft, then_accept: bool = False) -> None:
        def show(shown: dict[str, Any]) -> None:
            self.draft, self.face.review = draft, shown
            if then_accept:
                self.accept()

        _run(self.reader, lambda: review(draft.read()), show, "Reading")

    def _take(self, changes: dict[str, Any]) -> None:
        self.dismiss()
        if "trials" in changes:
            self.job.cancel()  # whatever it is fitting is about to leave the page
        self.workspace.param.update(**changes)
        if self._auto_fit and changes.get("trials") is not None and self.workspace.fits is None:
            self.fit()

    def _show_held(self, *events: Any) -> None:
        held = self._held()
        family = self.workspace.family if self._can_fit else None
        self.face.held = {
            "label": held["label"],
            "summary": holdings(held),
            "tables": [name for name in ("trials", "fits", "people") if held[name] is not None],
            "models": [(model.key, model.title) for model in all_models(family)] if family else [],
            "usual": WINNERS.get(family or ""),
        }

    def _act(self, message: dict[str, Any]) -> None:
        """Only these, with values from our own menus, can be asked for by a browser."""
        value: Any = message.get("value")
        actions: dict[str, Callable[[], Any]] = {
            "piece": lambda: self._receive(value),
            "answer": lambda: self.answer(str(value)),
            "adjust": lambda: self.adjust(**_adjustments(value)),
            "accept": self.accept,
            "dismiss": self.dismiss,
            "open": self.open_data,
            "simulate": lambda: self.simulate("traits" if value == "traits" else "approval"),
            "fit": lambda: self.fit([str(key) for key in value]),
            "download": lambda: self._download(*value),
            "clear": lambda: self.workspace.param.update(**EMPTY),
        }
        if message.get("action") in actions:
            actions[message["action"]]()

    def _receive(self, piece: Any) -> None:
        try:
            self._receiver.add(piece)
        except InputError as error:
            self._receiver.take()
            self.reader.error = str(error)
            self.face.acknowledge(False)
            return
        self.face.acknowledge(True)
        if piece["last"]:
            self.drop(self._receiver.take())

    def _download(self, name: str, kind: str) -> None:
        if name in samples.TEMPLATES:
            self.face.send_table(pd.DataFrame(samples.TEMPLATES[name]), f"{name} template", kind)
        elif name in ("trials", "fits", "people") and getattr(self.workspace, name) is not None:
            table = getattr(self.workspace, name)
            self.face.send_table(with_scale(table, self.workspace.scale) if name == "trials" else table, name, kind)


def _run(panel: JobPanel, work: Callable[[], Any], use: Callable[[Any], None], label: str) -> None:
    """Work that cannot stop midway. After Cancel its result is not used."""
    panel.start(lambda progress, cancel: work(), lambda result: None if panel.cancelled else use(result), label)


def _offers(family: str | None, with_samples: bool) -> dict[str, Any]:
    dataset = DATASETS[samples.OPEN_DATA]
    about = f"{dataset.description} By {dataset.credit}. Downloaded once, from GitHub."
    return {
        "samples": with_samples,
        "open": about if with_samples and family != "traits" else "",
        "tasks": [task for task in FAMILIES.items() if family in (None, task[0])],
        "templates": [name for name in samples.TEMPLATES if family != "approval" or "Approval" in name],
        "bytes": limits.UPLOAD_BYTES,
        "files": MOST_FILES,
    }


def _adjustments(value: Any) -> dict[str, Any]:
    """A browser's settings as the plain values that they should be. None of them is a path."""
    clean: dict[str, Callable[[Any], Any]] = {
        "scale": lambda ends: tuple(map(float, ends)),
        "groups": lambda labels: [str(label) for label in labels] or None,
        "columns": lambda pairs: {str(role): str(header) for role, header in pairs},
        "add": bool,
    }
    return {name: convert(value[name]) for name, convert in clean.items() if name in value}


def _merged(earlier: pd.DataFrame | None, fits: pd.DataFrame) -> pd.DataFrame:
    if earlier is None:
        return fits
    both = pd.concat([earlier, fits], ignore_index=True).drop_duplicates(["participant", "model"], keep="last")
    place = {name: number for number, name in enumerate(pd.concat([fits, earlier])["participant"].unique())}
    return both.sort_values("participant", key=lambda names: names.map(place), kind="stable", ignore_index=True)
