"""Bringing data in and taking tables away, on a page that has only those controls."""

import sys

import pytest
from playwright.sync_api import expect

from sociometer.models.data import read_table, read_trials

APP = """
import pandas as pd
import panel as pn

from sociometer.explorer.controls.tables import table_view
from sociometer.explorer.controls.upload import DataLoader
from sociometer.explorer.workspace import Workspace

table = table_view(pd.DataFrame({"<b>name</b>": [f"<i>{n:02}</i>" for n in range(12)], "score": range(12)}), "Scores")
pn.Column(DataLoader(Workspace()), table, sizing_mode="stretch_width").servable()
"""


@pytest.fixture
def page_with_loader(page, painted, start_server, tmp_path):
    (tmp_path / "app.py").write_text(APP, encoding="utf-8")
    serve = [sys.executable, "-m", "panel", "serve", "--address", "127.0.0.1", "--port", "0"]
    server = start_server(tmp_path / "app.py", command=serve)
    page.goto(f"{server.replace('127.0.0.1', 'localhost')}/app")
    painted(page)
    yield page
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose_file(page, name, content):
    page.get_by_label("Drop files here").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def use_them(page):
    button(page, "Use these data").click()
    expect(page.get_by_role("region", name="What was understood")).to_be_hidden()


def downloaded(page, menu, name):
    page.locator("summary").get_by_text(menu, exact=True).click()
    with page.expect_download() as download:
        button(page, name).click()
    return read_trials((download.value.suggested_filename, download.value.path().read_bytes()))


def test_an_awkward_file_is_asked_about_and_comes_back_unchanged(page_with_loader, axe):
    page = page_with_loader
    names = ["Zoë", "007", "NA", "=1+1", "<b>x</b>"]
    rows = "".join(f"{name};2;3,5;{'x' * 100_000}\n{name};1;6;\n" for name in names) + "007;1;;y\n" * 9000
    choose_file(page, "<i>a.csv", f"subject;feedback;<u>mood;remark\n{rows}".encode("cp1252") + b"\n" * 300_000)
    review = page.get_by_role("region", name="What was understood")
    page.get_by_label("Which column holds the rating?").select_option("<u>mood")
    button(page, "Continue").click()
    page.get_by_label("which code means approval").select_option("2")
    assert axe(page) == []
    button(page, "Continue").click()
    page.get_by_label("Lowest possible rating").fill("1")
    page.get_by_label("Highest possible rating").fill("8")
    page.keyboard.press("Enter")
    expect(review).to_contain_text("2 = approval; 1 = disapproval")
    expect(review).to_contain_text("'<b>x</b>'")
    expect(review.locator("b, i, u")).to_have_count(0)
    review.get_by_text("Change how the trials").click()
    assert axe(page) == []
    use_them(page)
    for kind in ("CSV", "Excel"):
        trials = downloaded(page, "Data", f"Download trials as {kind}")
        assert trials["participant"].unique().tolist() == names
        assert trials[:2][["feedback", "rating"]].to_numpy().tolist() == [[1, 3.5], [0, 6]]

    choose_file(page, "bad.csv", b"feedback,rating\n1,good\n")
    expect(review.get_by_role("alert")).to_contain_text("bad.csv, row 2, column 'rating'")
    button(page, "Discard").click()
    expect(page.get_by_text("5 people, 9,010 trials")).to_be_visible()

    button(page, "<b>name</b>").click()
    button(page, "Next rows").click()
    expect(page.get_by_role("cell")).to_have_text(["<i>10</i>", "10", "<i>11</i>", "11"])
    button(page, "<b>name</b>").click()
    expect(page.get_by_role("cell").first).to_have_text("<i>11</i>")
    with page.expect_download() as download:
        button(page, "Download Scores as Excel").click()
    assert download.value.suggested_filename == "scores.xlsx"
    assert read_table(download.value.path())["score"].tolist() == list(range(12))


def test_trials_are_typed_pasted_and_dropped(page_with_loader, axe, tmp_path):
    page = page_with_loader
    button(page, "Type or paste").click()
    page.get_by_label("participant, row 2").fill("me")
    page.get_by_label("feedback, row 2").evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        "yes\t0,5\r\n" * 8,
    )
    page.get_by_label("feedback, row 9").press("Enter")
    page.keyboard.type("no")
    page.keyboard.press("Tab")
    page.keyboard.type("0.25")
    assert axe(page) == []
    button(page, "Read these rows").click()
    use_them(page)
    trials = downloaded(page, "Data", "Download trials as CSV")
    assert trials.drop(columns="prediction").to_numpy().tolist() == [["me", n, 1, 0.5] for n in range(1, 9)] + [
        ["me", 9, 0, 0.25]
    ]

    (tmp_path / "class").mkdir()
    for name in ("ann", "bo"):
        (tmp_path / "class" / f"{name}.csv").write_text("feedback,rating\n1,0.5\n")
    box = page.get_by_label("Drop files here").bounding_box()
    dragged = {"items": [], "files": [str(tmp_path / "class")], "dragOperationsMask": 1}
    protocol = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        protocol.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": dragged})
    expect(page.get_by_text("2: 'ann', 'bo'")).to_be_visible()

    assert len(downloaded(page, "Templates", "Download Approval trials template as Excel")) == 8
    with (tmp_path / "big.csv").open("wb") as big:
        big.truncate(50_000_001)
    page.get_by_label("Drop files here").set_input_files(tmp_path / "big.csv")
    expect(page.get_by_role("alert").filter(has_text="more than 50 MB")).to_be_visible()


def test_fit_waits_for_the_review_and_a_reload_asks_first(visit):
    page = visit("study")
    expect(button(page, "Fit")).to_be_visible()
    choose_file(page, "mine.csv", b"id,feedback,rating\na,1,0.5\na,0,0.4\n")
    expect(button(page, "Fit")).to_be_hidden()
    use_them(page)
    expect(page.get_by_text("1 person, 2 trials")).to_be_visible()
    expect(button(page, "Fit")).to_be_visible()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    expect(page.get_by_text("1 person, 2 trials")).to_be_visible()
