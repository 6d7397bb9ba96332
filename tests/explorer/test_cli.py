import io
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest

from sociometer import models
from sociometer.explorer import cli
from sociometer.explorer.cli import terminal, with_default_command


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def table(self):
        assert self.code == 0, self.err
        return pd.read_csv(io.StringIO(self.out), dtype={"participant": str})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
    models.simulate("belief", participants=2, trials=48).to_csv("trials.csv", index=False)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["sociometer", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            cli.run()
        return Result(stopped.value.code, *capsys.readouterr())

    return command


def test_simulate_is_the_library_s(run):
    table = run("simulate --model belief --set w=20 --scenario 10:0.9,0.1 --participants 2 --seed 3").table
    expected = models.simulate("belief", {"w": 20}, scenario="10:0.9,0.1", participants=2, seed=3)
    assert table["rating"].tolist() == pytest.approx(expected["rating"].tolist(), nan_ok=True)


def test_a_study_from_fit_to_comparison(run):
    assert run("fit trials.csv --model belief --model associative --jobs 1 -o fits.xlsx").out == ""
    assert len(run("trace trials.csv --fits fits.xlsx").table) == 2 * 2 * 48
    assert set(run("trace trials.csv --fits fits.xlsx --model belief").table["model"]) == {"belief"}
    assert run("compare fits.xlsx --by aic").table["best_for"].sum() == 2
    run("held-out trials.csv --model belief --model associative -o held.csv")
    assert run("compare held.csv --by held_out").table["best_for"].sum() == 2
    assert len(run("recover --model belief --participants 4 --trials 48").table) == 4


def test_pooling_and_draws(run):
    run("simulate --model associative --participants 5 --trials 48 --vary -o five.csv")
    result = run("fit five.csv --model associative --pool")
    assert result.table["pooled"].all()
    assert "sigma" in result.err
    fits = run("fit trials.csv --model associative --draws draws.csv").table
    assert (fits["w0_low"] < fits["w0_high"]).all()
    assert set(pd.read_csv("draws.csv")["participant"]) == {"sim001", "sim002"}


def test_the_reading_options_reach_the_reader(run):
    trials = pd.read_csv("trials.csv")
    theirs = trials.assign(feedback=2 - trials["feedback"], rating=(100 * trials["rating"]).round())
    theirs.rename(columns={"rating": "slider.response"}).to_csv("theirs.csv", index=False)
    fits = run("fit theirs.csv --column rating=slider.response --scale 0 100 --approval 1 --groups 1,2,3,4").table
    clean = run("fit trials.csv --groups 1,2,3,4").table
    assert fits["log_likelihood"].tolist() == pytest.approx(clean["log_likelihood"].tolist())


def test_the_trait_commands(run, tmp_path):
    assert "model-labelled" in run("simulate --model mixture --participants 4 --trials 40 --noise 1 -o t.csv").err
    assert run("fit t.csv").code == 1  # a user's file is never put on the stand-in unasked
    assert run("fit t.csv --network stand-in -o f.csv").code == 0
    assert run("analyse t.csv --fits f.csv -o results").code == 0
    assert {"findings.csv", "plots.html"} <= {path.name for path in (tmp_path / "results").iterdir()}
    assert "onset" in run("regressors t.csv --fits f.csv -o designs").err
    trials = pd.read_csv("t.csv")
    trials.assign(rating_onset=10 * trials["trial"], feedback_onset=10 * trials["trial"] + 5).to_csv("timed.csv")
    assert run("regressors timed.csv --fits f.csv --design pe -o designs").code == 0
    assert len(list((tmp_path / "designs").rglob("sub-*_events.tsv"))) == 4


def test_a_network_is_built_from_nominations(run, tmp_path):
    (tmp_path / "named.csv").write_text("rater,trait,depends_on\n1,Kind,Warm\n2,Kind,Warm\n3,Kind,Fair\n", "utf-8")
    assert run("network named.csv --threshold 0.5 -o net").code == 0
    assert pd.read_csv("net/edges.csv").to_numpy().tolist() == [["Warm", "Kind"]]


def test_a_report_is_about_the_person_named(run, tmp_path):
    assert run("report trials.csv --participant sim002 --model associative -o one.html").code == 0
    text = (tmp_path / "one.html").read_text(encoding="utf-8")
    assert "sim002" in text
    assert "sim001" not in text


def test_data_are_listed_and_fetched(run, mirror):
    assert not run("data list").table["fetched"].any()
    assert "not a self-esteem rating" in run("data fetch gagne-beliefs -o real").err
    assert len(pd.read_csv("real/people.csv")) == 66


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate --model nothing", "no model nothing"),
        ("simulate --model belief --set zeta=7", "zeta"),
        ("simulate --model belief --set zeta=high", "needs a number"),
        ("simulate --model belief --set zeta", "--set w=20"),
        ("simulate --model belief --set w=1 --set w=2", "two different values"),
        ("simulate --model belief --scenario nothing", "nothing"),
        ("fit absent.csv", "absent.csv"),
        ("absent.csv --no-browser", "absent.csv"),
        ("fit trials.csv --column rating=absent", "absent"),
        ("fit trials.csv -o trials.csv", "one of the inputs"),
        ("fit . -o trials.csv", "one of the inputs"),
        ("fit trials.csv --draws trials.csv", "one of the inputs"),
        ("fit trials.csv --draws x.csv -o x.csv", "same file"),
        ("fit trials.csv -o absent/fits.csv", "no folder"),
        ("report trials.csv -o trials.csv", "one of the inputs"),
        ("report trials.csv --participant sim001 --model belief --model associative -o r.html", "one model"),
        ("compare trials.csv", "model"),
        ("data fetch nothing", "no data set"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(run, tmp_path, line, words):
    before = (tmp_path / "trials.csv").read_bytes()
    code, out, err = run(line)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert words in err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("line", "command"),
    [("", "open"), ("--port 1", "open"), ("a.csv", "open"), ("some/folder", "open"), ("fit a", "fit"), ("fti", "fti")],
)
def test_the_explorer_is_the_default_command(line, command):
    assert with_default_command(line.split())[0] == command


def test_a_terminal_gets_every_column_as_plain_text(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    numbers = {f"parameter_{index}": [index + 0.5] for index in range(12)}
    terminal.show(pd.DataFrame({"participant": ["[b]x\x1b[2J"], "model": ["belief"], **numbers}), err=False)
    shown = capsys.readouterr().out
    assert all(name in shown for name in numbers)
    assert "[b]x" in shown and "\x1b[2J" not in shown
    assert max(map(len, shown.splitlines())) <= 60


def test_ctrl_c_keeps_the_people_who_were_finished(run, monkeypatch):
    models.simulate("belief", participants=60, trials=48).to_csv("many.csv", index=False)
    fit = models.fit

    def interrupted(*arguments, **options):
        return fit(
            *arguments, **options | {"progress": lambda done, total: done and signal.raise_signal(signal.SIGINT)}
        )

    monkeypatch.setattr(models, "fit", interrupted, raising=False)
    result = run("fit many.csv --jobs 1 -o fits.csv")
    assert result.code == 130
    assert "Stopped early" in result.err
    assert 1 <= pd.read_csv("fits.csv")["bic"].count() < 60


def test_a_dask_scheduler_gives_the_same_fits(run):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "processes": False, "dashboard_address": None, "n_workers": 1}
    with distributed.LocalCluster(**options) as cluster:
        there = run(f"fit trials.csv --scheduler {cluster.scheduler_address}")
        assert cluster.scheduler.n_tasks > 0
    assert there.out == run("fit trials.csv").out


def imported_by(*lines):
    script = (
        "import sys; from sociometer.explorer.cli import app\n"
        "for line in sys.argv[1:]: app(line.split(), standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    return set(subprocess.run([sys.executable, "-c", script, *lines], capture_output=True, check=True).stderr.split())


def test_help_and_computing_stay_light(run):
    assert not imported_by("--help", "fit --help") & {b"numpy", b"pandas", b"param", b"tornado"}
    computing = imported_by("models", "fit trials.csv -o f.csv", "trace trials.csv --fits f.csv", "compare f.csv")
    assert b"numba" in computing
    assert not computing & {b"panel", b"bokeh", b"holoviews"}


def test_scores_reach_associate_and_the_report_and_trials_reach_recover(run):
    run("simulate --model associative --participants 10 --trials 24 --vary -o ten.csv")
    run("fit ten.csv --model associative -o fits.csv")
    fits = pd.read_csv("fits.csv")
    fits[["participant"]].assign(mood=fits["w0"]).to_csv("people.csv", index=False)
    assert run("associate fits.csv --people people.csv").table.set_index("parameter")["rho"]["w0"] == pytest.approx(1)
    assert "--people" in run("associate fits.csv").err
    assert run("report ten.csv fits.csv people.csv -o study.html").code == 0
    assert "mood</th><td>Resting self-esteem" in Path("study.html").read_text(encoding="utf-8")
    assert run("recover --model associative --fits fits.csv --like ten.csv").table["n"].tolist() == fits["n"].tolist()
