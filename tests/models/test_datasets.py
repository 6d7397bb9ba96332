import shutil

import numpy as np
import pandas as pd
import pytest

from sociometer.models import InputError, data
from sociometer.models.data.datasets import DATASETS, cache_folder, published_network_tables


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_network_has_its_published_shape_and_communities(mirror, reference):
    assert data.list()["fetched"].tolist() == [False, False]
    data.fetch("elder-network")
    assert data.list().set_index("name")["fetched"].to_dict() == {"elder-network": True, "gagne-beliefs": False}
    edges, traits = published_network_tables()
    assert len(edges) == 3140
    assert (edges["source"].value_counts().max(), edges["target"].value_counts().max()) == (69, 61)
    assert dict(traits.to_numpy()) == dict(pd.read_csv(reference / "published-traits.csv").to_numpy())


def test_the_beliefs_come_as_trials_and_people(mirror, published, tmp_path):
    data.fetch("gagne-beliefs", tmp_path / "out")
    trials, people = data.read_trials(tmp_path / "out"), data.read_people(tmp_path / "out" / "people.csv")
    assert (
        trials["participant"].unique().tolist() == people["participant"].tolist() == [f"g{n:02}" for n in range(1, 67)]
    )
    assert (trials["feedback"].isna() == (trials["trial"] == 1)).all()
    estimates = np.load(next(published.rglob("self_estimates_flipped.npy")))
    np.testing.assert_allclose(trials["rating"], estimates.ravel(), atol=0.005)
    scores = pd.read_csv(next(published.rglob("items_clinical.omega2.csv")))
    np.testing.assert_allclose(people["anhedonic_depression"], -scores["F1."])


def test_a_fetch_never_replaces_the_users_own_trials(mirror, tmp_path):
    own = tmp_path / "study" / "trials.csv"
    own.parent.mkdir()
    own.write_text("feedback,rating\n1,0.5\n", encoding="utf-8")
    with pytest.raises(InputError, match="would be lost"):
        data.fetch("gagne-beliefs", own.parent)
    assert files_in(own.parent) == [own] and len(data.read_trials(own)) == 1
    for _ in range(2):
        data.fetch("gagne-beliefs", tmp_path / "open")


def test_a_second_fetch_needs_no_server_and_a_damaged_cache_is_mended(mirror, serve_folder, tmp_path, monkeypatch):
    first = data.fetch("elder-network")
    with monkeypatch.context() as patch:
        patch.setenv("SOCIOMETER_MIRROR", serve_folder(tmp_path / "nothing"))
        assert data.fetch("elder-network")["edges"].equals(first["edges"])
    files_in(cache_folder())[0].write_bytes(b"damaged")
    assert not data.is_fetched("elder-network")
    assert data.fetch("elder-network")["edges"].equals(first["edges"])


@pytest.mark.parametrize(("served", "cause"), [(True, "checksum"), (False, "answered 404")])
def test_a_failed_download_says_why_and_leaves_nothing(serve_folder, tmp_path, monkeypatch, served, cause):
    dataset = DATASETS["elder-network"]
    for file in dataset.files:
        path = tmp_path / "host" / dataset.location / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("<html>Please log in to the hotel's network</html>")
    if not served:
        shutil.rmtree(tmp_path / "host" / dataset.location)
    monkeypatch.setenv("SOCIOMETER_MIRROR", serve_folder(tmp_path / "host"))
    monkeypatch.setenv("SOCIOMETER_DATA", str(tmp_path / "cache"))
    with pytest.raises(InputError, match=cause):
        data.fetch("elder-network", tmp_path / "out")
    assert files_in(tmp_path / "cache") == []
    assert not (tmp_path / "out").exists()


def test_nothing_is_downloaded_unasked():
    with pytest.raises(InputError, match="sociometer data fetch elder-network"):
        published_network_tables()


def test_an_unknown_data_set_lists_the_known():
    with pytest.raises(InputError, match="elder-network or gagne-beliefs"):
        data.fetch("gagne")
