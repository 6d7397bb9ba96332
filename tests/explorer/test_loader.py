from base64 import b64encode

import numpy as np
import pandas as pd
import pytest

from sociometer.explorer.controls.tables import column_text, table_view
from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.controls.upload.samples import TEMPLATES
from sociometer.explorer.workspace import Workspace
from sociometer.models import fit, get_network, simulate
from sociometer.models.data import limits, table_bytes

TRIALS = "id,group,feedback,rating / a,x,1,0.5 / a,y,0,0.4 / b,x,1,0.7 / b,y,0,"
FITS = "participant,model,alpha / z,base,0.3"
TRAITS = "id,trait,rating,feedback / a,capable,4,6 / a,friendly,5,2"


def upload(text, name="a.csv"):
    return name, text.replace(" / ", "\n").encode()


@pytest.fixture
def loader():
    return DataLoader(Workspace())


def load(loader, *files):
    loader.drop(files)
    assert loader.face.review["ready"], loader.face.review
    loader.accept()
    return loader.workspace


def test_the_review_says_what_was_understood_before_anything_changes(loader):
    loader.drop([upload(TRIALS)])
    assert dict(loader.face.review["facts"]) == {
        "People": "2: 'a', 'b'",
        "Trials": "4 (2 each)",
        "Missing": "rating 1",
        "Feedback": "1 = approval; 0 = disapproval",
        "Scale": "0 to 1; ratings run from 0.4 to 0.7",
        "Group order": "x › y, most approving first, by the approval that each person got",
    }
    assert loader.workspace.trials is None
    loader.adjust(groups=["y", "x"])
    loader.accept()
    assert (len(loader.workspace.trials), loader.workspace.groups, loader.workspace.label) == (4, ["y", "x"], "a.csv")


def test_a_refusal_leaves_what_the_page_held(loader):
    before = load(loader, upload(TRIALS)).trials
    loader.drop([upload("feedback,rating / 1,good")])
    loader.accept()
    assert "row 2" in loader.face.review["problem"]
    assert loader.workspace.trials is before


def test_new_trials_do_not_inherit_the_old_fits_or_scale(loader):
    loader.drop([upload("id,feedback,rating / a,1,7 / a,0,2")])
    loader.answer("1 to 7")
    loader.accept()
    loader.fit()
    assert loader.workspace.fits["scale"].tolist() == ["1 7"]
    workspace = load(loader, upload(TRIALS))
    assert (workspace.fits, workspace.scale) == (None, None)


def test_fits_trials_and_scores_come_in_one_drop_or_one_by_one(loader):
    load(loader, upload(TRIALS))
    loader.fit(["belief"])
    loader.fit(["associative"])
    fits = loader.workspace.fits
    assert fits[["participant", "model"]].agg(" ".join, axis=1).tolist() == [
        f"{name} {model}" for name in "ab" for model in ("belief", "associative")
    ]
    files = [("f.xlsx", table_bytes(fits, "xlsx")), upload(TRIALS), upload("id,age / a,30 / b,40", "p.csv")]
    for drops in ([files], [[file] for file in files]):
        fresh = DataLoader(Workspace())
        for drop in drops:
            load(fresh, *drop)
        assert fresh.face.held["summary"] == "2 people, 4 trials · 4 fits · 1 other measure"


def test_fits_of_other_people_are_not_set_beside_the_trials(loader):
    load(loader, upload(TRIALS))
    loader.drop([upload(FITS)])
    assert "fits are of 'z'" in loader.face.review["problem"]
    loader.answer(loader.face.review["choices"][0])
    loader.accept()
    assert (loader.workspace.trials, len(loader.workspace.fits)) == (None, 1)


def test_fits_of_other_trials_under_the_same_names_are_asked_about(loader):
    load(loader, upload(TRIALS))
    loader.fit()
    fits = "fits.csv", table_bytes(loader.workspace.fits)
    loader.drop([fits, upload(TRIALS.replace("0.7", "0.2"))])
    assert loader.face.review["problem"] == "The fits of 'b' were made on other trials than these."
    loader.answer("Use them with these trials anyway")
    assert loader.face.review["ready"]


def test_a_simulated_example_makes_way_even_if_it_arrives_during_the_review(loader):
    loader.drop([upload(FITS)])
    loader.workspace.trials = simulate(trials=8)
    loader.accept()
    assert (loader.workspace.trials, len(loader.workspace.fits), loader.workspace.label) == (None, 1, "a.csv")


def test_adding_a_file_does_not_recode_the_trials_on_the_page(loader):
    load(loader, upload(TRIALS))
    loader.drop([upload("id,feedback,rating / c,1,0.1 / c,2,0.2")])
    loader.answer("2")
    loader.adjust(add=True)
    loader.adjust(scale=(0, 10))
    assert "another scale" in loader.face.review["problem"]
    loader.adjust(scale=(0, 1))
    loader.accept()
    assert loader.workspace.trials["feedback"].tolist() == [1, 0, 1, 0, 0, 1]


def test_simulated_people_cannot_be_added_to_real_ones(loader):
    load(loader, upload(TRIALS))
    loader.drop([upload("id,feedback,rating / sim001,1,0.1 / sim001,0,0.2")])
    loader.adjust(add=True)
    assert "simulated" in loader.face.review["problem"]


def test_every_page_fits_with_the_group_order_of_loaded_fits():
    trials, workspace = simulate(participants=2, trials=24), Workspace()
    fits = fit(trials, groups="4,3,2,1")
    workspace.load(trials, fits)
    assert workspace.options["groups"] == ["4", "3", "2", "1"]
    workspace.load(trials, fits[:1])
    assert workspace.options["groups"] is None


def test_the_stand_in_is_never_used_for_a_users_traits_unasked(loader):
    loader.simulate("traits")
    assert "model-labelled" in loader.face.held["summary"]
    loader.drop([upload(TRAITS)])
    assert loader.face.review["question"] == "Which network should be used?"
    loader.answer("The model-labelled stand-in")
    loader.accept()
    assert loader.workspace.trials["trait"].tolist() == ["Capable", "Friendly"]
    assert loader.workspace.network is get_network("stand-in")


def test_the_published_network_is_one_answer_away(loader, mirror):
    loader.drop([upload(TRAITS)])
    loader.answer("The published network (downloads it)")
    loader.accept()
    assert loader.workspace.network.adjacency.sum() == 3140


def test_fits_bring_the_network_that_they_were_made_on(loader, reference):
    loader.workspace.network = get_network(reference / "traits")
    fits = upload("participant,model,alpha,network / a,base,0.3,stand-in")
    assert load(loader, upload(TRAITS), fits).network is get_network("stand-in")


def test_a_network_is_dropped_with_its_trials(loader, reference):
    files = [(name, (reference / "traits" / name).read_bytes()) for name in ("edges.csv", "traits.csv", "trials.csv")]
    assert len(load(loader, *files).network.traits) == 30


def test_data_keep_their_label_through_a_file(loader, mirror):
    loader.open_data()
    assert "not self-esteem" in loader.workspace.label
    assert loader.face.held["summary"] == "66 people, 1,386 trials · 3 other measures"
    assert "not self-esteem" in load(loader, ("a.csv", table_bytes(loader.workspace.trials))).label
    assert load(loader, ("a.csv", table_bytes(simulate(trials=8)))).label == "Simulated"


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_templates_load(loader, kind):
    files = {name: ("t", table_bytes(pd.DataFrame(table), kind)) for name, table in TEMPLATES.items()}
    assert len(load(loader, files["Approval trials"], files["People"]).people) == 2
    loader.drop([files["Trait trials"]])
    loader.answer("The model-labelled stand-in")
    assert loader.face.review["ready"]


def test_the_server_holds_to_the_upload_limit_itself(loader, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1_000_000)
    for offset in (0, 600_000):
        piece = {"file": 0, "name": "a", "offset": offset, "last": offset > 0, "data": b64encode(bytes(600_000))}
        loader.face._handle_msg({"action": "piece", "value": piece})
    assert "more than 1 MB" in loader.reader.error
    assert loader.draft is None


def test_a_browser_cannot_name_a_network_to_read(loader, reference):
    loader.drop([upload("id,trait,rating,feedback / a,t01,4,6")])
    loader.face._handle_msg({"action": "adjust", "value": {"network": str(reference / "traits")}})
    loader.face._handle_msg({"action": "answer", "value": str(reference / "traits")})
    assert loader.face.review["question"] == "Which network should be used?"


def test_a_table_sends_one_page_and_sorts_all_its_rows():
    view = table_view(pd.DataFrame({"n": np.arange(25) % 13}), "Numbers", page_size=10)
    view._handle_msg({"first": 999})
    assert (view.shown["first"], len(view.shown["rows"])) == (20, 5)
    for expected in (["0", "0", "1"], ["12", "11", "11"]):
        view._handle_msg({"sort": 0})
        assert [row[0] for row in view.shown["rows"][:3]] == expected


def test_numbers_line_up_and_small_ones_do_not_vanish():
    assert column_text(pd.Series([0.5, 0.12345, 3e-7, np.nan])) == ["0.500", "0.123", "3e-07", ""]
    assert column_text(pd.Series([1.0, 7.0])) == ["1", "7"]


def test_fits_of_a_model_from_elsewhere_join_the_trials(loader):
    workspace = load(loader, upload(TRIALS), upload("participant,model,bic / a,mine,3 / b,mine,4", "fits.csv"))
    assert len(workspace.trials) == 4 and set(workspace.fits["model"]) == {"mine"}


def test_downloaded_trials_come_back_on_their_scale(loader, monkeypatch):
    loader.workspace.load(upload("id,feedback,rating / a,1,8 / a,0,3"), scale=(1, 10))
    sent = []
    monkeypatch.setattr(loader.face, "send_file", lambda name, table: sent.append((name, table_bytes(table))))
    loader._act({"action": "download", "value": ["trials", "csv"]})
    assert load(DataLoader(Workspace()), *sent).scale == (1, 10)
