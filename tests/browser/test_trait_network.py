"""The Trait network page, checked by what it has drawn."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sociometer.explorer.live.trait_setup import simulated_task
from sociometer.explorer.plots.network_parts import PALETTE, shades
from sociometer.models import get_model, get_network
from sociometer.models.traits.layout import layout
from sociometer.models.traits.network import Network

NETWORK = get_network("stand-in")
# A stage that was replaced stays in the document for a moment, so the newest is taken.
MODEL = "name => [...Bokeh.documents[0].all_models].findLast((model) => model.name === name)"


def drawn(page, name):
    script = f"name => Object.entries(({MODEL})(name).data).map(([column, values]) => [column, Array.from(values)])"
    return pd.DataFrame(dict(page.evaluate(script, name)))


def wait_for_colours(page, expectations, name="network.nodes"):
    colours = [PALETTE[shade] for shade in shades(expectations)]
    page.wait_for_function(f"([name, all]) => `${{({MODEL})(name)?.data.colour}}` === `${{all}}`", arg=[name, colours])


def nearest_traits(x, y):
    return np.linalg.norm(layout(NETWORK).points - np.column_stack([x, y])[:, None], axis=2).argmin(axis=1)


def drawn_edges(page, key="network"):
    """The lines over the network, with the traits they join. A line stops just short of its trait."""
    lines, points = drawn(page, f"{key}.lines"), layout(NETWORK).points
    start = nearest_traits(lines.x0, lines.y0)
    heading = np.angle((lines.x1 - lines.x0) + 1j * (lines.y1 - lines.y0))
    offsets = (points - points[start][:, None]) @ [1, 1j]
    turn = np.abs(np.angle(offsets * np.exp(-1j * heading)[:, None])) + (offsets == 0)
    return lines.assign(start=start, end=turn.argmin(axis=1))


def place_of(page, trait, key="network"):
    """Where a trait is on the screen, once the layout has stopped moving."""
    script = f"""async ([x, y]) => {{
        await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 250));
        const view = Bokeh.index.find_one(({MODEL})("{key}.plot"));
        const box = view.canvas_view.events_el.getBoundingClientRect();
        return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
    }}"""
    point, before = layout(NETWORK).points[NETWORK.index([trait])[0]].tolist(), None
    while (place := page.evaluate(script, point)) != before:
        before = place
    return place


def test_a_clicked_traits_error_ripples_along_its_shortest_paths(visit):
    page = visit("trait_network?model=backward&alpha_pos=0.5&blank=true")
    (witty,) = NETWORK.index(["Witty"])
    page.mouse.click(*place_of(page, "Witty"))
    expect(page.get_by_text("Give Witty feedback")).to_be_visible()
    arrows = drawn_edges(page)
    assert NETWORK.adjacency[arrows.start, arrows.end].all()
    assert len(arrows) == NETWORK.indegree[witty] + NETWORK.outdegree[witty]

    page.evaluate(f"""() => {{
        const lines = ({MODEL})("network.lines");
        window.counts = [];
        lines.change.connect(() => counts.push(lines.get_length()));
    }}""")
    page.get_by_role("button", name="Give feedback 7").click()
    expect(page.get_by_text("an error of +3.00. The value moves by +1.50")).to_be_visible()
    distance = NETWORK.distances("backward")[witty]
    wait_for_colours(page, 4 + 1.5 / (1 + distance))
    ripple = drawn_edges(page)
    assert sorted(ripple.end) == np.flatnonzero(np.isfinite(distance) & (distance > 0)).tolist()
    assert NETWORK.adjacency[ripple.end, ripple.start].all()
    assert (distance[ripple.end] == distance[ripple.start] + 1).all()
    assert (np.diff(ripple.groupby(distance[ripple.end]).alpha.mean()) < 0).all()
    assert NETWORK.indegree[witty] in page.evaluate("counts")  # the first step was drawn before the rest


def test_sliders_playback_and_comparison_share_one_feedback_sequence(visit, axe):
    page = visit("trait_network?theme=dark")
    person = simulated_task(NETWORK)
    expect(page.get_by_text("Simulated · Stand-in network (model-labelled)")).to_be_visible()
    assert axe(page) == []
    page.get_by_role("slider", name="Trial", exact=True).fill("40")
    page.get_by_role("slider", name="Learning from good news α+").press("End")
    wait_for_colours(page, get_model("mixture")(alpha_pos=1).expectations(person)["expectation"][40])

    search = page.get_by_label("Click a trait, or search")
    search.fill("frendly")
    search.press("Enter")
    expect(page.get_by_text("the nearest word is 'Friendly'")).to_be_visible()
    search.fill("friendly")
    search.press("Enter")
    expect(page.get_by_text("Evidence on Friendly")).to_be_visible()

    page.get_by_role("button", name="Compare directions").press("Enter")
    runs = {way: get_model(way)(alpha_pos=1).expectations(person) for way in ("forward", "backward", "overall")}
    for way, run in runs.items():
        wait_for_colours(page, run["expectation"][40], f"{way}.nodes")
    page.mouse.click(*place_of(page, "Calm", "forward"))
    expect(page.get_by_text("Give Calm feedback")).to_be_visible()
    page.get_by_role("combobox", name="Speed").select_option("240")
    page.get_by_role("button", name="Play", exact=True).press("Enter")
    for way, run in runs.items():
        wait_for_colours(page, run["expectation"][-1], f"{way}.nodes")


def test_the_run_and_its_pictures_are_saved_and_play_offline(visit, new_page, tmp_path):
    page = visit("trait_network?phi=0.4")
    with page.expect_download() as picture:
        page.get_by_role("button", name="(model-labelled) as SVG").click()
    svg = ElementTree.parse(picture.value.path()).getroot()
    assert "model-labelled" in "".join(svg.itertext())
    assert len(svg.findall(".//{*}path")) > 2500

    page.get_by_text("Save and share").click()
    with page.expect_download() as run:
        page.get_by_role("button", name="Save this run as a web page").click()
    run.value.save_as(tmp_path / "run.html")
    saved = new_page(offline=True)
    saved.goto((tmp_path / "run.html").as_uri())
    saved.get_by_role("slider", name="Trial", exact=True).fill("9")
    saved.get_by_role("button", name="Next trial").click()
    wait_for_colours(saved, get_model("mixture")(phi=0.4).expectations(simulated_task(NETWORK))["expectation"][10])
    assert len(drawn(saved, "network.lines")) > 100


def test_an_uploaded_network_of_a_thousand_traits_plays_and_its_names_stay_text(visit, tmp_path):
    rng = np.random.default_rng(0)
    words = [f"<b>{index}</b>" for index in range(1000)]
    network = Network("large", words, rng.integers(6, size=1000), rng.random((1000, 1000)) < 0.004)
    files = [tmp_path / "edges.csv", tmp_path / "traits.csv"]
    for table, file in zip(network.tables(), files, strict=True):
        table.to_csv(file, index=False)

    page = visit("trait_network")
    page.get_by_role("button", name="Load your own").click()
    page.get_by_label("Drop files here").set_input_files(files)
    page.get_by_role("button", name="Use these data").click()
    expect(page.get_by_text(f"Give {words[network.outdegree.argmax()]} feedback")).to_be_visible()
    expectations = get_model("mixture")().expectations(simulated_task(network))["expectation"]
    wait_for_colours(page, expectations[-1])
    page.get_by_role("slider", name="Trial", exact=True).fill("500")
    wait_for_colours(page, expectations[500])
    page.get_by_role("combobox", name="Speed").select_option("240")
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for_colours(page, expectations[-1])


def test_the_page_is_as_it_was_left_after_a_visit_to_another(visit):
    page = visit("trait_network?blank=true&model=backward&alpha_neg=1&trait=Calm")
    page.get_by_role("button", name="Give feedback 1").click()
    page.get_by_role("combobox", name="Model").select_option("Forward propagation")
    expectations = 4 - 3 / (1 + NETWORK.distances("forward")[NETWORK.index(["Calm"])[0]])
    wait_for_colours(page, expectations)
    page.get_by_role("link", name="Self-esteem").click()
    expect(page.get_by_text("Give Calm feedback")).to_be_hidden()
    page.get_by_role("link", name="Trait network").click()
    expect(page.get_by_text("Trial 1, Calm")).to_be_visible()
    wait_for_colours(page, expectations)
    page.mouse.click(*place_of(page, "Witty"))
    expect(page.get_by_text("Give Witty feedback")).to_be_visible()


def test_a_failed_download_says_so_and_keeps_the_stand_in(visit):
    page = visit("trait_network")
    page.get_by_role("button", name="Download published").click()
    expect(page.get_by_role("alert").filter(has_text="download")).to_be_visible()
    expect(page.get_by_text("3,078 edges")).to_be_visible()


def test_the_published_network_is_one_tap_away(start_server, published, new_page, painted):
    viewport = {"width": 820, "height": 1180}
    page = new_page(viewport=viewport, has_touch=True)
    page.goto(f"{start_server(downloads=published)}/trait_network")
    painted(page)
    page.get_by_role("button", name="Download published").tap()
    expect(page.get_by_text("148 traits, 3,140 edges, reciprocity 0.35")).to_be_visible()
    expect(page.get_by_text("Simulated · Published network")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
