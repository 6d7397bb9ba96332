import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sociometer import assets, models

RUN = """
from sociometer.models import loop, simulate
simulate("associative", trials=4)
print(loop.__file__, sum(loop.begin.stats.cache_hits.values()), sep="\\n")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the user's cache folder cannot be moved there")
def test_compiled_code_is_cached_in_the_user_s_folder(tmp_path):
    for package in (models, assets):
        source = Path(package.__file__).parent
        shutil.copytree(source, tmp_path / "sociometer" / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "sociometer" / "__init__.py").touch()
    for marker in list(tmp_path.rglob("__init__.py")):
        (marker.parent / "__pycache__").touch()  # a file in the folder's place stops root too, as permissions would not
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home"), "NUMBA_CACHE_DIR": ""}
    for hits in ("0", "1"):
        printed = subprocess.check_output([sys.executable, "-c", RUN], cwd=tmp_path, env=os.environ | home, text=True)
        assert printed.splitlines() == [str(tmp_path / "sociometer" / "models" / "loop.py"), hits]
