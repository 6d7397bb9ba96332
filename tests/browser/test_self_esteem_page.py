import json
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from sociometer.explorer import SelfEsteem

# The self-esteem curve that Bokeh holds: the longest source with a band.
CURVE = """() => [...Bokeh.documents.at(-1).all_models]
    .filter((model) => model.type === "ColumnDataSource" && model.data.low)
    .map((source) => [...source.data.y]).sort((a, b) => b.length - a.length)[0]"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def exact(page, name):
    return page.get_by_role("spinbutton", name=f"Exact value: {name}")


def line(page):
    return page.locator("p.line")


def expect_curve(page, **settings):
    """Waits until the plot holds what Python computes for these settings."""
    expected = SelfEsteem(**settings).trace()["self_esteem"].clip(0, 1).tolist()
    close = "curve.length === expected.length && expected.every((y, i) => Math.abs(y - curve[i]) < 1e-5)"
    page.wait_for_function(f"(expected) => {{ const curve = ({CURVE})().slice(1); return {close} }}", arg=expected)


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path().read_bytes()


def share(page):
    page.get_by_text("Save and share").click()


@pytest.fixture
def open_page(visit):
    def go(query=""):
        page = visit(f"self_esteem?{query}")
        expect(line(page)).to_be_visible()
        return page

    return go


def test_it_fits_the_screen_and_sliders_keep_the_trial_even_during_play(open_page, axe):
    page = open_page()
    for element in [*page.get_by_role("figure").all(), *page.get_by_role("slider").all()]:
        expect(element).to_be_in_viewport(ratio=1)
    assert (page.get_by_role("figure").count(), page.get_by_role("slider").count()) == (5, 6)
    assert axe(page) == []

    slider(page, "Trial").fill("40")
    slider(page, "Memory for surprises ζ").press("Home")
    expect_curve(page, zeta=0)
    trace = SelfEsteem(zeta=0).trace().set_index("trial")
    expect(line(page)).to_contain_text(f"Trial 40: Group {trace.group[40]}")
    expect(line(page)).to_contain_text(f"from {trace.self_esteem[39]:.2f} to {trace.self_esteem[40]:.2f}")

    page.get_by_role("combobox", name="Speed").select_option("1")
    button(page, "Play").press("Enter")
    expect(line(page)).to_contain_text(re.compile(r"Trial (4[1-9]|[5-9]\d):"))
    exact(page, "Positive bias B").fill("3.21")
    page.keyboard.press("Enter")
    expect_curve(page, zeta=0, B=3.21)
    button(page, "Pause").press("Space")
    stopped = int(slider(page, "Trial").input_value())
    assert 40 < stopped < 192
    button(page, "Previous trial").press("Enter")
    expect(line(page)).to_contain_text(f"Trial {stopped - 1}:")


def test_a_fast_drag_sends_only_its_first_and_last_values_and_playing_sends_no_frames(page, open_page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
    open_page()
    slider(page, "Weight of a surprise w").evaluate(
        "e => { for (let i = 0; i <= +e.max; i++) { e.value = i; e.dispatchEvent(new Event('input')) } }"
    )
    expect_curve(page, w=200)
    assert sum('"serial"' in frame for frame in sent) == 2

    page.get_by_role("combobox", name="Speed").select_option("240")
    sent.clear()
    button(page, "Play").click()
    expect(button(page, "Play")).to_be_visible()
    expect(line(page)).to_contain_text("Trial 192:")
    assert sum("PATCH-DOC" in frame for frame in sent) <= 6


def test_dealing_phases_presets_and_pinning(open_page):
    page = open_page("scenario=by-hand")
    expect(line(page)).to_contain_text("Before any feedback")
    page.get_by_role("combobox", name="Group for the next trial").select_option("Group 4")
    button(page, "Approve").dblclick()
    button(page, "Disapprove").click()
    expect_curve(page, scenario="by-hand", dealt="1:4a,2:4a,3:4d")
    expect(line(page)).to_contain_text("Trial 3: Group 4 disapproved")

    page.get_by_role("combobox", name="Feedback").select_option("Your own phases")
    page.get_by_role("spinbutton", name="Phase 2: trials").fill("20")
    page.keyboard.press("Tab")
    button(page, "Remove the last group").click()
    phases = "48:0.85,0.7,0.3;20:0.4,0.3,0.1"
    expect_curve(page, scenario=phases)

    button(page, "Pin this run").click()
    expect(button(page, "Unpin")).to_be_visible()
    page.get_by_role("combobox", name="Model").press("ArrowDown")
    expect_curve(page, scenario=phases, model="belief-n2")
    expect(page.get_by_text("Pinned: Belief", exact=True)).to_be_visible()
    button(page, "Follows surprises").click()
    button(page, "High but brittle").click()
    expect(exact(page, "Weight of a surprise w")).to_have_value("40")


def test_links_files_and_pictures(open_page, tmp_path):
    page = open_page("scenario=volatile&zeta=7&w=20")
    expect(page.get_by_text("kept their values: zeta")).to_be_visible()
    expect_curve(page, scenario="volatile", w=20)
    share(page)
    saved = json.loads(download(page, "Save settings"))
    saved["settings"] |= {"m": 2, "B": -1}
    (tmp_path / "settings.json").write_text(json.dumps(saved), encoding="utf-8")
    page.locator("input[type=file]").set_input_files(tmp_path / "settings.json")
    expect(page.get_by_text("kept their values: B")).to_be_visible()
    share(page)
    button(page, "Copy a link to these settings").click()
    page.goto(page.get_by_role("textbox", name="Link").input_value())
    expect(line(page)).to_be_visible()
    expect_curve(page, scenario="volatile", w=20, m=2)

    png = download(page, "Download Beliefs as PNG")
    assert png[1:4] == b"PNG" and min(struct.unpack(">II", png[16:24])) > 250 and len(png) > 10_000
    svg = ElementTree.fromstring(download(page, "Download Beliefs as SVG"))
    assert {"Beliefs", "At the start", "Group 1", "The self", "Chance of approval"} <= set(svg.itertext())


def test_a_saved_run_plays_offline(page, tmp_path, axe):
    view = SelfEsteem(model="associative", scenario="recovery")
    path = tmp_path / "run.html"
    path.write_text(view.html(), encoding="utf-8")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    expect(line(page)).to_contain_text("Trial 192:")
    np.testing.assert_allclose(page.evaluate(CURVE)[1:], view.trace()["self_esteem"].clip(0, 1), atol=1e-6)
    button(page, "Play").click()
    expect(line(page)).to_contain_text(re.compile(r"Trial \d\d?:"))
    button(page, "Pause").click()
    assert download(page, "Download Values as PNG")[1:4] == b"PNG"
    assert requests == [path.as_uri()]
    assert axe(page) == []


def test_leaving_the_page_stops_play_and_coming_back_restores_it_in_the_dark(open_page, axe):
    page = open_page("theme=dark&w=30")
    page.get_by_role("combobox", name="Speed").select_option("1")
    button(page, "Play").click()
    page.get_by_role("link", name="Take the task").click()
    page.wait_for_function("[...sociometerClocks.values()].every((clock) => !clock.playing && !clock.views.size)")
    page.set_viewport_size({"width": 820, "height": 1180})
    page.get_by_role("link", name="Self-esteem").click()
    expect(button(page, "Play")).to_be_visible()
    slider(page, "Sensitivity of ratings m").press("End")
    expect_curve(page, w=30, m=6)
    assert all(box.bounding_box()["x"] + box.bounding_box()["width"] <= 820 for box in page.get_by_role("figure").all())
    assert axe(page) == []
