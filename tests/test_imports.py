"""Imports run one way: apps → explorer → models."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DRAWING = ("panel", "panel_material_ui", "bokeh", "holoviews")
LAYERS = ("controls", "plots", "live", "report", "pages", "cli")  # each may use those before it
FORBIDDEN = {
    "models": (*DRAWING, "sociometer.explorer", "sociometer.apps"),
    "explorer": ("sociometer.apps",),
    "models/approval": ("sociometer.models.traits", "sociometer.models.fitting", "sociometer.models.accounts"),
    "models/traits": ("sociometer.models.approval", "sociometer.models.accounts"),
    "models/fitting": ("sociometer.models.approval", "sociometer.models.traits", "sociometer.models.accounts"),
    **{
        f"explorer/{layer}": tuple(f"sociometer.explorer.{later}" for later in LAYERS[place + 1 :])
        for place, layer in enumerate(LAYERS[:-1])
    },
    "apps": ("sociometer.models",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    found = [(path.relative_to(ROOT), name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
    assert found
    banned = tuple(f"{name}." for name in FORBIDDEN[folder])
    assert [(str(path), name) for path, name in found if f"{name}.".startswith(banned)] == []
