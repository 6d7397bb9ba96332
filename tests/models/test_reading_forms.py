"""Every way of saving the same trials gives exactly the clean table."""

import gzip
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import rdata
import xarray
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from sociometer.models import people
from sociometer.models.data import read_people, read_table, read_trials, understand_trials

NAN = np.nan
NAMES = ["007", "7", "1e3", "NA", "Zoë"]
CLEAN = pd.DataFrame(
    {
        "participant": ["007", "007", "007", "7", "7", "1e3", "NA", "NA", "Zoë", "Zoë"],
        "trial": [1, 2, 3, 1, 2, 1, 1, 2, 1, 2],
        "group": [None, "1", "2", "2", "1", "1", "2", "1", "1", "2"],
        "prediction": [NAN, 1, 0, NAN, 1, 0, 0, 1, 1, 0],
        "feedback": [NAN, 1, 0, 0, NAN, 1, 0, 1, 1, 0],
        "rating": [0.5, NAN, 0.25, 0.1, NAN, 1, 0, 0.75, NAN, 0.33],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n", float_format="%g")
HEADER, BODY = TEXT.split("\n", 1)


def read(content, name="trials.csv", **options):
    return read_trials((name, content.encode() if isinstance(content, str) else content), **options)


def saved(table=CLEAN, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def recoded(yes, no, none=""):
    codes = {
        column: CLEAN[column].map({1: yes, 0: no}).astype(object).fillna(none) for column in ("prediction", "feedback")
    }
    return saved(CLEAN.assign(**codes))


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if pd.isna(cell) else cell for cell in row])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def rows_of(table):
    return [list(table.columns), *table.to_numpy().tolist()]


FORMS = {
    "as written by hand": TEXT,
    "as written by pandas, with group 1.0": saved(CLEAN.astype({"group": float}), index=True),
    "as written by R": saved(na_rep="NA", quoting=2, index=True),
    "tabs": saved(sep="\t"),
    "semicolons": saved(sep=";"),
    "semicolons and decimal commas": saved(sep=";", decimal=","),
    "tabs and decimal commas": saved(sep="\t", decimal=","),
    "quoted decimal commas": saved(decimal=","),
    "Excel's separator line": "sep=;\n" + saved(sep=";"),
    "spaces after commas": TEXT.replace(",", " , "),
    "a BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": saved(sep="\t").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + TEXT).encode("utf-16-be"),
    "a Windows code page": TEXT.encode("cp1252"),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "doubled line ends": TEXT.replace("\n", "\r\r\n"),
    "no last line end": TEXT.rstrip(),
    "a trailing separator": TEXT.replace("\n", ",\n"),
    "a trailing separator below the header only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing empty cells left out": TEXT.replace(",\n", "\n"),
    "a title": "Study 2; wave 1, pilot\n\n" + TEXT,
    "a padded title and details": "Feedback study,,,,,\nParticipant,all,,,,\n" + TEXT,
    "a title of two lines": '"Study 2\nwave 1"\n' + TEXT,
    "empty rows": "\n" + TEXT.replace("\n", "\n\n,,,,,\n"),
    "a footnote": TEXT + "\nExported on Monday\n",
    "files joined end to end": TEXT.replace("NA,1", f"\ufeff{HEADER}\nNA,1"),
    "extra columns": saved(CLEAN.assign(rt=1.5, remark='said "no", twice\nthen left', id=range(10))),
    "columns in another order": saved(CLEAN.iloc[:, ::-1]),
    "headers in any case and spacing": " Participant ID,TRIAL_NUMBER,Group ,PREDICTION,Feed back,Rating (0-1)\n" + BODY,
    **{f"participants under {name}": TEXT.replace("participant", name) for name in ("subject", "subjID", "id")},
    **{f"missing as {word}": saved(na_rep=word) for word in ("NA", "NaN", "None", "null", "n/a", "#N/A")},
    "1 and -1": recoded(1, -1),
    "1, -1 and 0": recoded("+1", "-1", "0"),
    "true and false": recoded("TRUE", "False"),
    "yes and no": recoded("Yes", "no"),
    "approve and disapprove": recoded("approve", "disapprove", "none"),
    "like and dislike": recoded("like", "dislike"),
    "trials from 0": saved(CLEAN.assign(trial=CLEAN["trial"] - 1)),
    "no trial column": saved(CLEAN.drop(columns="trial")),
    "rows in another order": saved(CLEAN.iloc[[2, 4, 5, 0, 7, 9, 3, 1, 8, 6]]),
    "gzip": gzip.compress(TEXT.encode()),
    "a workbook": workbook(trials=rows_of(CLEAN.astype({"group": float}))),
    "a workbook with notes and a title": workbook(notes=[["Read me"]], data=[["Study 2"], [], *rows_of(CLEAN)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form):
    assert_frame_equal(read(FORMS[form]), CLEAN)


@pytest.mark.parametrize(("name", "form"), [("a.xlsx", "tabs"), ("a.csv", "a workbook"), ("a", "semicolons")])
def test_the_extension_does_not_matter(name, form):
    assert_frame_equal(read(FORMS[form], name), CLEAN)


def test_a_clean_table_is_left_as_it_is():
    before = CLEAN.copy()
    assert_frame_equal(read_trials(CLEAN), before)
    assert_frame_equal(read_trials(CLEAN.set_index(["participant", "trial"]).convert_dtypes()), before)
    copy = read_trials(CLEAN)
    copy.loc[0, "rating"] = 0.9
    assert_frame_equal(CLEAN, before)


def test_names_that_all_look_like_numbers_stay_text_through_a_long_file():
    names = [f"{number:04}" for number in range(1500)] + ["123456789", "123456780"]
    trials = read("id,feedback,rating\n" + "".join(f"{name},1,\n" * 192 for name in names))
    assert trials["participant"].unique().tolist() == names


def test_a_workbook_need_not_give_its_cells_places():
    bare = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(a=rows_of(CLEAN.astype(object).fillna("NA"))))) as given,
        zipfile.ZipFile(bare, "w") as out,
    ):
        for part in given.namelist():
            out.writestr(part, re.sub(rb' r="\w+"', b"", given.read(part)))
    assert_frame_equal(read(bare.getvalue()), CLEAN)


def test_another_code_page_can_be_named():
    trials = read("id,feedback,rating\nЗоя,1,0.5\n".encode("cp1251"), encoding="cp1251")
    assert trials["participant"].tolist() == ["Зоя"]


def test_groups_keep_their_first_spelling():
    trials = read("group,feedback,rating\nHigh,1,\nlow,0,\nhigh.,1,\nLOW,0,1\n")
    assert trials["group"].tolist() == ["High", "low", "High", "low"]


def test_a_trial_with_neither_feedback_nor_rating_still_counts():
    for text in ("trial,feedback,rating\n1,1,1\n2,,\n3,0,1\n", "id,group,feedback,rating\na,,1,1\na,,,\na,,0,1\n"):
        np.testing.assert_array_equal(read(text)["feedback"], [1, NAN, 0])


def test_ratings_stay_on_the_scale_that_is_given():
    assert read("feedback,rating\n1,7\n0,1\n", scale=(1, 7))["rating"].tolist() == [7, 1]


@pytest.mark.parametrize("pattern", ["{}.csv", "{}/data.tsv"])
def test_a_folder_has_one_file_per_person(tmp_path, pattern):
    for name, rows in CLEAN.groupby("participant"):
        path = tmp_path / pattern.format(name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(saved(rows.drop(columns="participant")), encoding="utf-8")
    for aside in ("README.txt", "~$7.xlsx", "._7.csv", "7.psydat"):
        (tmp_path / aside).write_text("not data")
    if "/" not in pattern:
        (tmp_path / "fits.csv").write_text("participant,model,bic,ratings\n7,belief,12,step\n")
    trials = read_trials(tmp_path)
    assert_frame_equal(trials.set_index("participant").loc[NAMES].reset_index(), CLEAN)


def test_files_that_were_saved_differently_pool():
    first, second = CLEAN[:5], CLEAN[5:].replace({"feedback": {0: -1}, "prediction": {0: "no", 1: "yes"}})
    files = {"a.csv": saved(first, sep=";", decimal=",").encode(), "b.xlsx": workbook(a=rows_of(second))}
    assert_frame_equal(read_trials(files), CLEAN)


def test_one_persons_sessions_pool_when_their_trials_follow_on():
    assert_frame_equal(read_trials([CLEAN[CLEAN["trial"] == 1], CLEAN[CLEAN["trial"] > 1]]), CLEAN)


def test_a_code_holds_for_a_person_who_shows_only_one():
    files = {"a.csv": b"feedback,rating\n1,1\n2,1\n", "b.csv": b"feedback,rating\n1,1\n1,1\n"}
    assert read_trials(files, approval=2)["feedback"].tolist() == [0, 1, 0, 0]


def test_a_sheet_for_each_person_pools():
    sheets = {
        name: rows_of(rows.drop(columns="participant")) for name, rows in CLEAN.groupby("participant", sort=False)
    }
    assert_frame_equal(read(workbook(notes=[["Read me"]], **sheets), sheet="*"), CLEAN)


def test_psychopy_instruction_rows_are_skipped():
    text = (
        "rater,outcome,trials.thisN,key_resp.keys,slider.response,participant,psychopyVersion,\n"
        ",,,space,,007,2024.1,\n"
        "kind,1,0,,0.7,007,2024.1,\n"
        ",,,space,,007,2024.1,\n"
        "harsh,0,1,,None,007,2024.1,\n"
        ",,,space,,007,2024.1,\n"
    )
    reading = understand_trials(
        ("p.csv", text.encode("utf-8-sig")), columns={"rating": "slider.response", "group": "rater"}
    )
    assert_frame_equal(reading.trials, read("participant,group,feedback,rating\n007,kind,1,0.7\n007,harsh,0,\n"))
    assert reading.skipped == 3


def test_a_jspsych_button_is_not_a_rating():
    text = (
        '"rt","stimulus","response","trial_type","trial_index","subject","feedback"\n'
        '"900","<p>Welcome,\nall</p>","0","html-button-response","0","a",""\n'
        '"800","How do you feel?","40","html-slider-response","1","a",""\n'
        '"700","How do you feel?","65","html-slider-response","2","a","true"\n'
        '"500","Rest"," ","html-keyboard-response","3","a",""\n'
        '"700","How do you feel?","30","html-slider-response","4","a","false"\n'
        '"950","","{""Q0"":""fine""}","survey-text","5","a",""\n'
    )
    trials = read(text, columns={"rating": "response"}, scale=(0, 100))
    assert_frame_equal(trials, read("participant,feedback,rating\na,,40\na,1,65\na,0,30\n", scale=(0, 100)))


AUTHORS = np.array([[2, 1, 1, NAN, 0], [1, -1, -1, 0.4, 0], [2, NAN, 1, 0.6, 1]])
AUTHORS_HEADER = ["gp", "pred", "obs", "SE", "nofb"]
AS_OURS = "participant,group,prediction,feedback,rating\n1,2,1,1,\n1,1,0,0,0.4\n1,2,,,0.6\n"


def test_low_et_als_trials_keep_their_group_order():
    trials = read(saved(pd.DataFrame(AUTHORS, columns=AUTHORS_HEADER)), "1.csv")
    assert_frame_equal(trials, read(AS_OURS))
    assert people(read(AS_OURS))[0].groups == ("2", "1")
    assert people(trials)[0].groups == ("1", "2")


def test_low_et_als_array_has_a_page_for_each_person(tmp_path):
    pages = np.stack([AUTHORS, np.vstack([AUTHORS[:1], np.full((2, 5), NAN)])], axis=2)
    write_r_array(tmp_path / "data.RData", pages)
    assert_frame_equal(read_trials(tmp_path / "data.RData"), read(AS_OURS + "2,2,1,1,\n"))


def write_r_array(path, pages):
    """The writer takes no arrays with names, so they are added to its description of a plain one."""
    converted = rdata.conversion.convert_python_to_r_data({"datAr": pages, "seed": 1}, file_type="rda")
    attributes = {"dim": np.array(pages.shape, dtype=np.int32), "dimnames": [None, np.array(AUTHORS_HEADER), None]}
    converted.object.value[0].attributes = rdata.conversion.convert_python_to_r_data(attributes, file_type="rda").object
    rdata.unparser.unparse_file(path, converted, file_type="rda")
    assert isinstance(rdata.read_rda(path)["datAr"], xarray.DataArray)


def test_an_r_data_frame(tmp_path):
    rdata.write_rds(tmp_path / "trials.rds", CLEAN.astype({"participant": "string", "group": "string"}))
    assert_frame_equal(read_trials(tmp_path / "trials.rds"), CLEAN)


@pytest.mark.parametrize("dropped", [[], ["Trait"], ["Idx"]])
def test_elder_et_als_trials(reference, dropped):
    clean = read_trials(reference / "traits" / "trials.csv").assign(rerating=4.0)
    names = {"participant": "subID", "trial": "trialTotalT1", "rating": "selfRespT1", "rerating": "selfRespT2"}
    theirs = clean.rename(columns=names | {"trait": "Trait"}).assign(clustType=3)
    theirs = theirs.assign(Idx=theirs["Trait"].str[1:].astype(int), Trait=theirs["Trait"].str.upper())
    assert_frame_equal(read(saved(theirs.drop(columns=dropped), na_rep="NA"), network=reference / "traits"), clean)


def test_trait_runs_and_onsets_are_kept():
    trials = read("trait;rating;feedback;Run;Rating onset;feedback_onset\nKind;5;7;2;1,5;4\n")
    assert trials.iloc[0].tolist()[2:] == ["Kind", 5, 7, 2, 1.5, 4]


def test_people_have_names_scores_and_labels():
    table = read_people(("p.csv", "Scores\nID;score;arm\n007;1,5;a\nNA;n/a;b\n".encode("utf-16")))
    assert_frame_equal(table, pd.DataFrame({"participant": ["007", "NA"], "score": [1.5, NAN], "arm": ["a", "b"]}))


def test_any_table_keeps_its_headers():
    table = read_table(("m.csv", b",a,b\n007,0,1.5\nb,1,\n"), text=["column 1"])
    assert_frame_equal(table, pd.DataFrame({"column 1": ["007", "b"], "a": [0, 1], "b": [1.5, NAN]}))
    assert read_table(("m.csv", b"0,1\n1,0\n"), header=False).to_numpy().tolist() == [[0, 1], [1, 0]]


ANSWER = st.sampled_from([0.0, 1.0, NAN])
TRIAL = st.tuples(st.sampled_from(["1", "2", "kind"]), ANSWER, ANSWER, st.floats(0, 1) | st.just(NAN))
COHORT = st.dictionaries(st.sampled_from([*NAMES, "a;b", 'say "x"', "Lee, A"]), st.lists(TRIAL, min_size=1), min_size=1)


@given(
    cohort=COHORT,
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    missing=st.sampled_from(["", "NA", "null"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "A study, in full\n\n"]),
    first=st.sampled_from([0, 1]),
    random=st.randoms(use_true_random=False),
)
def test_the_forms_combine(cohort, separator, decimal, missing, line_end, encoding, title, first, random):
    rows = [(name, number, *trial) for name, trials in cohort.items() for number, trial in enumerate(trials, 1)]
    clean = pd.DataFrame(rows, columns=CLEAN.columns)
    shuffled = clean.iloc[random.sample(range(len(rows)), len(rows))].assign(trial=clean["trial"] - 1 + first)
    text = title + saved(shuffled, sep=separator, decimal=decimal, na_rep=missing)
    trials = read(text.replace("\n", line_end).encode(encoding))
    assert trials["participant"].unique().tolist() == shuffled["participant"].unique().tolist()
    in_order = trials.set_index("participant").loc[list(cohort)].reset_index()
    assert_frame_equal(in_order, clean, check_exact=True)
