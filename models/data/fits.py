"""Read a table of fits: ours, the papers' authors', or one typed by hand."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from sociometer.models.data import authors
from sociometer.models.data import columns as headers
from sociometer.models.data.formats import tables
from sociometer.models.data.plain import inferred, participants
from sociometer.models.data.questions import listed, quoted
from sociometer.models.data.sources import Source
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError

NUMBERS = ("log_likelihood", "rss", "aic", "bic")
COUNTS = ("k", "n")
TEXTS = ("notes", "ratings", "scale", "groups", "network", "data", "version")


def read_fits(
    source: Source, *, model: str | None = None, columns: Mapping[str, str | None] | None = None, **options: Any
) -> pd.DataFrame:
    """Fits under our names, a row per participant and model. Other columns and other people's models are kept.

    `model` says which model a table with no model column is of, or picks one from a table that has several.
    The other options are `sheet` and `encoding`.
    """
    from sociometer.models.registry import all_models

    models = {kind.key: kind.parameters() for kind in all_models()}
    parameters = list(dict.fromkeys(name for names in models.values() for name in names))
    known = headers.known_headers(["participant", "model", *parameters, *NUMBERS, *authors.HEADERS], columns)
    frames, places = [], []
    for table in tables(source, known, **options):
        frames.append(_fits(table, model, columns or {}, models, parameters))
        places += [f"{table.name}, row {row}" for row in table.rows]
    fits = pd.concat(frames, ignore_index=True)
    if model is not None:
        if not (fits["model"] == model).any():
            raise InputError(f"There are no fits of {model}, only of {listed(fits['model'].unique())}.")
        fits = fits[fits["model"] == model]
    _check(fits, places, models)
    return fits.reset_index(drop=True)


def _fits(
    table: Table, model: str | None, chosen: Mapping[str, str | None], models: Mapping[str, Any], parameters: list[str]
) -> pd.DataFrame:
    if not len(table):
        raise InputError(f"{table.name} has a header, but no fits.")
    found = headers.match(table, ["participant", "model"], chosen)
    headers.require(table, found, ["participant"])
    values: dict[str, Any] = {"participant": participants(table, found["participant"])}
    used = set(found.values())
    if "model" in found:
        table.refuse(~table.texts(found["model"]).spread(bool), found["model"], "is empty. Name the model.")
        keys = {key(name): name for name in models}
        values["model"] = (
            table.texts(found["model"]).map(lambda name: name if name in models else keys.get(key(name), name)).array()
        )
    elif converted := authors.convert(table, model):
        values |= {"model": converted[0], **converted[1]}
        used |= converted[2]
    else:
        values["model"] = model or _only_model(table, models)

    roles = [role for role in (*parameters, *NUMBERS, *COUNTS, *TEXTS) if role not in values]
    exact = {role: role for role in roles if role in table.columns}
    ours = {header: role for role, header in headers.match(table, roles, exact).items()}
    for header in table.columns:
        name = ours.get(header, header)
        if header not in used and name not in values:
            values[name] = _column(table, header, name, parameters)
    return pd.DataFrame(values)


def _column(table: Table, header: str, name: str, parameters: Collection[str]) -> Any:
    if name in TEXTS:
        texts = table.texts(header).array()
        return texts.fillna("") if name == "notes" else texts
    if name in parameters or name in NUMBERS:
        return table.numbers(header)
    if name in COUNTS:
        counts = table.numbers(header, whole=True)
        return pd.array(counts, dtype="Int64")
    return inferred(table, header)


def _only_model(table: Table, models: Mapping[str, Any]) -> str:
    """The model of a table that names none, if only one has just those parameters."""
    given = {key(header) for header in table.columns} & {key(name) for names in models.values() for name in names}
    likely = tuple(name for name, parameters in models.items() if given and given <= set(map(key, parameters)))
    if not given:
        raise InputError(
            f"{table.name} has no model column and no parameters. Its columns are {listed(table.columns)}."
        )
    if len(likely) != 1:
        raise authors.ask_for_model(table, likely or tuple(models))
    return likely[0]


def _check(fits: pd.DataFrame, places: list[str], models: Mapping[str, Any]) -> None:
    if (again := fits.duplicated(["participant", "model"])).any():
        name, model = fits.loc[again, ["participant", "model"]].iloc[0]
        raise InputError(
            f"{places[fits.index[again][0]]}: {quoted(name)} has a second fit of {quoted(model)}. Keep one."
        )
    for model in filter(models.__contains__, fits["model"].unique()):
        rows = fits[fits["model"] == model]
        for name, parameter in models[model].items():
            if (
                name in rows
                and (wrong := (rows[name] < parameter.bounds[0]) | (rows[name] > parameter.bounds[1])).any()
            ):
                row = rows.index[wrong][0]
                raise InputError(
                    f"{places[row]}, column '{name}': {rows[name][row]:g} is outside {parameter.bounds[0]:g} to "
                    f"{parameter.bounds[1]:g}, its range in {model}. Correct it, or remove the row."
                )
