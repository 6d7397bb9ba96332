import numpy as np
import pytest

from sociometer.explorer.controls.select import Select
from sociometer.explorer.controls.sliders import ParameterSliders
from sociometer.models import all_models, get_model


@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_every_parameter_has_a_named_slider_that_spans_its_range(model):
    specs = ParameterSliders(model()).specs
    assert [spec["name"] for spec in specs] == list(model.parameters())
    for spec in specs:
        assert spec["label"] and spec["symbol"] and spec["help"]
        assert len(spec["stops"]) > 80 and (np.diff(spec["stops"]) > 0).all()
        assert (spec["stops"][0], spec["stops"][-1]) == model.parameters()[spec["name"]].softbounds


def test_only_unfolds_the_chosen_sliders_and_without_hides_them():
    sliders = ParameterSliders(get_model("belief")(), only=["p_max", "zeta"])
    assert [(spec["name"], spec["primary"]) for spec in sliders.specs] == [("p_max", True), ("zeta", True)]
    sliders.without = ["p_max"]
    assert [spec["name"] for spec in sliders.specs] == ["zeta"]


def test_sliders_follow_the_current_model_and_not_an_earlier_one():
    first, second = get_model("belief")(), get_model("associative")()
    sliders = ParameterSliders(first)
    first.zeta = 0.3
    assert sliders.state["values"]["zeta"] == 0.3
    sliders.model = second
    first.zeta, second.gamma = 0.4, 0.2
    assert sliders.state["values"] == second.values()
    assert not first.param.watchers.get("zeta", {}).get("value")


@pytest.mark.parametrize(
    ("moved", "expected"),
    [({"p_min": 0.9}, (0.9, 0.9)), ({"p_max": 0.1}, (0.1, 0.1)), ({"p_max": 7, "gone": 1}, (0.25, 0.99))],
)
def test_a_move_leaves_the_model_valid(moved, expected):
    model = get_model("belief")()
    sliders = ParameterSliders(model)
    sliders._handle_msg({"values": moved, "serial": 5})
    assert (model.p_min, model.p_max) == expected
    assert sliders.state == {"values": model.values(), "serial": 5}


def test_a_move_is_answered_even_if_drawing_fails():
    model = get_model("belief")()
    sliders = ParameterSliders(model)
    model.param.watch(lambda event: 1 / 0, "zeta")
    with pytest.raises(ZeroDivisionError):
        sliders._handle_msg({"values": {"zeta": 0.1}, "serial": 9})
    assert sliders.state["serial"] == 9


def test_a_menu_keeps_its_value_among_its_options():
    menu = Select(options={"Seven": 7, "007": "007"}, value="007")
    assert (menu.labels, menu.index) == (["Seven", "007"], 1)
    menu._handle_msg("Seven")
    assert (menu.value, menu.index) == (7, 0)
    menu.options = ["a", "b"]
    menu._handle_msg("007")
    assert menu.value == "a"
