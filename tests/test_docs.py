"""The manual's `python` and `sh` blocks run, page by page, and its links and tables are current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from sociometer import models

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.skipif(not shutil.which("sh"), reason="the examples need a POSIX shell")
@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    script = [
        code if language == "python" else f"__import__('subprocess').run(['sh', '-ec', {code!r}], check=True)\n"
        for language, code in blocks(page)
    ]
    (tmp_path / "examples.py").write_text("\n".join(script), encoding="utf-8")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "SOCIOMETER_DATA": str(tmp_path / "cache")}
    ran = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_tables_of_models_are_current():
    tables = runpy.run_path(str(ROOT / "docs" / "tables.py"))
    assert tables["PAGE"].read_text(encoding="utf-8") == tables["filled"](), "run python docs/tables.py"


def test_the_python_reference_names_every_export():
    reference = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in models.__all__ if not re.search(rf"`{name}\b", reference)] == []
