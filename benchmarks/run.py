"""Times every feature through every interface, and prints Markdown tables. See docs/performance.md."""

import argparse
import os
import platform
import sys
import time
from importlib import import_module

import psutil

# A section is a function in a module of this folder. Only the chosen ones are imported: few need JAX or a browser.
SECTIONS = {
    "cold": ("cold", "main"),
    "features": ("features", "main"),
    "models": ("every_model", "main"),
    "files": ("reading", "main"),
    "paint": ("pages", "first_paint"),
    "pages": ("pages", "actions"),
    "notebook": ("notebook_cells", "main"),
    "live": ("live", "main"),
    "classroom": ("classroom", "main"),
    "fitting": ("fitting", "main"),
    "mixed": ("mixed_models", "main"),
    "memory": ("cold", "largest_study"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}. Default: all.")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has bytecode
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    memory = psutil.virtual_memory().total / 1e9
    print(f"{os.cpu_count()} cores, {memory:.0f} GB, {platform.platform()}, Python {platform.python_version()}")
    for name in chosen:
        print(f"\n## {name}")
        began, (module, function) = time.monotonic(), SECTIONS[name]
        getattr(import_module(module), function)()
        print(f"\nThis section took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
