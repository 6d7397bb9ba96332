"""Events as the files that imaging software reads: BIDS events with sidecars, and FSL's three columns."""

from __future__ import annotations

import json
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError
from sociometer.models.traits.designs import DESIGNS

MAX_LABEL = 60  # the label stands three times in a path, and some systems stop at 260 characters
_HEADER = "onset\tduration\ttrial_type\tmodulation\n"
_EMPTY = "0\t0\t0\n"  # FSL's way to write a variable with no events


def label(name: str) -> str:
    """The ASCII letters and digits of a name, which is all that BIDS allows. Zoë becomes Zoe."""
    text = re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", name))
    if not 0 < len(text) <= MAX_LABEL:
        raise InputError(f"A BIDS label needs 1 to {MAX_LABEL} letters (A to Z) or digits, so rename {name[:80]!r}.")
    return text


def labels(names: Iterable[str]) -> dict[str, str]:
    """Each participant's label. Labels that differ only in case collide too, as they do on Windows and macOS."""
    found = {name: label(name) for name in names}
    owners: dict[str, str] = {}
    for name, text in found.items():
        if (owner := owners.setdefault(text.lower(), name)) != name:
            raise InputError(f"Participants {owner!r} and {name!r} would share the files of sub-{text}. Rename one.")
    return found


def event_files(events: pd.DataFrame, task: str, sources: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each file's relative path and text. `sources` holds, by participant, what the sidecar says of the model."""
    subjects = labels(events["participant"].unique())
    columns = [events[name].to_numpy() for name in ("onset", "duration", "trial_type", "modulation")]
    runs: dict[Any, Any] = events.groupby(["design", "participant", "run"], sort=False).indices
    for (design, participant, run), positions in sorted(runs.items(), key=lambda item: item[1][0]):
        subject = f"sub-{subjects[participant]}"
        stem = f"{subject}_task-{task}_run-{run}"
        table, variables = _texts(*(column[positions] for column in columns))
        yield f"{design}/{subject}/func/{stem}_events.tsv", table
        yield f"{design}/{subject}/func/{stem}_events.json", _sidecar(design, sources[participant])
        for regressor in DESIGNS[design]:
            yield f"{design}/{subject}/fsl/{stem}_{regressor.name}.txt", variables.get(regressor.name, _EMPTY)


def _texts(*columns: np.ndarray) -> tuple[str, dict[str, str]]:
    lines = [_HEADER]
    variables: dict[str, list[str]] = {}
    for onset, duration, name, height in zip(*(column.tolist() for column in columns), strict=True):
        timing, value = f"{onset:.10g}\t{duration:g}\t", f"{height:.10g}\n"
        lines.append(f"{timing}{name}\t{value}")
        variables.setdefault(name, []).append(timing + value)
    return "".join(lines), {name: "".join(rows) for name, rows in variables.items()}


def _sidecar(design: str, source: Mapping[str, Any]) -> str:
    levels = {regressor.name: regressor.description for regressor in DESIGNS[design]}
    heights = "1 for constants and indicators. Modulators are scaled within the person and centred within the run."
    sidecar = {
        "onset": {"Description": "From the trials' rating_onset and feedback_onset.", "Units": "s"},
        "duration": {"Description": "How long the rating or the feedback was shown.", "Units": "s"},
        "trial_type": {"Description": f"The regressors of the design {design}.", "Levels": levels},
        "modulation": {"Description": heights, "Model": source},
    }
    return json.dumps(sidecar, indent=2) + "\n"


def write_event_files(files: Iterable[tuple[str, str]], folder: Path) -> None:
    """Write aside and then move each design's folder into place, so that two exports are never mixed.

    An earlier export is replaced only if the new one has every file that it holds.
    """
    with tempfile.TemporaryDirectory(prefix=".", suffix=".part", dir=folder) as name:
        draft = Path(name)
        written: set[Path] = set()
        for relative, text in files:
            path = draft / relative
            if path.parent not in written:
                path.parent.mkdir(parents=True)
                written.add(path.parent)
            path.write_bytes(text.encode("ascii"))
        designs = list(draft.iterdir())
        for design in designs:
            _check_replaceable(folder / design.name, design)
        for design in designs:
            if (folder / design.name).exists():
                shutil.rmtree(folder / design.name)
            design.rename(folder / design.name)


def _check_replaceable(old: Path, new: Path) -> None:
    for path in old.rglob("*"):
        if path.name != ".DS_Store" and not (new / path.relative_to(old)).exists():
            raise InputError(f"{path} is not part of this export. Move it away, or write to another folder.")
