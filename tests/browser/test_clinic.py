import re

import pytest
from playwright.sync_api import expect

from sociometer.explorer.report import report
from sociometer.models import simulate
from sociometer.models.data import table_bytes

NAME = "<b>Zoë</b>"


def menu(page, name):
    return page.get_by_role("combobox", name=name)


def load(page, trials, loader=0):
    file = {"name": "visit.csv", "mimeType": "text/csv", "buffer": table_bytes(trials, "csv")}
    page.get_by_label("Drop files here").nth(loader).set_input_files(file)
    page.get_by_role("button", name="Use these data").click()


def next_tab(page):
    page.get_by_role("tab", selected=True).press("ArrowRight")
    page.keyboard.press("Enter")


def assert_prints_on_two_pages(page, path, plots):
    page.goto(path.as_uri())
    expect(page.locator("figure > div > svg")).to_have_count(plots)
    assert all(picture.locator("path").count() > 10 for picture in page.locator("figure svg").all())
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2


@pytest.mark.parametrize(("theme", "width"), [("default", 1366), ("dark", 768)])
def test_the_simulated_person_by_keyboard(page, visit, axe, theme, width):
    page.set_viewport_size({"width": width, "height": 768})
    visit(f"clinic?theme={theme}")
    expect(page.get_by_text("Simulated: a model made these answers")).to_be_visible()
    expect(page.get_by_text(re.compile(r"rests at about \d\d, very likely between \d\d and \d\d"))).to_be_visible()
    expect(page.get_by_text("After one piece of feedback")).to_be_visible()
    assert axe(page) == []

    next_tab(page)
    expect(page.get_by_text("a simulation, not a forecast of treatment")).to_be_visible()
    softer = page.get_by_text("The simulated curve averages").inner_text()
    menu(page, "Feedback").press("ArrowDown")
    expect(page.get_by_text("The simulated curve averages")).not_to_have_text(softer)
    assert axe(page) == []

    next_tab(page)
    expect(page.get_by_role("row", name="Resting level")).to_contain_text("Larger than the uncertainty: it rose")
    expect(page.get_by_role("row", name="Drop after")).to_contain_text("Within the uncertainty")
    assert axe(page) == []
    for part in page.locator(".readings, table, .card").all():
        box = part.bounding_box()
        assert box is None or box["x"] + box["width"] <= width


def test_a_clinicians_own_files_and_report(visit, axe, tmp_path):
    first, second = (
        simulate("associative", {"w0": level}, trials=96, seed=seed).assign(participant=NAME)
        for seed, level in enumerate([0.65, 0.4])
    )
    flat = first.assign(participant="someone-else", rating=0.5)
    page = visit("clinic")
    load(page, flat.merge(first, how="outer"))
    menu(page, "Person").select_option("someone-else")
    expect(page.get_by_text("does no better than a constant")).to_be_visible()
    expect(page.locator(".reading")).to_have_count(0)

    menu(page, "Person").select_option(NAME)
    expect(page.locator(".reading")).to_have_count(5)
    page.get_by_role("tab", name="Two visits").click()
    load(page, second, loader=1)
    expect(page.get_by_role("row", name="Resting level")).to_contain_text("it fell by about 0.2")
    for tab in ("What if", "Two visits", "What if", "Two visits"):
        page.get_by_role("tab", name=tab).click()
        adding = "what-if" if tab == "What if" else "second visit"
        with page.expect_download() as started:
            page.get_by_role("button", name=f"Save a report with the {adding}").click()
        assert f'<h2 class="overleaf">{tab}</h2>' in started.value.path().read_text(encoding="utf-8")

    with page.expect_download() as started:
        page.get_by_role("button", name="Save the report").press("Enter")
    saved = tmp_path / started.value.suggested_filename
    started.value.save_as(saved)
    assert "someone-else" not in saved.read_text(encoding="utf-8")
    assert_prints_on_two_pages(page, saved, plots=3)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Report on {NAME}")
    assert axe(page) == []


def test_trait_data(visit, axe):
    page = visit("clinic")
    page.get_by_text("Simulated cohort").click()
    page.get_by_role("button", name="Trait task").click()
    expect(page.get_by_role("heading", name="Others depend on these")).to_be_visible()
    expect(page.get_by_text("Network: Stand-in network (model-labelled)")).to_be_visible()
    assert axe(page) == []


@pytest.mark.parametrize(("model", "participant", "plots"), [("belief", None, 3), ("mixture", "sim001", 1)])
def test_other_reports_print_on_two_pages(page, tmp_path, model, participant, plots):
    report(simulate(model, participants=4, vary=True), participant, tmp_path / "report.html", network="stand-in")
    assert_prints_on_two_pages(page, tmp_path / "report.html", plots)
