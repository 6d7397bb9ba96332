"""The Lessons and Home pages, as a learner uses them."""

import re

import pytest
from playwright.sync_api import expect

from sociometer.explorer.pages.lessons.lesson import SHIPPED, shipped

TABLET = {"width": 768, "height": 1024}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, name):
    return page.get_by_role("tab", name=name)


def finish_run(page):
    """Jump to the end, once the run has begun to play."""
    page.get_by_text(re.compile(r"^Trial [1-9]\d* of \d+$")).wait_for()
    page.get_by_role("slider", name="Trial", exact=True).press("End")


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("(element) => element.matches(':focus')"):
            return
    raise AssertionError("The keyboard never reached it.")


def inside_window(page, elements):
    window = page.viewport_size
    boxes = [element.bounding_box() for element in elements.all()]
    return boxes and all(
        box["x"] + box["width"] <= window["width"] and box["y"] + box["height"] <= window["height"] for box in boxes
    )


def test_a_lesson_by_keyboard_alone(visit):
    page = visit("lessons")
    expect(page.get_by_role("slider")).to_have_count(0)  # nothing gives the answer away
    tab_to(page, button(page, "Run it"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Choose an answer first")).to_be_visible()
    tab_to(page, page.get_by_role("radio").first)
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("radio", name="Ben")).to_be_checked()
    tab_to(page, button(page, "Run it"))
    page.keyboard.press("Enter")

    expect(page.get_by_text("Trial 10 of 10")).to_be_visible()
    ada, ben = page.locator(".summary").all()
    expect(ada).to_contain_text("from 0.70 to 0.35")
    expect(ben).to_contain_text("from 0.70 to 0.64")
    tab_to(page, page.get_by_role("slider", name="Firmness at the start"))
    page.keyboard.press("End")
    expect(ben).to_contain_text("from 0.70 to 0.68")
    expect(ada).to_contain_text("from 0.70 to 0.35")

    tab_to(page, button(page, "Explain it"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel")).to_contain_text("You predicted: Ben")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("mfrac").first).to_be_visible()
    page.keyboard.press("ArrowLeft")
    tab_to(page, button(page, "Next lesson"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Surprise, not approval")).to_be_focused()
    expect(page).to_have_url(re.compile(r"lessons\?lesson=surprise$"))


def test_every_lesson_plays_and_fits_the_window(visit):
    page = visit("lessons")
    for key in SHIPPED:
        lesson = shipped(key)
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        page.get_by_role("radio").nth(lesson.correct).check()
        button(page, "Run it").click()
        finish_run(page)
        expect(page.get_by_role("slider")).to_have_count(1 + len(lesson.experiment.sliders))
        assert inside_window(page, page.locator(".card, .steps")), key
        tab(page, "Equations").click()
        assert page.get_by_role("tabpanel").evaluate("(panel) => panel.scrollWidth <= panel.clientWidth"), key
        tab(page, "Explain").click()
        expect(page.get_by_text("As you predicted")).to_be_visible()
        if key != list(SHIPPED)[-1]:
            button(page, "Next lesson").click()
    expect(button(page, "Next lesson")).to_have_count(0)


def test_a_fit_tells_the_accounts_apart_on_a_dark_tablet(server, new_page, painted, axe):
    page = new_page(viewport=TABLET, has_touch=True)
    page.goto(f"{server}/lessons?lesson=two-accounts&theme=dark")
    painted(page)
    assert axe(page) == []
    page.get_by_text("Yes, nearly every time").tap()
    button(page, "Run it").tap()
    button(page, "Fit a mystery person").tap()
    expect(page.get_by_text("Right so far: 1 of 1 with 192 trials.")).to_be_visible()
    expect(page.get_by_text(re.compile(r"simulated person: BIC \d+"))).to_have_count(2)
    page.get_by_role("combobox", name="Trials", exact=True).select_option("48")
    button(page, "Fit a mystery person").tap()
    expect(page.get_by_text("Trial 48 of 48")).to_be_visible()
    page.locator(".card").last.scroll_into_view_if_needed()
    expect(button(page, "Fit a mystery person")).to_be_in_viewport()
    assert inside_window(page, page.locator(".card, .steps"))
    tab(page, "Explain").tap()
    assert axe(page) == []


def save(page, label, path):
    page.get_by_text("Save and share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(path)
    return path


def test_a_teacher_adapts_a_lesson_and_saves_its_run(visit, new_page, tmp_path, axe):
    page = visit("lessons?lesson=brittle")
    path = save(page, "lesson’s file", tmp_path / "mine.md")
    text = path.read_text(encoding="utf-8")

    path.write_text(text.replace("zeta = 0.4", "zeta = 4"), encoding="utf-8")
    page.locator("input[accept*=md]").set_input_files(path)
    expect(page.get_by_role("alert").filter(has_text="mine.md")).to_contain_text("zeta must be a number from 0")
    expect(page.get_by_role("heading", name="Brittle")).to_be_visible()

    path.write_text(text.replace("zeta = 0.4", "zeta = 0.8").replace("# Brittle", "# <b>Zoë’s</b>"), encoding="utf-8")
    page.locator("input[accept*=md]").set_input_files(path)
    expect(page.get_by_role("heading", name="<b>Zoë’s</b> high self-esteem")).to_be_visible()
    tab(page, "Run").click()
    finish_run(page)
    expect(page.locator(".summary").nth(2)).to_contain_text("ranges from 0.91")
    assert axe(page) == []

    saved = save(page, "as a web page", tmp_path / "run.html")
    assert saved.stat().st_size < 3_000_000
    offline = new_page(offline=True)
    offline.goto(saved.as_uri())
    for name in ("Back to the start", *["Next trial"] * 3):
        button(offline, name).click()
    third = offline.get_by_text("Trial 3: Friends approved.")
    expect(third).to_have_count(2)
    button(offline, "Play").click()
    expect(third).to_have_count(0)

    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Start a lesson").click()
    expect(tab(page, "Run")).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize(("query", "window"), [("", {"width": 1366, "height": 768}), ("?theme=dark", TABLET)])
def test_home_leads_each_kind_of_user(server, new_page, painted, axe, query, window):
    page = new_page(viewport=window)
    page.goto(f"{server}/{query}")
    painted(page)
    pictures = page.locator("section img")
    expect(pictures).to_have_count(3)
    assert all(
        picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") for picture in pictures.all()
    )
    assert inside_window(page, page.locator("section")) and axe(page) == []
    page.evaluate("window.stayed = true")
    tab_to(page, page.get_by_role("link", name="Start a lesson"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Why a firm belief")).to_be_visible()
    assert page.evaluate("window.stayed") and page.url.endswith("/lessons")
