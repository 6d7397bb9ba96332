"""Read the data frames and arrays that R saves in .RData and .rds files."""

import io
import warnings
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import limits
from sociometer.models.data.sources import File
from sociometer.models.data.table import Table
from sociometer.models.errors import InputError

WORKSPACE = (b"RDX2\n", b"RDX3\n")
SIGNATURES = (*WORKSPACE, b"X\n\0\0\0")


def read_r(file: File) -> dict[str, Table]:
    """Each object that can be seen as a table, by name."""
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # about R classes that we do not use
            if file.data.startswith(WORKSPACE):
                objects = rdata.read_rda(io.BytesIO(file.data), altrep_constructor_dict=_sequences(file))
            else:
                objects = {file.stem: rdata.read_rds(io.BytesIO(file.data), altrep_constructor_dict=_sequences(file))}
    except InputError:
        raise
    except Exception:  # the parser has no error class of its own
        raise InputError(f"{file.name} could not be read as R data. Save the table with write.csv.") from None
    frames = {str(title): frame for title, value in objects.items() if (frame := _frame(value)) is not None}
    return {title: Table.from_frame(frame, f"{file.name}, {title}", file.stem) for title, frame in frames.items()}


def _sequences(file: File) -> dict[bytes, Any]:
    """R stores 1:n as three numbers, so a small file can unpack to any size. These count before they unpack."""
    from rdata.parser import DEFAULT_ALTREP_MAP

    unpacked = 0

    def counted(kind: bytes) -> Any:
        def construct(state: Any) -> Any:
            nonlocal unpacked
            unpacked += 8 * abs(int(state.value[0]))
            limits.check_size(unpacked, limits.UNPACKED_BYTES, file.name, "unpacks to")
            return DEFAULT_ALTREP_MAP[kind](state)

        return construct

    return {**DEFAULT_ALTREP_MAP, **{kind: counted(kind) for kind in (b"compact_intseq", b"compact_realseq")}}


def _frame(value: Any) -> pd.DataFrame | None:
    """A data frame, a matrix with column names, or Low et al.'s array of trials × columns × participants."""
    if isinstance(value, pd.DataFrame):
        return value.reset_index(drop=True)
    if not hasattr(value, "dims") or value.ndim not in (2, 3) or value.dims[1] not in value.coords:
        return None
    header = value[value.dims[1]].to_numpy()
    if value.ndim == 2:
        return pd.DataFrame(value.to_numpy(), columns=header)
    length, width, count = value.shape
    names = value[value.dims[2]].to_numpy() if value.dims[2] in value.coords else np.arange(1, count + 1)
    frame = pd.DataFrame(value.to_numpy().transpose(2, 0, 1).reshape(-1, width), columns=header)
    padding = frame.isna().all(axis=1)
    return frame.assign(participant=np.repeat(names, length))[~padding]
