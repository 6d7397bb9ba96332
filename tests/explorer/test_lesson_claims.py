"""Every claim that a lesson makes about a model, computed from that lesson's own settings.

`says` looks for a phrase that holds the computed number, so a test fails if either the model or the text changes.
"""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import beta

from sociometer.explorer.pages.lessons.contest import play_round
from sociometer.explorer.pages.lessons.feedback import approval_feedback, trait_feedback
from sociometer.explorer.pages.lessons.lesson import SHIPPED, shipped


class Reading:
    def __init__(self, key):
        self.lesson = shipped(key)
        self.experiment = self.lesson.experiment
        self.text = " ".join(self.lesson.source.decode("utf-8").replace("*", "").split())
        self.answer = self.lesson.choices[self.lesson.correct]

    def says(self, *phrases):
        for phrase in phrases:
            assert phrase in self.text

    def model(self, view=0, **dials):
        """A view's model, with the lesson's own sliders at values that they can reach."""
        for name, value in dials.items():
            low, high = self.experiment.model.parameters()[name].get_soft_bounds()
            assert name in self.experiment.sliders and low <= value <= high
        return self.experiment.learners[view].at(**dials)

    def run(self, view=0, person=None, **dials):
        """Each output, indexed by trial, with the start at 0."""
        run = self.model(view, **dials).run(person or self.experiment.learners[view].person)
        series = {name: np.append(first, run[name]) for name, first in run["start"].items()}
        if "self_alpha" in run:
            a, b = run["state"][:, :, 0].T
            series |= {"a": a, "b": b, "mean": a / (a + b)}
        return series

    def esteem(self, view=0, **dials):
        return self.run(view, **dials)["self_esteem"]

    def traits(self, **dials):
        return self.model(**dials).expectations(self.experiment.learners[0].person)["expectation"]


def percent(share):
    return f"{100 * share:.0f} %"


def fed(*lines):
    return approval_feedback(lines, 0)[0]


def test_no_lesson_goes_untested():
    for key in SHIPPED:
        assert f"test_{key.replace('-', '_')}" in globals()


def test_beliefs():
    lesson = Reading("beliefs")
    ada, ben = lesson.run(0), lesson.run(1)
    assert list(lesson.experiment.learners[0].person.trials["feedback"]) == [0] * 10
    assert ada["mean"][0] == pytest.approx(0.7) == ben["mean"][0]
    assert ada["mean"][-1] < ben["mean"][-1] and lesson.answer.startswith("Ada")

    def tally(run, trial):
        return f"{run['a'][trial]:.0f} out of {run['a'][trial] + run['b'][trial]:.0f}"

    lesson.says(
        f"with {tally(ada, 0).replace(' out', ' approvals out')}",
        f"make that {tally(ada, -1)}, so her expectation falls to {percent(ada['mean'][-1])}",
        f"which is still {percent(ben['mean'][-1])}",
        f"Give him 300 and he only slips to {percent(lesson.run(1, n0=300)['mean'][-1])}",
    )
    # The text leaves out the little forgetting that λ's lower bound keeps: one verdict in a hundred.
    lesson.says(f"from {tally(ben, 0)} to 70 out of 110")
    assert (ben["a"][-1], ben["a"][-1] + ben["b"][-1]) == pytest.approx((70, 110), rel=0.011)
    assert lesson.run(1, n0=10)["mean"] == pytest.approx(ada["mean"])

    runs = [lesson.run(1, n0=n0) for n0 in (5, 10, 30, 100, 300)]
    widths = [beta(run["a"][0], run["b"][0]).std() for run in runs]
    assert widths == pytest.approx([np.sqrt(0.7 * 0.3 / (run["a"][0] + run["b"][0] + 1)) for run in runs])
    assert np.all(np.diff(widths) < 0) and np.all(np.diff([run["mean"][-1] for run in runs]) > 0)

    gloomy = lesson.model(1)
    gloomy.param.update(p_max=0.3)
    a, b = gloomy.run(fed("10 x +"))["state"][:, :, 0].T
    assert a / (a + b) == pytest.approx(1 - ben["mean"])


def test_surprise():
    lesson = Reading("surprise")
    run, trials = lesson.run(), lesson.experiment.learners[0].person.trials
    esteem, told = run["self_esteem"], np.flatnonzero(~np.isnan(trials["feedback"]))
    assert [(t + 1, trials["group"][t], trials["feedback"][t]) for t in told] == [
        (10, 0, 1),
        (20, 1, 1),
        (30, 0, 0),
        (40, 1, 0),
    ]
    assert run["expectation"][[10, 20]] == pytest.approx([0.9, 0.1], abs=0.005)
    assert esteem[20] - esteem[19] > esteem[10] - esteem[9] > 0 and "critic" in lesson.answer
    lesson.says(
        f"She starts at {esteem[0]:.2f}",
        f"lifts Cleo from {esteem[9]:.2f} to {esteem[10]:.2f}. The critic’s lifts her to {esteem[20]:.2f}",
        f"drops her to {esteem[30]:.2f}, and from a critic only to {esteem[40]:.2f}",
        f"she reaches {lesson.esteem(p_max=0.99)[10]:.2f}",
        f"the critic’s surprise is {run['prediction_error'][20]:.2f} and not 0.90",
    )
    alike = lesson.esteem(p_min=0.9)
    assert alike[20] == pytest.approx(alike[10], abs=0.01)
    for trial in told + 1:
        assert np.all(np.diff(abs(esteem[trial : trial + 10] - 0.5)) < 0)

    # The surprises alone give the whole curve, by the equations as printed.
    model, evidence = lesson.model(), np.array([run["self_alpha"][0], run["self_beta"][0]])
    for error, level in zip(run["prediction_error"][1:], esteem[1:], strict=True):
        evidence = model.zeta * (evidence - 1) + 1 + model.w * np.maximum([error, -error], 0)
        assert evidence[0] / evidence.sum() == pytest.approx(level)


def settled(values):
    """The level at the end of a run, over a whole number of repeats of its feedback."""
    return values[-20:].mean()


def test_speedometer():
    lesson = Reading("speedometer")
    run, feedback = lesson.run(), lesson.experiment.learners[0].person.trials["feedback"]
    esteem = run["self_esteem"]
    assert (feedback[:40].mean(), feedback[40:].mean(), len(feedback[40:])) == (0.5, 0.8, 200)
    before, peak, after = esteem[21:41].mean(), esteem.max(), settled(esteem)
    assert before + 0.01 < after < before + (peak - before) / 4 and "most of the way" in lesson.answer
    assert 40 < esteem.argmax() < 80
    lesson.says(
        f"hovers around {before:.2f}",
        f"peaks at {peak:.2f}",
        f"he settles around {after:.2f}",
        f"expects {percent(settled(run['mean']))} and gets 80 %",
        f"{settled(lesson.esteem(lam=0.1)):.2f} at λ = 0.1, and {settled(lesson.esteem(lam=0.3)):.2f} at λ = 0.3",
    )
    # From where the learner starts, raising λ only raises the end of this run. Lowering it far enough does too.
    assert np.all(np.diff([settled(lesson.esteem(lam=lam)) for lam in np.geomspace(0.03, 0.6, 20)]) > 0)
    assert np.all(np.diff([settled(lesson.esteem(lam=lam)) for lam in np.geomspace(0.002, 0.02, 10)]) < 0)
    assert settled(lesson.run(lam=0.002)["mean"]) < 0.75


@pytest.mark.parametrize(("pattern", "rate"), [("++-++", 0.8), ("--+--", 0.2), ("+-", 0.5)])
def test_a_steady_environment_leaves_an_offset_that_grows_with_forgetting(pattern, rate):
    lesson, short = Reading("speedometer"), fed(pattern)
    steady, offsets = replace(short, trials=np.tile(short.trials, 10_000 // len(pattern))), []
    for lam in np.geomspace(0.002, 0.6, 12):
        run = lesson.run(person=steady, lam=lam)
        assert (settled(run["a"]), settled(run["b"])) == pytest.approx((1 + rate / lam, 1 + (1 - rate) / lam))
        assert settled(run["mean"]) == pytest.approx((rate + lam) / (1 + 2 * lam))
        assert settled(run["prediction_error"]) == pytest.approx(lam * (2 * rate - 1) / (1 + 2 * lam), abs=1e-8)
        offsets.append(settled(run["self_esteem"]) - 0.5)
    if rate == 0.5:
        assert offsets == pytest.approx([0] * 12, abs=1e-8)
    else:
        assert np.all(np.diff([0, *offsets]) * (rate - 0.5) > 0)


def test_brittle():
    lesson = Reading("brittle")
    eva, finn = lesson.run(0), lesson.run(1)
    assert list(lesson.experiment.learners[0].person.trials["feedback"][:21]) == [1] * 20 + [0]
    assert {name for name, value in lesson.model(0).values().items() if value != lesson.model(1).values()[name]} == {
        "zeta"
    }
    hers, his = eva["self_esteem"], finn["self_esteem"]
    assert his[21] < hers[21] and lesson.answer.startswith("Finn")
    assert hers[:21] == pytest.approx(his[:21], abs=0.005)
    assert f"{hers[20]:.2f}" == f"{his[20]:.2f}" == "1.00"
    assert eva["prediction_error"][21] == finn["prediction_error"][21]
    blow = -lesson.model().w * eva["prediction_error"][21]
    assert np.all((eva["prediction_error"][1:21] > 0) & (eva["prediction_error"][1:21] < 0.25))
    assert eva["self_alpha"][21] > eva["self_beta"][21] and blow > (finn["self_alpha"][21] + finn["self_beta"][21]) / 2
    plain = [lesson.esteem(view, B=1) for view in (0, 1)]
    lesson.says(
        f"Eva dips to {hers[21]:.2f}, and Finn plunges to {his[21]:.2f}",
        f"Three trials later he is back at {his[24]:.2f}",
        f"Without it Eva falls to {plain[0][21]:.2f}",
        rf"Eva’s $\alpha$ is {eva['self_alpha'][20]:.0f} and Finn’s is {finn['self_alpha'][20]:.0f}",
        f"The disapproval adds {blow:.0f} to",
    )
    assert lesson.esteem(1, zeta=0.8).min() > 0.9
    assert plain[1][-1] > plain[1][20] - 0.01 and plain[0][-1] < plain[0][20] - 0.05
    odds = (lesson.model().B * finn["self_alpha"] / finn["self_beta"]) ** lesson.model().m
    assert his == pytest.approx(odds / (1 + odds))


def test_two_accounts():
    lesson = Reading("two-accounts")
    full, short = ([play_round(lesson.experiment, n, trials) for n in range(1, 101)] for trials in (192, 48))
    right, right_short = (sum(each.winner == each.maker for each in rounds) for rounds in (full, short))
    assert 40 <= sum(each.maker for each in full) <= 60
    # A near tie may fall either way on another machine, so the text gives round figures.
    assert right >= 95 and 55 <= right_short <= 65 and lesson.answer.startswith("Yes")
    lesson.says("names the maker of at least 95", "gets about 60 right")

    curves = [[model.run(each.person)["self_esteem"] for model in each.fitted] for each in full]
    alike = [np.corrcoef(*pair)[0, 1] for pair in curves]
    assert np.median(alike) > 0.9 and min(alike) > 0.7
    assert [len(model.free(full[0].person)) for model in full[0].fitted] == [9, 9]


def test_where_the_two_accounts_differ():
    lesson = Reading("two-accounts")
    (belief, association), person = (lesson.model(0), lesson.model(1)), lesson.experiment.learners[0].person
    run = association.run(person)
    nudges = run["mood"][1:] - association.gamma * run["mood"][:-1]
    assert nudges == pytest.approx(association.w1 * run["prediction_error"][1:])
    assert np.ptp(association.latent_quantile(run, 0.95) - association.latent_quantile(run, 0.05)) < 1e-12

    # The same belief about the self, resting on more and more evidence, meets the same surprise.
    evidence = np.array([2, 4, 8, 16, 32])
    firm = {"self_alpha": evidence, "self_beta": evidence}
    moves = belief.self_esteem(firm | {"self_alpha": evidence + belief.w / 2}) - belief.self_esteem(firm)
    assert np.all(np.diff(moves) < 0) and np.all(np.diff(np.ptp(belief.band(firm), axis=0)) < 0)
    run = belief.run(person)
    widths = np.ptp(belief.band(run), axis=0)
    assert np.corrcoef(run["self_alpha"] + run["self_beta"], widths)[0, 1] < -0.3 and widths.max() > 2 * widths.min()
    draws = np.linspace(0.05, 0.95, 7)
    assert belief.response(draws) == pytest.approx(expit(belief.m * np.log(belief.B * draws / (1 - draws))))


def test_one_remark():
    lesson = Reading("one-remark")
    network = lesson.experiment.learners[0].person.network
    friendly, sociable, witty = network.index(["Friendly", "Sociable", "Witty"])
    assert network.adjacency[sociable, friendly] and network.adjacency[friendly, witty]
    before, after = lesson.traits()
    assert np.all(before == 4) and "model-labelled" in network.label
    assert after[sociable] > after[witty] > 4 and "<em>sociable</em> more" in lesson.answer
    links = network.distances("backward")[friendly]
    assert after - 4 == pytest.approx(lesson.model().alpha_pos * 3 / (1 + links))
    assert after[sociable] - 4 == pytest.approx((after[friendly] - 4) / 2)
    lesson.says(
        f"Friendly rises to {after[friendly]:.1f}",
        f"half as much of a lift, and rises to {after[sociable]:.1f}",
        f"detour of {links[witty]:.0f} links, and rises to {after[witty]:.1f}",
        f"moves {(after > 4).sum()} of the {len(after)} traits",
    )
    for rate in (0, 0.01, 0.2):
        assert lesson.traits(alpha_pos=rate)[1] - 4 == pytest.approx((after - 4) * rate / lesson.model().alpha_pos)


def test_good_news():
    lesson = Reading("good-news")
    model, person = lesson.model(), lesson.experiment.learners[0].person
    assert sorted(person.trials["feedback"]) == [2] * 74 + [6] * 74 and len(person.network.community_names) == 5
    typical = type(model)()  # the defaults are the published medians
    assert model.values() == typical.values()
    balance = (6 * model.alpha_pos + 2 * model.alpha_neg) / (model.alpha_pos + model.alpha_neg)
    end = lesson.traits()[-1].mean()
    assert round(end) == 5 and lesson.answer.startswith("Around 5")
    lesson.says(
        f"about {model.alpha_pos / model.alpha_neg:.1f} times as much",
        f"ends with an average of {end:.1f}",
        f"Near {balance:.1f}, big steps",
        f"to {model.alpha_pos}, to match",
        f"With equal rates he ends at {lesson.traits(alpha_neg=model.alpha_pos)[-1].mean():.1f}",
        f"leave him at {lesson.traits(alpha_neg=0.4)[-1].mean():.1f}",
    )
    longer = model.run(trait_feedback(["500 x any 2 6"], 0, person.network))["state"][:, 0].mean(axis=1)
    assert longer[300:].mean() == pytest.approx(balance, abs=0.15) and longer.max() < 5.5
