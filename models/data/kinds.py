"""Tell what each of several files holds, so that they can all be dropped in one place."""

from typing import Any

from sociometer.models.data.authors import HEADERS
from sociometer.models.data.columns import known_headers
from sociometer.models.data.formats import ALL_SHEETS, tables
from sociometer.models.data.sources import Source, flatten
from sociometer.models.data.table import Table, key
from sociometer.models.data.trial_file import ROLES

_NETWORK = ({"source", "target"}, {"rater", "trait", "dependson"}, {"trait", "community"})


def sort_files(source: Source, **options: Any) -> dict[str, list[Any]]:
    """A source's files under "trials", "fits", "people" and "network", leaving out the kinds that it has none of."""
    kinds: dict[str, list[Any]] = {}
    for item in flatten(source):
        kinds.setdefault(identify(item, **options)[0], []).append(item)
    return kinds


def identify(item: Any, *, encoding: str | None = None) -> tuple[str, Table | None]:
    """One file's kind, and its first table. What is unclear counts as trials, whose reader knows what to ask."""
    from sociometer.models.registry import all_models

    if str(item[0] if isinstance(item, tuple) else getattr(item, "suffix", "")).lower().endswith(".graphml"):
        return "network", None
    # Short names such as n, w and alpha also head questionnaire scores.
    fitted = {key(name) for model in all_models() for name in model.parameters() if "_" in name}
    fitted |= known_headers(["model", *HEADERS])
    known = known_headers(ROLES).union(fitted, *_NETWORK)
    table = next(tables(item, known, sheet=ALL_SHEETS, encoding=encoding))
    headers = {key(header): header for header in table.columns}

    def having(*roles: str) -> list[str]:
        return [headers[name] for name in sorted(known_headers(roles) & headers.keys())]

    if having("feedback") and having("rating"):
        return "trials", table
    if fitted & headers.keys():
        return "fits", table
    square = len(table) > 2 and len(headers) - len(table) in (0, 1) and not having("participant", "feedback", "rating")
    if square or any(names <= headers.keys() for names in _NETWORK):
        return "network", table
    if not having("trial") and any(
        len(table.texts(name).compact().values) == len(table) > 0 for name in having("participant")
    ):
        return "people", table
    return "trials", table
