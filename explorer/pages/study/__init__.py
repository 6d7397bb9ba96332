"""The page for a whole study."""

from sociometer.explorer.pages.study.page import Study

__all__ = ["Study"]
