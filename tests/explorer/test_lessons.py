"""Lesson files as teachers write them, and the page that plays them."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from sociometer.explorer import Home, Lessons
from sociometer.explorer.pages import PAGES
from sociometer.explorer.pages.home import words
from sociometer.explorer.pages.lessons.bench import Bench
from sociometer.explorer.pages.lessons.feedback import MAX_TRIALS
from sociometer.explorer.pages.lessons.lesson import MAX_BYTES, SHIPPED, read_lesson, shipped
from sociometer.explorer.pages.lessons.prose import to_html
from sociometer.models import InputError, all_models

GUIDE = (Path(__file__).parents[2] / "docs" / "teachers.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```markdown\n(.*?)```", GUIDE, re.DOTALL)[1]
TEXT = EXAMPLE.split("+++\n")[2]


def lesson_with(settings):
    return read_lesson("mine.md", f"+++\n{settings}\n+++\n{TEXT}".encode())


def built(**settings):
    page = Lessons(**settings)
    page.layout  # noqa: B018
    return page


def upload(page, data):
    page.contents._handle_msg({"name": "mine.md", "base64": base64.b64encode(data).decode()})


def test_the_guides_example_does_what_it_says():
    lesson = read_lesson("mine.md", EXAMPLE.encode())
    case = lesson.experiment.learners[0]

    def left_after_ten(**dials):
        esteem = case.at(**dials).run(case.person)["self_esteem"]
        return (esteem[4] - esteem[15]) / (esteem[4] - esteem[5])

    assert lesson.choices[lesson.correct] == "Almost none" and abs(left_after_ten()) < 0.1
    assert left_after_ten(gamma=0.95) > 0.5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_editors_save_them(encoding, newline):
    text = "\n" + EXAMPLE.replace("# How", "# Zoë: How").replace("[x]", "[X]").replace("## Run", "## RUN ")
    lesson = read_lesson("mine.txt", text.replace("\n", newline).encode(encoding))
    assert lesson.title.startswith("Zoë: How") and list(lesson.sections) == ["Predict", "Run", "Explain", "Equations"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "need a model"),
        ("model = belief", "line 2"),
        ("model = “belief”", "straight quotes"),
        ('model = "beleif"', "no model beleif"),
        ('model = "belief"\nslider = ["w"]', "Did you mean sliders"),
        ('model = "belief"\nsliders = "w"', "sliders must be a list"),
        ('model = "belief"\nsliders = ["zeat"]', "Did you mean zeta"),
        ('model = "belief"\nsliders = ["w", "m", "B"]', "at most 2 sliders"),
        ('model = "belief"\nvalues = { zeta = 2 }', "zeta must be a number from 0 to 0.999"),
        ('model = "belief"\nvalues = { zeta = "high" }', "zeta must be a number"),
        ('model = "belief"\nvalues = { zeta = nan }', "zeta must be a number"),
        ('model = "belief"\nvalues = { self = 1 }', "no belief parameter “self”"),
        ('model = "belief"\nplots = ["network"]', "no plot “network”"),
        ('model = "belief"\nspeed = 0', "speed must be"),
        ('model = "belief"\nfeedback = ["yes no"]', "“yes no” cannot be read"),
        ('model = "belief"\nfeedback = ["0 x +"]', "“0 x +” cannot be read"),
        ('model = "belief"\nfeedback = "++-"', 'feedback = ["++-"]'),
        ('model = "belief"\nfeedback = ["999999999 x +"]', "more than 1,000 trials"),
        ('model = "belief"\nfeedback = "999999999:0.5"', "more than 1,000 trials"),
        ('model = "belief"\nfit = true', "two views with different models"),
        ('model = "belief"\ntrait = "Witty"', "does not apply"),
        ('model = "belief"\n[[view]]\nspeed = 3', "Move speed above"),
        ('model = "belief"\n[[view]]\n[[view]]\n[[view]]', "at most two views"),
        ('model = "belief"\n[[view]]\nmodel = "mixture"', "another task"),
        ('model = "belief"\nsliders = ["w"]\n[[view]]\nvalues = { w = 1 }', "would move nothing"),
        ('model = "mixture"\nfeedback = ["Wity 7"]', "Witty"),
        ('model = "mixture"\nfeedback = ["Witty 9"]', "marks from 1 to 7"),
        ('model = "mixture"\ntrait = "Wity"', "Witty"),
        ('model = "mixture"\nnetwork = "networks/mine"', "network must be"),
        ('model = "mixture"\nnetwork = "published"', "fetch"),
    ],
)
def test_faulty_settings_are_named(settings, message):
    with pytest.raises(InputError, match=f"^mine.md: .*{re.escape(message)}"):
        lesson_with(settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("+++\n", "", "between two lines"),
        ("# How", "How", "must start with a title"),
        ("## Run", "## Rum", "Did you mean Run"),
        ("## Run", "## Explain", "comes twice"),
        ("## Explain", "", "“## Explain” is missing"),
        ("[x]", "[ ]", "mark the one right"),
        ("[ ]", "[x]", "mark the one right"),
        (r"\gamma", r"\gamm", r"unknown command, \gamm"),
        (r"\gamma", r"\left(", "cannot be read"),
        (r"\gamma", r"\def\g{\gamma} \g", "cannot define commands"),
        ("## Run", "## Run\n" + "x" * MAX_BYTES, "at most 30 kB"),
    ],
    ids=range(11),
)
def test_faulty_text_is_named(old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_lesson("mine.md", EXAMPLE.replace(old, new).encode())


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.sampled_from([*SHIPPED]), st.integers(0, 3000), st.integers(0, 12), st.text('+-.[]{}"$\\#=x 09\n', max_size=4)
)
def test_a_slip_of_the_hand_gives_a_lesson_or_a_message(key, place, cut, typed):
    text = shipped(key).source.decode("utf-8")
    place = place % 300 if cut % 2 else place  # half of the slips fall in the settings
    try:
        lesson = read_lesson("mine.md", (text[:place] + typed + text[place + cut :]).encode())
    except InputError as error:
        assert str(error).startswith("mine.md: ")
    else:
        assert lesson.correct < len(lesson.choices) and all(len(c.person.trials) for c in lesson.experiment.learners)


def test_prose_runs_nothing_and_fetches_nothing():
    html = to_html(
        "<img src=x onerror=f()> ![a](http://example.org/a.png) [b](javascript:f()) [c](https://example.org)\n\n"
        r"$\text{<img src=x onerror=f()>}$ $\href{javascript:f()}{x}$ costs $5 or $10"
    )
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("img, script, [onerror], [style], math [href]") and "javascript" not in str(page.select("a"))
    assert len(page.select("math")) == 2 and "$5 or $10" in page.text and "<img src=x" in page.text


def test_written_feedback_is_given_exactly():
    settings = 'model = "belief"\nfeedback = ["2 x Old friends + -", "Critics .−", "Old friends +"]'
    person = lesson_with(settings).experiment.learners[0].person
    assert person.groups == ("Old friends", "Critics") and list(person.trials["group"]) == [0, 0, 0, 0, 1, 1, 0]
    np.testing.assert_array_equal(person.trials["feedback"], [1, 0, 1, 0, np.nan, 0, 1])
    table = lesson_with('model = "base"\nfeedback = ["2 x clear-headed 7 1"]').experiment.learners[0].person.table()
    assert list(table["trait"]) == ["Clear-headed"] * 4 and list(table["feedback"]) == [7, 1, 7, 1]


@pytest.mark.parametrize("model", all_models(), ids=lambda model: model.key)
def test_any_model_can_be_a_lesson(model):
    name, parameter = list(model.parameters().items())[-1]
    bench = Bench(lesson_with(f'model = "{model.key}"\nsliders = ["{name}"]').experiment)
    before = bench.views[0].stage.packed
    bench.dials.param.update({name: parameter.plausible[1]})
    assert getattr(bench.views[0].model, name) == parameter.plausible[1]
    assert bench.views[0].stage.packed != before or name in ("sigma", "w3")  # these need `ratings`


def test_the_longest_run_saves_in_under_3_mb():
    phases = f"{MAX_TRIALS}:0.9,0.8,0.7,0.5,0.3,0.2,0.1"
    plots = '["esteem", "feedback", "prediction", "response", "beliefs"]'
    settings = f'model = "belief"\nfeedback = "{phases}"\nplots = {plots}\nratings = true\n[[view]]\n[[view]]'
    lesson = lesson_with(settings)
    assert len(Bench(lesson.experiment).html(lesson).encode()) < 3_000_000


def test_sliders_leave_held_values_and_other_visitors_alone():
    page, other = built(lesson="brittle"), built(lesson="brittle")
    page.bench.dials.param.update(zeta=0.8, B=1)
    assert [(view.model.zeta, view.model.B) for view in page.bench.views] == [(0.95, 1), (0.8, 1)]
    assert [(view.model.zeta, view.model.B) for view in other.bench.views] == [(0.95, 8), (0.4, 8)]
    page.bench.start()
    assert [view.model.values() for view in page.bench.views] == [view.model.values() for view in other.bench.views]


def test_the_first_run_is_pinned_once_a_slider_moves():
    bench = built(lesson="speedometer").bench
    assert bench.views[0].pinned is None
    bench.dials.lam = 0.3
    assert (bench.views[0].pinned.lam, bench.views[0].model.lam) == (0.03, 0.3)
    bench.start()
    assert bench.views[0].pinned is None


def test_a_contest_shows_one_person_under_both_fits():
    bench = built(lesson="two-accounts").bench
    bench.contest.play()
    first, second = bench.views
    assert first.person is second.person and first.observed and "1 with 192 trials" in bench.contest.tally
    better = next(view for view in bench.views if "(better)" in view.title)
    assert f"picks {better.title.split(',')[0]}" in bench.contest.verdict
    for view in bench.views:
        trace = view.trace()
        log_likelihood, n = trace.filter(like="log_p").sum().sum(), trace.filter(like="log_p").count().sum()
        assert f"BIC {9 * np.log(n) - 2 * log_likelihood:.0f}" in view.title
    bench.start()
    assert [view.title for view in bench.views] == ["Beliefs (simulated)", "Associations (simulated)"]
    assert not first.observed


def test_an_own_file_opens_and_a_faulty_one_loses_nothing(tmp_path):
    page = built()
    upload(page, EXAMPLE.encode())
    assert page.guide.text["title"].startswith("How long") and page.contents.value == "your-lesson"
    bench = page.bench
    upload(page, b"PK\x03\x04\xff\x00")
    assert page.bench is bench and "plain text" in page.contents.problem
    assert "your-lesson" not in built().contents.labels

    path = tmp_path / "mine.md"
    path.write_text(EXAMPLE, encoding="utf-8")
    assert built(lesson=path).guide.text == page.guide.text
    with pytest.raises(InputError, match="cannot be opened"):
        built(lesson=tmp_path / "absent.md")


def test_a_visitor_cannot_name_a_path(tmp_path):
    path = tmp_path / "mine.md"
    path.write_text(EXAMPLE, encoding="utf-8")
    page = Lessons()
    page.workspace.query = {"lesson": str(path)}
    page.layout  # noqa: B018
    page.contents.labels = {str(path): "Mine"}  # as a browser can set it
    for key in (str(path), "your-lesson"):
        page.contents._handle_msg({"key": key})
    assert page.guide.text["title"] == shipped("beliefs").title and "not here" in page.contents.problem


def test_home_leads_to_every_page():
    assert {link["page"] for card in words()["card"] for link in card["links"]} == PAGES.keys() - {"home"}
    home = Home()
    light = home.layout.pictures
    home.workspace.dark = True
    assert len({*light, *home.layout.pictures}) == 6 and sum(map(len, light)) < 150_000
