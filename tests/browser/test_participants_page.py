import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from sociometer.models import data, fit, simulate, trace


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def menu(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def drop(page, **tables):
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": data.table_bytes(table)}
        for name, table in tables.items()
    ]
    page.get_by_label("Drop files here").set_input_files(files)


@pytest.fixture
def participants(visit):
    page = visit("participants")
    expect(page.get_by_text("Self-esteem: sim002 (simulated)", exact=True)).to_be_visible()
    return page


def test_it_opens_on_two_simulated_people_and_sends_one_on(participants, axe):
    page = participants
    for card in page.locator(".card", has_text="Beliefs").all()[:2]:
        box = card.bounding_box()
        assert box["y"] + box["height"] <= 768
    assert axe(page) == []

    menu(page, "Participant B").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_text("Self-esteem: sim003 (simulated)", exact=True)).to_be_visible()
    expect(menu(page, "Participant B")).to_be_focused()
    for letter in "CD":
        button(page, "Add a column").click()
        expect(menu(page, f"Participant {letter}")).to_be_visible()
    expect(button(page, "Add a column")).to_have_count(0)
    assert len({menu(page, f"Participant {letter}").bounding_box()["y"] for letter in "ABCD"}) == 1

    button(page, "Compare A's models").click()
    expect(page.get_by_text("Self-esteem: sim001 (simulated)", exact=True)).to_have_count(3)
    assert {menu(page, f"Model {letter}").input_value() for letter in "ABC"} == {"belief", "associative", "sigmoid"}
    button(page, "Open B on the Self-esteem page").click()
    expect(page.get_by_text("sim001, on their own trials. Starts from their fit.")).to_be_visible()
    assert "sim001" not in page.url


def test_fits_with_no_trials_run_on_one_feedback_and_names_stay_text(participants):
    page, name = participants, "<b>Zoë</b> $$x$$"
    page.locator("summary", has_text="Data").last.click()
    button(page, "Remove these data from the page").click()
    expect(page.get_by_text("Drop trials, fits or both")).to_be_visible()
    drop(page, fits=fit(simulate("belief", participants=2, vary=True)).assign(participant=[name, "007"]))
    page.get_by_role("button", name="Use these data").click()
    for person in (name, "007"):
        expect(page.get_by_text(f"Self-esteem: {person}", exact=True)).to_be_visible()
    traces = data.read_table(saved(page, page.get_by_role("button", name="Download Their traces as CSV")))
    first, second = (rows for _, rows in traces.groupby("participant"))
    assert np.array_equal(first["feedback"], second["feedback"], equal_nan=True)
    assert not np.allclose(first["self_esteem"], second["self_esteem"])


def test_trait_data_show_each_persons_network(participants):
    page = participants
    page.locator("summary", has_text="Simulated cohort").click()
    button(page, "Trait task").first.click()
    for name in ("sim001", "sim002"):
        expect(page.get_by_text(f"{name} (simulated) · Stand-in network (model-labelled)")).to_be_visible()
        expect(page.get_by_text(f"Self-ratings: {name} (simulated)", exact=True)).to_be_visible()
    button(page, "Open B on the Trait network page").click()
    expect(page.get_by_text("sim002, on their own trials. Starts from their fit.")).to_be_visible()


def test_the_open_data_are_loaded_fitted_and_compared(page, start_server, published, mirror):
    page.goto(f"{start_server(downloads=published)}/participants")
    button(page, "Open data set").click()
    expect(page.get_by_text("Belief about popularity: g02", exact=True)).to_be_visible()
    expect(page.get_by_text("That is a belief about the self, not a self-esteem rating.")).to_be_visible()
    expect(menu(page, "Model A")).to_have_value("belief")
    expect(menu(page, "Participant A").locator("option")).to_have_count(66)

    page.locator("summary", has_text="Model:").click()
    page.get_by_role("checkbox", name="associative").first.check()
    button(page, "Fit").click()
    menu(page, "Model B").select_option("associative")
    menu(page, "Participant B").select_option("g17")
    expect(page.get_by_text("Belief about popularity: g17", exact=True)).to_be_visible()
    expect(page.get_by_text("Self-esteem:")).to_have_count(0)
    shown = pd.read_csv(saved(page, page.get_by_role("button", name="Download Their traces as CSV")))

    page.locator("summary", has_text="Data").last.click()
    fits = data.read_fits(saved(page, page.get_by_role("button", name="Download fits as CSV").first))
    bic = fits.pivot(index="participant", columns="model", values="bic")
    best_known = pd.read_csv(published / "gagne-best.csv").set_index(["participant", "model"])["log_likelihood"]
    gains = fits.set_index(["participant", "model"])["log_likelihood"] - best_known
    assert len(gains) == 132 and (gains > -0.05).all()
    # The best known fits give 42 people and 7,918. Three of our associative fits are better than those.
    assert (bic["belief"] < bic["associative"]).sum() == 40
    assert bic[["belief", "associative"]].sum().tolist() == pytest.approx([7653, 7808], abs=1)
    traces = trace(data.fetch("gagne-beliefs")["trials"], fits)
    agreement = traces.query("model == 'belief'").groupby("participant")[["rating", "self_esteem"]].corr()
    assert agreement.xs("rating", level=1)["self_esteem"].median() == pytest.approx(0.87, abs=0.01)
    expected = traces[(traces["participant"] + traces["model"]).isin(["g01belief", "g17associative"])]
    assert shown["self_esteem"].to_numpy() == pytest.approx(expected["self_esteem"].to_numpy())
