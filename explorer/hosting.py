"""`panel serve` on the installed pages, with settings that suit private data."""

import sys

from sociometer.assets import ASSETS
from sociometer.explorer.job_queue import QUEUE
from sociometer.explorer.pages import PAGES
from sociometer.explorer.templates import FOLDER

NOTICE = FOLDER / "notice.html"

# A tab that has been gone this long loses its data and its jobs. A brief loss of the connection does not.
SESSION_GRACE_MS = 15_000
SESSION_CHECK_MS = 2_000


def host(options: list[str]) -> None:
    """Serve until Ctrl-C. `options` are those of `panel serve`, and override ours."""
    from panel.command import main

    ours = {
        "--index": "home",
        "--address": "127.0.0.1",
        "--unused-session-lifetime": SESSION_GRACE_MS,
        "--check-unused-sessions": SESSION_CHECK_MS,
        "--basic-login-template": NOTICE,  # Panel's own asks a CDN for its logo
        "--logout-template": NOTICE,
    }
    apps = [str(ASSETS.parent / "apps" / f"{key}.py") for key in PAGES]
    sys.argv = ["panel", "serve", *apps, *(f"{name}={value}" for name, value in ours.items()), *options]
    try:
        main()
    finally:
        QUEUE.stop(timeout=2)
