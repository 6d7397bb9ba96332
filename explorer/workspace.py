"""The data that one visitor's pages share."""

from collections.abc import Callable
from typing import Any

import param

SETTINGS = ("scale", "groups", "network", "label")
#: Whatever is worked out from a workspace has to follow these.
DATA = ("trials", "fits", "people", "scale", "groups", "network")
#: A workspace with nothing in it. Loading new trials starts from this.
EMPTY: dict[str, Any] = dict.fromkeys(DATA) | {"label": ""}
READING = ("columns", "approval", "disapproval", "sheet", "same_name", "visits", "encoding")


class Workspace(param.Parameterized):
    """What one browser tab, or one view in a notebook, has loaded. It lives in memory and nowhere else."""

    trials: Any = param.DataFrame(default=None, doc="One row per trial, with ratings on the user's own scale.")
    fits: Any = param.DataFrame(default=None, doc="One row per participant and model.")
    people: Any = param.DataFrame(default=None, doc="One row per participant: groups, symptom scores and the like.")
    scale: Any = param.Parameter(default=None, doc="The lowest and highest possible rating, or None for the default.")
    groups: Any = param.Parameter(default=None, doc="The raters' groups, from most to least approving.")
    network: Any = param.Parameter(default=None, doc="The trait network, as `get_network` takes it.")
    label: Any = param.String(default="", doc="What the data are, such as 'Simulated'.")

    columns: Any = param.Dict(default={}, doc="The headers that the user named when the trials were dropped.")
    page: Any = param.String(default="", doc="The key of the page on show.")
    dark: Any = param.Boolean(default=False, doc="Whether the dark theme is on.")
    query: Any = param.Dict(default={}, doc="The settings in the visitor's link, as text, while its page is built.")

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.opener: Callable[[str, str | None, Any], None] | None = None

    @property
    def is_empty(self) -> bool:
        return self.trials is None and self.fits is None and self.people is None

    @property
    def main_table(self) -> Any:
        """The table that says who is here and where they come from: the trials, or else the fits."""
        return self.fits if self.trials is None else self.trials

    @property
    def is_private(self) -> bool:
        """Whether it holds data of the user's own, as opposed to simulated or open ones."""
        from sociometer.explorer.provenance import provenance

        return not self.is_empty and not provenance(self.main_table).label

    @property
    def family(self) -> str | None:
        """The task that the trials are of, if there are any."""
        return None if self.trials is None else "traits" if "trait" in self.trials else "approval"

    @property
    def options(self) -> dict[str, Any]:
        """What `people`, `fit` and the like have to be told along with the trials.

        Unless one was given, the group order is the one that everybody was fitted with. A few people's fits may
        share an order by chance, which must not be forced on the others.
        """
        from sociometer.models.pairing import recorded_groups

        groups, trials, fits = self.groups, self.trials, self.fits
        if not groups and trials is not None and fits is not None:
            groups = recorded_groups(fits) if trials["participant"].isin(fits["participant"]).all() else None
        return {"groups": groups, "scale": self.scale, "network": self.network}

    def open(self, page_key: str, participant: str | None = None, model: Any = None) -> None:
        """Show another page in place of this one, on a participant and model if they are given."""
        if self.opener is None:
            self.page = page_key
        else:
            self.opener(page_key, participant, model)

    def load(self, trials: Any = None, fits: Any = None, people: Any = None, **settings: Any) -> None:
        """Take whatever `read_data` does. A refusal changes nothing."""
        self.param.update(**read_data(trials, fits, people, **settings))

    def clear(self) -> None:
        """Let go of the data at once, without waking the views that are about to go too."""
        with param.discard_events(self):
            self.param.update(trials=None, fits=None, people=None, network=None)
        self.opener = None


def read_data(trials: Any = None, fits: Any = None, people: Any = None, **options: Any) -> dict[str, Any]:
    """A workspace's values, from DataFrames or paths. Options are its `SETTINGS`, and those for `READING` trials."""
    from sociometer.models import data, get_network
    from sociometer.models.data.approval_columns import scale_of
    from sociometer.models.pairing import recorded_network, recorded_scale

    values = {name: options.pop(name) for name in SETTINGS if options.get(name) is not None}
    read = {name: value for name, value in options.items() if name not in SETTINGS}
    if "network" in values:
        values["network"] = get_network(values["network"])
    if fits is not None:
        values["fits"] = data.read_fits(fits)
        values["scale"] = recorded_scale(values["fits"], values.get("scale"))
        if trials is not None and "network" in values["fits"] and values["fits"]["network"].notna().any():
            values["network"] = recorded_network(values["fits"], values.get("network"))
    if trials is not None:
        values["trials"] = data.read_trials(trials, scale=values.get("scale"), network=values.get("network"), **read)
        if stated := scale_of(values["trials"]):
            values["scale"] = stated
    if people is not None:
        values["people"] = data.read_people(people)
    return values
