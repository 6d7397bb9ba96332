"""The Self-esteem page in a real browser: `python benchmarks/live_self_esteem.py`."""

from live_harness import ROOT, App, compare, fastest

SLIDER = "Memory for surprises"


def pair(trials):
    query = f"length={trials}"
    baseline = ROOT / "benchmarks" / "baselines" / "self_esteem_pipe.py"
    return App(ROOT / "apps" / "self_esteem.py", SLIDER, query, fastest), App(baseline, SLIDER, query)


if __name__ == "__main__":
    compare({f"Self-esteem, {trials:,} trials": pair(trials) for trials in (192, 2000)})
