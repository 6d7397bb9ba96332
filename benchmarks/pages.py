"""The pages in Chromium: their first paint, and what people do on them with a study loaded."""

import subprocess

import inputs
import numpy as np
from browsing import FIRST_SCREEN, action_cost, chromium, opening_cost, watched_tab
from measuring import HERE, SOCIOMETER, panel_serve, row, serve, table

from sociometer.explorer.pages import PAGES

VISITS = 3


def explorer(*arguments):
    return serve([*SOCIOMETER, "open", "--no-browser", *arguments], stderr=subprocess.DEVNULL)


def first_paint():
    """Pages take turns with the baseline, so that a slow spell of the machine falls on both."""
    with chromium() as browser, explorer() as ours, panel_serve(HERE / "baselines" / "empty_page.py") as theirs:

        def visit(key, address, server):
            with watched_tab(browser) as page:
                whole = opening_cost(page, server, f"{address}/{key}").seconds
                return page.evaluate(FIRST_SCREEN), whole

        places = {"Material page, one empty plot": ("empty_page", *theirs)}
        places |= {entry.title: (key, *ours) for key, entry in PAGES.items()}
        rounds = [[visit(*place) for place in places.values()] for _ in range(1 + VISITS)]
    later = np.median(rounds[1:], axis=0)
    table("Page", "First paint, s", "Ratio", "Last drawing, s", "Ratio", "Last drawing, the server's first visit, s")
    for title, (_, first), usual in zip(places, rounds[0], later, strict=True):
        ratios = usual / later[0]
        row(title, *(f"{figure:.2f}" for figure in (usual[0], ratios[0], usual[1], ratios[1], first)))


def click(role, name):
    return lambda page: page.get_by_role(role, name=name, exact=True).first.click()


def choose(menu, index):
    return lambda page: page.get_by_role("combobox", name=menu, exact=True).first.select_option(index=index)


# In this order, in one tab, which starts on Participants.
ACTIONS = {
    "approval": {
        "Participants: switch participant": choose("Participant A", 2),
        "Participants: switch model": choose("Model A", 1),
        "Go to Self-esteem": click("link", "Self-esteem"),
        "Self-esteem: switch participant": choose("Participant", 2),
        "Self-esteem: switch model": choose("Model", 3),
        "Go to Study, which compares the models": click("link", "Study"),
        "Study: parameters": click("tab", "Parameters"),
        "Study: groups and scores": click("tab", "Groups and scores"),
        "Study: one person's intervals": click("tab", "Uncertainty"),
        "Study: recovery": click("tab", "Recovery"),
        "Study: report": click("tab", "Report"),
        "Go to Clinic, which fits and samples": click("link", "Clinic"),
    },
    "traits": {
        "Participants: switch participant": choose("Participant A", 2),
        "Go to Trait network": click("link", "Trait network"),
        "Trait network: switch participant": choose("Participant", 2),
        "Trait network: switch model": choose("Model", 1),
        "Go to Study": click("link", "Study"),
        "Study: trait analysis": click("tab", "Trait analysis"),
        "Study: fMRI regressors": click("tab", "fMRI"),
    },
}


def visit_costs(browser, family, people):
    folder = inputs.study(family, people)
    files = [folder / "trials.csv", "--fits", folder / "fits.csv", "--people", folder / "people.csv"]
    network = ["--network=stand-in"] if family == "traits" else []
    with explorer(*files, *network) as (address, server), watched_tab(browser) as page:
        opened = opening_cost(page, server, f"{address}/participants")
        return [opened, *(action_cost(page, server, action) for action in ACTIONS[family].values())]


def actions():
    """Each size has a server of its own, so every figure includes the imports that its action needs."""
    with chromium() as browser:
        for family, sizes in inputs.PEOPLE.items():
            columns = [visit_costs(browser, family, people) for people in sizes]
            table(f"With {family} data", *(f"{people} people" for people in sizes))
            for cells in zip(["Open Participants", *ACTIONS[family]], *columns, strict=True):
                row(*cells)
