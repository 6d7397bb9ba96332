"""What cannot be read is refused with its place and a remedy, and what is ambiguous can be settled."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sociometer.models import InputError, fit
from sociometer.models.data import Ambiguous, limits, read_fits, read_people, read_trials, table_bytes
from sociometer.models.data.columns import APPROVAL
from sociometer.models.data.kinds import sort_files

NAN = np.nan


def upload(text, name="a.csv"):
    return name, text.replace(" / ", "\n").encode()


def refusal(source, read=read_trials, **options):
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return caught.value


def settle(source, *labels):
    """Answer each question in turn, as a page does."""
    options = {}
    for label in labels:
        question = refusal(source, **options)
        assert isinstance(question, Ambiguous)
        options = question.answer(label, options)
    return read_trials(source, **options)


REFUSED = {
    "feedback,rating / 1,1 / 2,1": "a.csv, row 3, column 'feedback': '2' .* --approval CODE",
    "feedback,rating / 1,1 / 0,1 / 9,1": "row 4, column 'feedback': '9' .* --approval",
    "pred,feedback,rating / left,1,1": "row 2, column 'pred': 'left' .* --approval prediction=CODE",
    "id,trial,feedback,rating / p,1,1,1 / q,1,1,1 / p,1,0,1": "row 4, column 'trial': trial 1 is repeated from row 2",
    "trial,feedback,rating / 1,1,1 / 1,0,1": "no column is known to name the participant",
    "trial,feedback,rating / 1,1,1 / ,0,1": "row 3, column 'trial': .* not a trial number",
    "trial,feedback,rating / 1.5,1,1": "row 2, column 'trial': '1.5' is not a whole number",
    "A title /  / feedback,Rating / 1,1 /  / 0,good": "row 6, column 'Rating': 'good' is not a number",
    "feedback,rating / 1,inf": "'inf' is not a number",
    "feedback,rating / 1,1e999": "'1e999' is not a number",
    "feedback,rating / 1,50%": "'50%' is not a number",
    "feedback,mood / 1,1": "no rating column. Its columns are 'feedback', 'mood'. .* --column rating=NAME",
    "feedback,rating,predicton / 1,1,1": "no prediction column, but has 'predicton'",
    "feedback,rating,rating / 1,1,0": "several columns that could be the rating",
    "feedback,rating / 1,1 / 0,6": "row 3, column 'rating': 6 is outside the scale 0 to 1 .* --scale LOW HIGH",
    "id,feedback,rating / p,1,1 / ,0,1": "row 3, column 'id': the cell is empty",
    "group,feedback,rating / 1,1,1 / ,0,1": "row 3, column 'group': .* no group",
    "feedback,rating / 1,1 / 0,0,5": "row 3: there are more cells than the header",
    "feedback,rating" + " / 1,1" * 40 + " / 0,0,5": "row 42: there are more cells",
    "feedback,rating" + " / 1,1" * 40 + " / 0,0,5,1,1": "row 42: there are more cells",
    'id,feedback,rating / p,1,1 / "q,0,1 / q,0,1': "row 3: a quotation mark",
    "trait,rating,feedback / kind,8,1": "row 2, column 'rating': 8 is outside the trait task's scale",
    "trait,rating,feedback / ,4,1": "row 2, column 'trait': the cell names no trait",
    '[{"rating": 1, "feedback": 1}]': "holds JSON",
    "p1,1,0.5 / p1,0,0.4": "no header",
    "name,feedback,rating / Ann,1,1": "no participant column, but has 'name'",
    "id,patient,feedback,rating / a,0,1,1": "several columns that could be the participant",
    "feedback,rating": "a header, but no trials",
    "": "a.csv is empty",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[-40:])
def test_a_refusal_names_the_place_and_the_cause(text):
    with pytest.raises(InputError, match=REFUSED[text]):
        read_trials(upload(text))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged, or needs a password"),
        (gzip.compress(b"feedback,rating\n1,1\n", mtime=0)[:-9], "cut short"),
        (b"RDX3\nX\n\0\0", "R data"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_a_damaged_file(data, cause):
    assert cause in str(refusal(("a.xlsx", data)))


def test_a_missing_file_or_an_empty_folder(tmp_path):
    assert "no file or folder" in str(refusal(tmp_path / "absent.csv"))
    assert "holds no CSV" in str(refusal(tmp_path))


def test_an_address_is_not_fetched(serve_folder, tmp_path):
    (tmp_path / "a.csv").write_text("feedback,rating\n1,1\n")
    assert isinstance(refusal(f"{serve_folder(tmp_path)}/a.csv"), InputError)


@pytest.mark.parametrize("read", [read_trials, fit])
def test_an_unknown_trait_gets_the_nearest_word(read):
    source = upload("trait,rating,feedback / capable,4,1 / Freindly,4,1")
    message = str(refusal(source, read, network="stand-in"))
    assert "a.csv, row 3, column 'trait'" in message
    assert "'Friendly'" in message


def test_a_mistyped_column_is_not_passed_over():
    usual, export = upload("feedback,rating / 1,1"), upload("feedback,rating,slider / 1,0,0.5", "b.csv")
    assert "no column 'slidr'" in str(refusal([usual, export], columns={"rating": "slidr"}))
    assert read_trials([usual, export], columns={"rating": "slider"})["rating"].tolist() == [1, 0.5]


def test_the_two_tasks_do_not_pool():
    files = [upload("trait,rating,feedback / kind,4,1"), upload("rating,feedback / 1,1", "b.csv")]
    assert "has a trait column" in str(refusal(files))


@pytest.mark.parametrize(
    ("codes", "answers", "expected"),
    [
        ("1 2 1", ["2"], [0, 1, 0]),
        ("1 0 9", ["1", "0"], [1, 0, NAN]),
        ("up down skip", ["up", "down"], [1, 0, NAN]),
        ("1 0 0 0 0 0 -1", ["0"], [1, 0, 0, 0, 0, 0, NAN]),
    ],
)
def test_the_user_says_which_code_is_approval(codes, answers, expected):
    source = upload("feedback,prediction,rating" + "".join(f" / {code},{code},1" for code in codes.split()))
    trials = settle(source, *answers)
    np.testing.assert_array_equal(trials["feedback"], expected)
    np.testing.assert_array_equal(trials["prediction"], expected)


def test_predictions_may_be_coded_apart_from_the_feedback():
    assert read_trials(upload("feedback,pred,rating / 1,0,1 / 2,1,1"), approval=2)["prediction"].tolist() == [0, 1]
    source = upload("feedback,pred,rating / 1,0,1 / 2,1,1 / 0,1,1")
    assert settle(source, "1", "2", "0")["prediction"].tolist() == [0, 1, 1]


def test_a_mistyped_code_does_not_empty_the_column():
    assert isinstance(refusal(upload("feedback,rating / 1,1 / 2,1"), approval=1, disapproval=3), Ambiguous)


def test_a_zero_is_not_guessed_among_signed_files():
    files = [upload("feedback,rating / 1,1 / -1,1 / 0,1"), upload("feedback,rating / 1,1 / 0,1", "b.csv")]
    np.testing.assert_array_equal(settle(files, "-1")["feedback"], [1, 0, NAN, 1, NAN])


def test_questions_follow_one_another():
    source = upload("who,trial,shown,mood / p,1,1,3 / q,1,2,7")
    trials = settle(source, "shown", "mood", "who", "1", "1 to 7")
    assert trials.to_numpy().tolist() == [["p", 1, 1, 3], ["q", 1, 0, 7]]


def test_only_scales_that_hold_the_ratings_are_offered():
    assert list(refusal(upload("feedback,rating / 1,0 / 1,8")).choices) == ["0 to 10", "0 to 100", "-50 to 50"]


@pytest.mark.parametrize("scale", [(7, 1), (1, 1), (0, np.inf), (1,), "ab"])
def test_an_impossible_scale(scale):
    assert "two numbers" in str(refusal(upload("feedback,rating / 1,1"), scale=scale))


def test_the_same_name_in_two_files_is_never_merged_unasked():
    files = [upload("id,feedback,rating / me,1,1"), upload("id,feedback,rating / me,0,0 / you,1,1", "b.csv")]
    separate, joined = (settle(files, label) for label in refusal(files).choices)
    assert separate["participant"].tolist() == ["me (a)", "me (b)", "you"]
    assert joined[["participant", "trial", "feedback"]].to_numpy().tolist() == [
        ["me", 1, 1],
        ["me", 2, 0],
        ["you", 1, 1],
    ]


def test_a_workbook_with_two_tables_asks_which():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        for title, rating in (("pilot", 0.1), ("main", 0.9)):
            pd.DataFrame({"feedback": [1], "rating": [rating]}).to_excel(book, sheet_name=title, index=False)
    assert settle(("a.xlsx", buffer.getvalue()), "main")["rating"].tolist() == [0.9]


def test_a_slip_among_scores_or_a_second_row_for_a_person():
    scores = "id,score" + "".join(f" / p{n},{n}" for n in range(9))
    assert "row 11, column 'score': '1O'" in str(refusal(upload(scores + " / q,1O"), read_people))
    assert "'p3' is also in row 5" in str(refusal(upload(scores + " / p3,1"), read_people))


@pytest.mark.parametrize(
    ("column", "limit", "unit"),
    [("trial", limits.TRIALS, "trials"), ("group", limits.GROUPS, "groups"), ("trait", limits.TRAITS, "traits")],
)
def test_a_limit_is_reached_but_not_passed(column, limit, unit):
    table = pd.DataFrame({column: np.arange(1, limit + 2), "feedback": 1, "rating": 1})
    assert len(read_trials(table[:-1])) == limit
    assert f"more than {limit:,} {unit}" in str(refusal(table))


def far_corner():
    book = Workbook()
    book.active.append(["feedback", "rating"])
    book.active["XFD1048576"] = 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def inflating_workbook():
    buffer = io.BytesIO(table_bytes(pd.DataFrame({"feedback": [1], "rating": [1]}), "xlsx"))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("x", "w") as part:
        for _ in range(limits.UNPACKED_BYTES // 10**6 + 1):
            part.write(bytes(10**6))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"feedback,rating\n" + b"1,1\n" * (limits.ROWS + 100), "5,000,000 rows"),
        (lambda: gzip.compress(bytes(10**6)) * 251, "unpacks to more than 250 MB"),
        (lambda: b"feedback,rating" + b"," * 4000 + b"\n1" * 100_000, "cells"),
        (inflating_workbook, "unpacks to more than 250 MB"),
        (far_corner, "far from the table"),
    ],
)
def test_too_much_is_refused_in_little_memory(tmp_path, make, cause):
    (tmp_path / "big").write_bytes(make())
    read_trials(("warm.xlsx", table_bytes(pd.DataFrame({"feedback": [1], "rating": [1]}), "xlsx")))
    read_trials(upload("feedback,rating / 1,1"))
    tracemalloc.start()
    try:
        assert cause in str(refusal(tmp_path / "big"))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_an_upload_has_a_limit():
    assert "more than 50 MB" in str(refusal(("a.csv", bytes(limits.UPLOAD_BYTES + 1))))


HEADERS = [*APPROVAL, "trait", "model", "zeta", "bic", "nofb", "gp", "Idx", "selfRespT1", "run", "x"]
CELLS = st.sampled_from(["", "0", "1", "-1", "2", "0,5", "NA", "yes", "belief", '"', "1e400", "²", "\n", ";"])


@settings(max_examples=150)
@given(st.lists(st.sampled_from(HEADERS), max_size=5), st.lists(st.lists(CELLS, max_size=7), max_size=5), st.booleans())
def test_any_table_is_read_or_refused_but_never_crashes(header, rows, required):
    header = ["feedback", "rating"] * required + header
    source = "a.csv", "\n".join(",".join(row[: len(header)]) for row in [header, *rows]).encode()
    for read in (read_trials, read_fits, read_people, sort_files):
        try:
            result = read(source)
        except InputError as error:
            assert str(error)
        else:
            if read is read_trials:
                pd.testing.assert_frame_equal(read_trials(result), result)


@given(st.sampled_from([b"", b"PK\x03\x04", b"\x1f\x8b", b"RDX3\nX\n", b"\xff\xfe", b"\xd0\xcf\x11\xe0"]), st.binary())
def test_any_bytes_are_refused(start, rest):
    assert "a.dat" in str(refusal(("a.dat", start + rest)))
