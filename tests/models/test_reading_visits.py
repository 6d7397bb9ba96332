import pandas as pd
import pytest

from sociometer.models import InputError, fit, people, simulate
from sociometer.models.data import Ambiguous, read_trials, table_bytes
from sociometer.models.data.approval_columns import with_scale

ONE = read_trials(simulate(participants=2, trials=24))


def two_visits(header, labels):
    """The second person's visits come in the other order of labels, as dates may."""
    first = ONE["participant"].map(dict(zip(["sim001", "sim002"], labels, strict=True)))
    second = first.map(dict(zip(labels, labels[::-1], strict=True)))
    return pd.concat([ONE.assign(**{header: first}), ONE.assign(rating=1 - ONE["rating"], **{header: second})])


@pytest.mark.parametrize("numbered", ["again", "on", "not"])
@pytest.mark.parametrize(("header", "labels"), [("Visit", ["1", "2"]), ("Date", ["3.1.27", "9.2.27"])])
def test_visits_in_one_table_are_asked_about(header, labels, numbered):
    table = two_visits(header, labels)
    if numbered == "on":
        table["trial"] = table.groupby("participant").cumcount() + 1
    table = table.drop(columns="trial") if numbered == "not" else table
    with pytest.raises(Ambiguous, match=f"column '{header}': participant 'sim001' has trials under"):
        read_trials(table)
    apart = read_trials(table, visits="separate").set_index("participant")["rating"]
    assert apart.index.value_counts().tolist() == [24] * 4
    assert apart[f"sim001 ({header} {labels[0]})"].mean() == pytest.approx(ONE["rating"][:24].mean())
    joined = read_trials(table, visits="join")
    numbers = [header] if header == "Visit" and numbered != "on" else []
    expected = table.sort_values(["participant", *numbers], kind="stable")["rating"]
    assert joined["rating"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


def test_a_visit_may_be_typed_on_its_first_row_only():
    table = two_visits("Visit", ["a", "b"])
    sparse = table.assign(Visit=table["Visit"].where(table["trial"] == 1))
    pd.testing.assert_frame_equal(read_trials(sparse, visits="separate"), read_trials(table, visits="separate"))


def test_one_date_for_each_person_and_time_stamps_are_no_question():
    by_the_minute = (ONE["trial"] // 6).map("2027-01-02 10:{:02}".format)
    untidy = ONE["trial"].map(lambda trial: None if trial == 1 else "Pre" if trial < 12 else "pre")
    for dates in (ONE["participant"], ONE["trial"], by_the_minute, untidy):
        pd.testing.assert_frame_equal(read_trials(ONE.assign(date=dates)), ONE)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_saved_trials_bring_their_scale(kind):
    trials = ONE.assign(rating=(ONE["rating"] * 9 + 1).round())
    saved = (f"trials.{kind}", table_bytes(with_scale(trials, (1, 10)), kind))
    pd.testing.assert_frame_equal(fit(saved), fit(trials, scale=(1, 10)))
    assert people(read_trials(saved).head(24))[0].scale == (1, 10)
    with pytest.raises(InputError, match="both 0 to 10 and 1 to 10"):
        read_trials(saved, scale=(0, 10))
    assert people([read_trials(saved)[:24], read_trials(saved)[24:]])[1].scale == (1, 10)
    with pytest.raises(Ambiguous, match="Only some of the trials"):
        read_trials(pd.concat([read_trials(saved)[:24], ONE[24:]]))
    with pytest.raises(Ambiguous, match="Only some of the trials"):
        read_trials([saved, ONE.assign(participant=ONE["participant"] + "b")])


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_visits_join_by_their_numbers_or_not_at_all(seed):
    def joined(table):
        return read_trials(table, visits="join").sort_values(["participant", "trial"], ignore_index=True)

    table = two_visits("Visit", ["1", "2"])
    pd.testing.assert_frame_equal(joined(table.sample(frac=1, random_state=seed)), joined(table))
    with pytest.raises(InputError, match="their order is unknown"):
        joined(two_visits("Visit", ["pre", "post"]).sample(frac=1, random_state=seed))


def test_visits_on_heading_rows_in_two_columns_or_in_two_files():
    rows = ",x,1,0.5\n" * 6
    headed = "a.csv", f"visit,group,feedback,rating\npre,,,\n{rows}post,,,\n{rows}".encode()
    assert list(read_trials(headed, visits="separate")["participant"].unique()) == ["a (visit pre)", "a (visit post)"]
    nested = ONE[:24].assign(visit=(ONE["trial"] > 12) + 1, session=(ONE["trial"] - 1) // 6 % 2, date="today")
    assert read_trials(nested, visits="separate")["participant"].iloc[-1] == "sim001 (visit 2, session 1)"
    files = [ONE[:12].assign(visit=1), ONE[12:24].assign(visit=2)]
    with pytest.raises(Ambiguous, match="differ in column 'visit' for participant 'sim001'"):
        read_trials(files)
    pd.testing.assert_frame_equal(read_trials(files, same_name="join"), ONE[:24])


def test_a_scale_is_found_under_any_spelling_and_offered_from_the_header():
    assert people(("a.csv", b"feedback,rating,Rating Scale\n1,2,-3-3\n0,1,-3 TO 3\n"))[0].scale == (-3, 3)
    with pytest.raises(Ambiguous) as asked:
        read_trials(("a.csv", b"feedback,Rating (1-12)\n1,5\n"))
    assert next(iter(asked.value.choices)) == "1 to 12"
