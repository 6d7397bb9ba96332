"""What the Participants page looks like: the loader, a toolbar, the columns, and the cohort under them."""

from functools import partial
from typing import Any

import pandas as pd
import panel as pn

from sociometer.explorer import theme
from sociometer.explorer.controls.layout import column, grid, note
from sociometer.explorer.controls.player import Player
from sociometer.explorer.controls.tables import table_downloads, table_view
from sociometer.explorer.pages.participants.bar import Bar, Button, Menu
from sociometer.explorer.pages.participants.cohort import CohortPlots
from sociometer.explorer.pages.participants.columns import COLUMNS, TraitColumn
from sociometer.explorer.pages.participants.entry import LETTERS, Entry
from sociometer.explorer.provenance import SIMULATED
from sociometer.models.errors import InputError

OWN, FIRST = "own", "first"


class Slot:
    """One column: its menus, its plots, and a line about the fit."""

    def __init__(self, page: Any, place: int, player: Player) -> None:
        self.page, self.place, self.player = page, place, player
        self.bar = Bar(badge={"letter": LETTERS[place], "colour": theme.colour(place)})
        self.body, self.remark = column(), note()
        self.layout = column(self.bar, self.body, self.remark, styles={"min-width": "0"})
        self.plots: Any = None
        self._kind: Any = None

    def draw(self, name: str, key: str | None) -> Entry | None:
        page = self.page
        self.bar.offer(self._controls(name, key))
        try:
            entry = page.entry(self.place)
        except InputError as error:
            self.body.objects, self.remark.object, self._kind = [], str(error), None
            return None
        title = name + entry.who.provenance.suffix
        if self._kind == (kind := (page.family, key is None)):
            self.plots.show(entry, title)
        else:
            self._kind, self.plots = kind, COLUMNS[page.family](entry, title, self.player)
            self.body.objects = [self.plots.layout]
        self.remark.object = ("" if entry.own else "On shared feedback. ") + self._remark(name, key)
        return entry

    def _controls(self, name: str, key: str | None) -> list[Menu | Button]:
        page, letter, kind = self.page, LETTERS[self.place], COLUMNS[self.page.family]
        choose = partial(page.choose, self.place)
        models = {each: each for each in page.models_of(name)} or {None: "Not fitted"}
        controls: list[Menu | Button] = [
            Menu(f"Participant {letter}", {each: each for each in page.names}, name, lambda new: choose((new, key))),
            Menu(f"Model {letter}", models, key, lambda new: choose((name, new))),
            Button(
                f"Open {letter} on the {kind.page_title} page",
                partial(page.workspace.open, kind.page, name, key),
                "Open",
            ),
        ]
        return [*controls, Button(f"Remove {letter}", choose, "✕")] if len(page.choices()) > 1 else controls

    def _remark(self, name: str, key: str | None) -> str:
        fits = self.page.workspace.fits
        rows = pd.DataFrame() if fits is None else fits[fits["participant"] == name]
        if key is None:
            reasons = rows["notes"].dropna().unique() if "notes" in rows else []
            return " ".join(reasons) or "Only the ratings are shown until a model is fitted."
        row = rows[rows["model"] == key].reindex(columns=["bic", "notes"]).iloc[0].dropna()
        bic = f", BIC {row['bic']:.1f}" if "bic" in row else ""
        return f"The {key} model{bic}. {row.get('notes', '')}".strip()


class Sheet:
    def __init__(self, page: Any) -> None:
        self.page, self.player, self.toolbar, self.about = page, Player(), Bar(), note()
        self.slots = [Slot(page, place, self.player) for place in range(len(LETTERS))]
        self.entries: list[Entry] = []
        self.columns, self.cohort = grid(least=315), CohortPlots()
        self.table = table_view(None, "Their fits")
        self.results = column(
            grid(self.toolbar, self.player, least=620),
            *(self.columns, self.cohort.layout, self.table),
            table_downloads(page.trace, "Their traces"),
        )
        self.layout = column(page.loader, self.about, self.results)

    def draw(self, *events: Any) -> None:
        page = self.page
        choices = page.choices()
        drawn = [slot.draw(*choice) for slot, choice in zip(self.slots, choices, strict=False)]
        self.entries = [entry for entry in drawn if entry]
        if len(self.columns) != len(choices):
            self.columns.objects = [slot.layout for slot in self.slots[: len(choices)]]
        self.results.visible = bool(choices)
        self.about.object = self._about()
        self.about.visible = bool(self.about.object)
        self.toolbar.offer(self._controls(choices) if choices else [])
        longest = max((len(entry.person.trials) for entry in self.entries), default=0)
        for slot in self.slots:
            if isinstance(slot.plots, TraitColumn):
                slot.plots.figure.x_range.update(end=longest + 1)
        pn.state.onload(self._draw_cohort)  # it is below the first screen, so a new tab does not wait for it

    def _about(self) -> str:
        space = self.page.workspace
        if not self.page.names:
            if space.fits is not None:
                return "None of these fits is of a model that can be run here. The Study page can still compare them."
            return "Drop trials, fits or both above, or choose the open data set or a simulated cohort."
        sources = (entry.who.provenance for entry in self.entries)  # the titles already say what is simulated
        return next((source.warning for source in sources if source.warning and source != SIMULATED), "")

    def _controls(self, choices: list[tuple[str, str | None]]) -> list[Menu | Button]:
        page, (first, key) = self.page, choices[0]
        words = {OWN: "Each one's own trials", FIRST: "All get A's"}
        words |= {name: f"All get: {title}" for name, title in COLUMNS[page.family].feedback.items()}
        feedback, options = page.current_feedback(), {name: words[name] for name in page.feedbacks()}
        controls: list[Menu | Button] = [Menu("Feedback", options, feedback, partial(setattr, page, "feedback"), True)]
        if feedback not in (OWN, FIRST):
            controls.append(Button("Shuffle", lambda: setattr(page, "seed", page.seed + 1)))
        if len(choices) < len(LETTERS):
            controls.append(Button("Add a column", page.add))
        if len(choices) > 1 and {name for name, _ in choices} == {first} and len(page.names) > 1:
            controls.append(Button("Compare people", partial(page.use_model, key)))
        elif len(page.models_of(first)) > 1:
            controls.append(Button("Compare A's models", page.compare_models))
        return controls

    def _draw_cohort(self) -> None:
        space, kind = self.page.workspace, COLUMNS[self.page.family]
        entries = [entry for entry in self.entries if entry.model]
        self.table.visible = bool(entries)
        self.cohort.show(entries, space.fits, kind.course)
        if not entries:
            self.table.value = None
            return
        pairs = list(dict.fromkeys((entry.who.name, entry.model.key) for entry in entries))
        rows = space.fits.set_index(["participant", "model"]).loc[pairs].dropna(axis="columns", how="all")
        self.table.value = rows
