import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from sociometer.models.data import read_trials

STORE = "sessionStorage.getItem('sociometer-task')"


def button(page, name):
    return page.get_by_role("button", name=name)


def screen(page):
    return page.locator("[data-screen]").get_attribute("data-screen")


def backup(page):
    return json.loads(page.evaluate(STORE) or "null")


def answer(page, trials, press, rate):
    """Answer as someone whose ratings follow the feedback, and return what was seen and said."""
    rows, mood = [], 0
    while (now := screen(page)) != "debrief" and not (now == "predict" and len(rows) == trials):
        if now == "predict":
            group = page.locator("[data-slot=group]").inner_text()
            rows.append({"group": group, "prediction": float(group < "3"), "rating": float("nan")})
            press("Yes" if group < "3" else "No")
        elif now == "feedback":
            verdict = page.locator("#verdict").inner_text()
            rows[-1]["feedback"] = 1 if "They like" in verdict else 0 if "do not" in verdict else float("nan")
            mood = 0.6 * mood + {1: 1.5, 0: -1.5}.get(rows[-1]["feedback"], 0)
            press("Next")
        else:
            rate(round(mood))
            rows[-1]["rating"] = int(page.get_by_role("slider", name="How good").input_value()) / 100
            press("That is how I feel")
    return pd.DataFrame(rows)


def by_keyboard(page, trials):
    keys = {"Yes": "y", "No": "n"}

    def rate(steps):
        for _ in range(abs(steps)):
            page.keyboard.press("PageUp" if steps > 0 else "PageDown")

    return answer(page, trials, lambda name: page.keyboard.press(keys.get(name, "Enter")), rate)


def downloaded(page, folder):
    with page.expect_download() as started:
        button(page, "Download my answers").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return read_trials(folder / started.value.suggested_filename)


def assert_same(trials, given):
    pd.testing.assert_frame_equal(trials[given.columns], given, check_dtype=False)


def test_the_whole_task_by_keyboard(visit, axe, tmp_path):
    page = visit("task")
    expect(page.get_by_text("The raters are made up, and a computer generates")).to_be_visible()
    assert axe(page) == []
    button(page, "Start the short task").press("Enter")
    given = by_keyboard(page, None)
    expect(page.get_by_role("heading", name="None of that feedback was about you")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("One unexpected disapproval lowers your rating")).to_be_visible()
    assert axe(page) == []
    assert len(given) == 80
    assert_same(downloaded(page, tmp_path), given)
    assert backup(page) is None

    button(page, "Erase my answers").click()
    button(page, "Yes, erase them").click()
    expect(page.get_by_text("What the model makes of it")).to_have_count(0)


def test_by_touch_in_the_dark_and_two_people_pool(new_page, server, axe, tmp_path):
    page = new_page(viewport={"width": 768, "height": 1024}, has_touch=True)
    page.goto(f"{server}/task?theme=dark")

    def press(name):
        if first and name not in checked:
            checked.add(name)
            assert axe(page) == []
        button(page, name).tap()

    checked = {"No"}
    for first in (True, False):  # noqa: B007
        button(page, "Start the full task").tap()
        given = answer(page, 3, press, lambda _: page.get_by_role("slider").tap(position={"x": 100, "y": 20}))
        button(page, "Stop").tap()
        assert_same(downloaded(page, tmp_path), given)
        assert given["rating"].max() < 0.3
        button(page, "Erase my answers").tap()
        button(page, "Yes, erase them").tap()
    assert read_trials(tmp_path)["participant"].nunique() == 2


def test_answers_outlive_the_connection_and_a_reload(page, server, tmp_path):
    sockets = []
    page.route_web_socket("**/ws*", lambda socket: sockets.append((socket, socket.connect_to_server())))
    page.goto(f"{server}/task")
    button(page, "Start the short task").click()
    before = by_keyboard(page, 3)
    for end in sockets[0]:
        end.close()
    during = by_keyboard(page, 3)
    button(page, "Stop").click()
    button(page, "Show my results").click()
    expect(page.get_by_text("your answers are safe in this tab")).to_be_visible()
    given = pd.concat([before, during], ignore_index=True)
    assert_same(downloaded(page, tmp_path), given)

    button(page, "Reload the page").click()
    button(page, "Carry on").click()
    expect(page.get_by_text("Rater 7 of 80")).to_be_visible()
    button(page, "Stop").click()
    button(page, "Show my results").click()
    expect(page.get_by_text("too few to say anything")).to_be_visible()
    assert_same(downloaded(page, tmp_path), given)
    page.errors[:] = [error for error in page.errors if "connect" not in error.lower()]


@pytest.mark.parametrize("elsewhere", ["another tab", "much later"])
def test_answers_do_not_linger(visit, server, elsewhere):
    page = visit("task")
    button(page, "Start the short task").click()
    by_keyboard(page, 1)
    assert backup(page)["step"] == 2 and page.evaluate("localStorage.getItem('sociometer-task')") is None
    if elsewhere == "another tab":
        page = page.context.new_page()
    else:
        page.clock.set_system_time(backup(page)["saved"] / 1000 + 31 * 60)
    page.goto(f"{server}/task")
    expect(button(page, "Start the short task")).to_be_visible()
    assert backup(page) is None
