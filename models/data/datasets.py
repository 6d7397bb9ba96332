"""The open data sets. They carry no licence, so they are downloaded for the user and never shipped."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd

from sociometer.models.data.questions import quoted
from sociometer.models.data.writing import Tables, make_folder, table_bytes, write_bytes
from sociometer.models.errors import InputError

HOST = "https://raw.githubusercontent.com/"


@dataclass(frozen=True)
class Dataset:
    title: str
    description: str
    credit: str
    location: str
    """Owner, repository and commit on the download host."""
    files: dict[str, str]
    """Each file's path there, and its SHA-256."""
    convert: Callable[..., Tables]
    """From the files, in that order, to our tables."""


def _network_tables(matrix: Path, names: Path) -> Tables:
    nodes = pd.read_csv(names)
    words = nodes["trait"].to_numpy()
    sources, targets = np.nonzero(pd.read_csv(matrix).to_numpy())
    communities = nodes["cluster"].map({3: "C1", 1: "C2", 5: "C3", 2: "C4", 4: "C5"})  # as in the paper's Table 1
    return {
        "edges": pd.DataFrame({"source": words[sources], "target": words[targets]}),
        "traits": pd.DataFrame({"trait": words, "community": communities}),
    }


def _belief_tables(feedback: Path, estimates: Path, scores: Path) -> Tables:
    ratings = np.load(estimates, allow_pickle=False)
    count, length = ratings.shape
    names = [f"g{number:02}" for number in range(1, count + 1)]
    factors = pd.read_csv(scores)
    trials = {
        "participant": np.repeat(names, length),
        "trial": np.tile(np.arange(1, length + 1), count),
        "feedback": np.load(feedback, allow_pickle=False).ravel(),
        "rating": ratings.round(2).ravel(),
    }
    people = {
        "participant": names,
        "negative_affect": factors["g"],
        "anhedonic_depression": -factors["F1."],  # the authors' factor points away from depression
        "cognitive_anxiety": factors["F2."],
    }
    return {"trials": pd.DataFrame(trials), "people": pd.DataFrame(people)}


DATASETS = {
    "elder-network": Dataset(
        title="Published trait network",
        description="148 traits in five communities, with the dependencies that 178 people nominated.",
        credit="Elder, Davis and Hughes (2023), Journal of Neuroscience",
        location="JacobElder/fMRI-Feedback/d8fa293f700549d7f3ffec06d695a0f103be48f6",
        files={
            "Viz/input/adjacencyMatrix_p.csv": "626d64cf99bad480ac26417fb9182a13a391a2186a4de9e3f694fc8d2b55024a",
            "Viz/input/allPosCents5CLUSTER.csv": "21430b79abca2c37541e4b753cea5b5c4d9cff5784db102af0e4d1a48ea99a5e",
        },
        convert=_network_tables,
    ),
    "gagne-beliefs": Dataset(
        title="Gagne et al.: popularity, not self-esteem",
        description="66 people heard 20 times whether a peer had chosen them, and rated their chance of being in the "
        "more popular half. That is a belief about the self, not a self-esteem rating.",
        credit="Gagne, Agai, Ramiro, Dayan and Bishop, PLOS Computational Biology",
        location="crgagne/PLOS_CB_paper_belief_updating_in_anxiety_and_depression/"
        "07d8b8a6659f00611422a1b0400d3b4eaf26db00",
        files={
            "data_for_model_fitting/self_feedback.npy": (
                "2f1cc8339532acdfab9d6bb338d8b8347f3ee9005d0680df960701d54e9f1f76"
            ),
            "data_for_model_fitting/self_estimates_flipped.npy": (
                "83079d456f3e625bd2e1313cee30d3578ff1692046b9e8f222cab0fd6265a6c4"
            ),
            "factor_scores/items_clinical.omega2.csv": (
                "f734d9ea3c523216c0e3d6886fa415e915d7a1f2a5d89c86907d0aba653420b6"
            ),
        },
        convert=_belief_tables,
    ),
}


def list_datasets() -> pd.DataFrame:
    """The open data sets, whom to credit, and whether each has been downloaded."""
    return pd.DataFrame(
        {"name": name, "fetched": is_fetched(name), "description": dataset.description, "credit": dataset.credit}
        for name, dataset in DATASETS.items()
    )


def fetch(name: str, output: str | os.PathLike[str] | None = None) -> Tables:
    """A data set's tables by name, downloaded once and checked. With `output`, also as CSV files in that folder."""
    tables = _dataset(name).convert(*_download(name))
    if output is not None:
        _save(tables, make_folder(output))
    return tables


def _save(tables: Tables, folder: Path) -> None:
    """The user did not choose these names, and may well have their own trials.csv there."""
    files = {folder / f"{stem}.csv": table_bytes(table) for stem, table in tables.items()}
    for path, content in files.items():
        if path.is_file() and (path.stat().st_size != len(content) or path.read_bytes() != content):
            raise InputError(f"{path} holds other data, which would be lost. Move it, or write to another folder.")
    for path, content in files.items():
        write_bytes(path, content)


def is_fetched(name: str) -> bool:
    """Whether the cache holds the whole data set, undamaged. Never downloads."""
    return all(path.is_file() and sha256(path.read_bytes()).hexdigest() == digest for path, digest in _cached(name))


def published_network_tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The published network's edges and traits, from the cache. Never downloads."""
    if not is_fetched("elder-network"):
        raise InputError("The published network has not been downloaded. Run: sociometer data fetch elder-network")
    tables = _network_tables(*(path for path, _ in _cached("elder-network")))
    return tables["edges"], tables["traits"]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SOCIOMETER_DATA") or user_cache_path("sociometer")).expanduser()


def _dataset(name: str) -> Dataset:
    if name not in DATASETS:
        raise InputError(f"There is no data set {quoted(name)}. Choose {' or '.join(DATASETS)}.")
    return DATASETS[name]


def _cached(name: str) -> list[tuple[Path, str]]:
    return [(cache_folder() / name / Path(file).name, digest) for file, digest in _dataset(name).files.items()]


def _download(name: str) -> list[Path]:
    import pooch

    host = (os.environ.get("SOCIOMETER_MIRROR") or HOST).rstrip("/")
    dataset = _dataset(name)
    for file, (path, digest) in zip(dataset.files, _cached(name), strict=True):
        # pooch downloads to a temporary file, and keeps it only if the checksum agrees.
        try:
            pooch.retrieve(f"{host}/{dataset.location}/{file}", f"sha256:{digest}", path.name, path.parent)
        except (OSError, ValueError) as error:
            raise InputError(f"{name} could not be downloaded from {host}: {_cause(error)}") from None
    return [path for path, _ in _cached(name)]


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}. Try later, or set SOCIOMETER_MIRROR to a copy."
    if isinstance(error, requests.RequestException):
        return "the connection failed. Check that you are online, or set SOCIOMETER_MIRROR to a copy."
    if isinstance(error, OSError):
        return f"{cache_folder()} cannot be written. Set SOCIOMETER_DATA to a folder that can."
    if "hash" in str(error):
        return "a file does not match its checksum, and was discarded. Try again, or try another network."
    return "that is not a web address. Check SOCIOMETER_MIRROR."
