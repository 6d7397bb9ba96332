"""The Trait network page in a real browser: `python benchmarks/live_trait_network.py`.

The 148 traits are the published network once it has been fetched, and the stand-in until then.
"""

from live_harness import ROOT, App, compare, fastest

SLIDER = "Learning from good news"
HERE = ROOT / "benchmarks"

if __name__ == "__main__":
    # The page's own task would be over within the time measured, so it goes round twice.
    page = App(ROOT / "apps" / "trait_network.py", SLIDER, "length=296", fastest)
    baseline = App(HERE / "baselines" / "trait_network_pipe.py", SLIDER)
    large = App(HERE / "large_network_app.py", SLIDER, prepare=fastest)
    compare({"Trait network, 148 traits": (page, baseline), "Trait network, 1,000 traits": (large, None)})
