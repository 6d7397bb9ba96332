import csv
import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook
from pandas.testing import assert_frame_equal

from sociometer.models import InputError
from sociometer.models.data import read_trials, table_bytes, table_text, write_table

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=1+1}"]
NAMES = [*FORMULAS, "007", "7", "1e3", "NA", "Zoë", "<b>x</b>", "<r>x</r>", "'=1", "'a", "-1", "http://a.b", "_x0041_"]


def trials_of(names, ratings=(0.5,)):
    rows = [(name, trial, 1.0, rating) for name in names for trial, rating in enumerate(ratings, 1)]
    return pd.DataFrame(rows, columns=["participant", "trial", "feedback", "rating"])


NAME = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cf"), include_characters="\n\t"), min_size=1)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
@example(NAMES, [0.1, np.nan])
@given(
    st.lists(NAME.map(str.strip).filter(bool) | st.sampled_from(NAMES), min_size=1, unique=True),
    st.lists(st.floats(0, 1, allow_subnormal=False) | st.just(np.nan), min_size=1, max_size=4),
)
def test_what_is_written_reads_back(kind, names, ratings):
    trials = trials_of(names, ratings)
    # A workbook holds 16 digits.
    assert_frame_equal(read_trials(("t", table_bytes(trials, kind))), trials, rtol=1e-15 * (kind == "xlsx"), atol=0)


def test_every_name_is_a_text_cell_in_a_workbook():
    table = trials_of(NAMES[:-1]).rename(columns={"rating": "=2+2"})
    sheet = load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [
        (n, "s", None) for n in NAMES[:-1]
    ]
    assert (sheet["D1"].value, sheet["D1"].data_type, sheet["D2"].value) == ("=2+2", "s", 0.5)


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_no_text_in_a_csv_starts_a_formula(dtype):
    table = pd.DataFrame({"=a": pd.Series([*FORMULAS[:4], "\t=1", "007", "NA"], dtype=dtype), "b": -0.5})
    rows = list(csv.reader(io.StringIO(table_text(table))))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'\t=1", "007", "NA"]
    assert rows[1][1] == "-0.5"
    assert table.iloc[0, 0] == "=1+1"


def test_only_a_csv_that_needs_it_has_a_byte_order_mark():
    assert table_bytes(trials_of(["Zoë"])).startswith(b"\xef\xbb\xbfparticipant")
    assert table_bytes(trials_of(["Zoe"])).startswith(b"participant")


@pytest.mark.parametrize(
    ("name", "start"), [("a.csv", b"participant,"), ("a.TSV", b"participant\t"), ("a.xlsx", b"PK")]
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    assert write_table(trials_of(["a"]), tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_an_input_is_never_written_over(tmp_path):
    path = write_table(trials_of(["a"]), tmp_path / "trials.csv")
    (tmp_path / "link.csv").hardlink_to(path)
    before = path.read_bytes()
    for target, source in ((path, path), (path, tmp_path), (path, [str(path)]), (tmp_path / "link.csv", path)):
        with pytest.raises(InputError, match="one of the inputs"):
            write_table(trials_of(["b"]), target, inputs=[None, trials_of(["c"]), source])
    assert path.read_bytes() == before


def test_a_failed_write_leaves_what_was_there(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "fits.csv"
    path.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_table(trials_of(["a"]), path)
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "fits.csv").touch(0o600)
    assert write_table(trials_of(["a"]), tmp_path / "fits.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "cause"), [("absent/a.csv", "no folder"), (".", "is a folder"), ("a.xls", ".xlsx")])
def test_a_place_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_table(trials_of(["a"]), Path(tmp_path, name))


def test_a_table_too_long_for_a_sheet_is_not_cut_short():
    with pytest.raises(InputError, match="Save it as CSV"):
        table_bytes(pd.DataFrame({"a": np.zeros(1_048_576)}), "xlsx")
