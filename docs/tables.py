"""Fills the tables in models.md from the models' declarations. Run it after changing a model."""

import re
from pathlib import Path

from sociometer.models import SCENARIOS, all_models

PAGE = Path(__file__).with_name("models.md")


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def span(ends):
    return f"{ends[0]:g} to {ends[1]:g}".replace("-", "−")


def filled():
    models = [model for model in all_models() if model.__module__.startswith("sociometer.")]
    parameters = {}
    for model in models:
        for name, p in model.parameters().items():
            redeclared = parameters.get(name, p).plausible != p.plausible
            parameters.setdefault(f"{name} in {model.key}" if redeclared else name, p)
    tables = {
        "scenarios": table(["Scenario", "Feedback"], [(f"`{k}`", s.description) for k, s in SCENARIOS.items()]),
        "models": table(
            ["Model", "What sets it apart", "Parameters"],
            [(f"`{m.key}`", m.__doc__.splitlines()[0], ", ".join(m.parameters())) for m in models],
        ),
        "parameters": table(
            ["Parameter", "On the slider", "Meaning", "Bounds", "Plausible"],
            [(n, f"{p.label} {p.symbol}", p.doc, span(p.bounds), span(p.plausible)) for n, p in parameters.items()],
        ),
    }
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda found: found[1] + tables[found[2]] + found[3], PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(filled(), encoding="utf-8")
