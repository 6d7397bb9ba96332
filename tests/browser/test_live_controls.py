"""The live controls in a layout of a user's own, added after the page has loaded."""

import struct
import sys
from xml.etree import ElementTree

from playwright.sync_api import expect

APP = """
import holoviews as hv
import panel as pn

from sociometer.explorer import theme

layout = pn.Column(sizing_mode="stretch_width")


def build(event):
    from sociometer.explorer import ApprovalView, ParameterSliders, Player
    from sociometer.explorer.controls.export import plot_card

    player = Player(trial=0, speed=1)
    long, short = (ApprovalView(plots=["esteem"], player=player, height=150) for _ in range(2))
    long.stream("30:1")
    short.stream("10:0")
    curves = [hv.Curve([1, 3, 2]).opts(**theme.plot_options(120, xlabel=name)) for name in ("left", "right")]
    layout[:] = [
        player,
        pn.widgets.Button(label="Jump", on_click=lambda _: player.seek(20)),
        pn.widgets.Button(label="Run", on_click=lambda _: player.play(5)),
        pn.widgets.Button(label="Forget", on_click=lambda _: long.model.param.update(zeta=0.123)),
        pn.pane.Str(pn.bind("Python has {}".format, player.param.trial)),
        ParameterSliders(long.model, only=["zeta"]),
        long,
        short,
        plot_card(hv.render(hv.Layout(curves)), "<b>summary</b>", title="Two"),
        plot_card(hv.render(curves[0]), "One curve", title="One"),
    ]


layout.append(pn.widgets.Button(label="Build", on_click=build))
layout.servable()
"""


def test_python_and_the_browser_drive_one_player_and_cards_download(start_server, new_page, painted, tmp_path):
    (tmp_path / "own.py").write_text(APP, encoding="utf-8")
    command = [sys.executable, "-m", "panel", "serve", tmp_path / "own.py", "--address", "127.0.0.1", "--port", "0"]
    server = start_server(command=command)
    page = new_page(device_scale_factor=2)
    page.goto(f"{server}/own")
    painted(page)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    press("Build")
    expect(page.get_by_text("Trial 0 of 30")).to_be_visible()
    press("Next trial")
    expect(page.get_by_text("Python has 1")).to_be_visible()
    press("Jump")
    expect(page.locator("p.line")).to_contain_text(["Trial 20: Group 1 approved", "Trial 10: Group 1 disapproved"])
    press("Forget")
    expect(page.get_by_role("spinbutton")).to_have_value("0.123")
    press("Run")
    press("Pause")
    trial = page.get_by_role("slider", name="Trial").input_value()
    expect(page.get_by_text(f"Python has {trial}")).to_be_visible()
    assert 5 <= int(trial) < 20

    expect(page.get_by_text("<b>summary</b>")).to_be_visible()
    with page.expect_download() as svg:
        press("Download Two as SVG")
    assert {"Two", "left", "right"} <= set(ElementTree.parse(svg.value.path()).getroot().itertext())
    with page.expect_download() as png:
        press("Download Two as PNG")
    width, height = struct.unpack(">II", png.value.path().read_bytes()[16:24])
    assert png.value.suggested_filename == "two.png" and width > 2 * 1200 and height >= 2 * 120
