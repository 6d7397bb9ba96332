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
    apart = read_trials(table, same_name="separate").set_index("participant")["rating"]
    assert apart.index.value_counts().tolist() == [24] * 4
    assert apart[f"sim001 ({header} {labels[0]})"].mean() == pytest.approx(ONE["rating"][:24].mean())
    joined = read_trials(table, same_name="join")
    expected = table.sort_values("participant", kind="stable")["rating"]
    assert joined["rating"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


def test_a_visit_may_be_typed_on_its_first_row_only():
    table = two_visits("Visit", ["a", "b"])
    sparse = table.assign(Visit=table["Visit"].where(table["trial"] == 1))
    pd.testing.assert_frame_equal(read_trials(sparse, same_name="separate"), read_trials(table, same_name="separate"))


def test_one_date_for_each_person_and_time_stamps_are_no_question():
    for dates in (ONE["participant"], ONE["trial"].map("10:{:02}".format)):
        pd.testing.assert_frame_equal(read_trials(ONE.assign(date=dates)), ONE)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_saved_trials_bring_their_scale(kind):
    trials = ONE.assign(rating=(ONE["rating"] * 9 + 1).round())
    saved = (f"trials.{kind}", table_bytes(with_scale(trials, (1, 10)), kind))
    pd.testing.assert_frame_equal(fit(saved), fit(trials, scale=(1, 10)))
    assert people(read_trials(saved).head(24))[0].scale == (1, 10)
    with pytest.raises(InputError, match="both 0 to 10 and 1 to 10"):
        read_trials(saved, scale=(0, 10))
    with pytest.raises(Ambiguous, match="Only some of the files"):
        read_trials([saved, ONE.assign(participant=ONE["participant"] + "b")])
