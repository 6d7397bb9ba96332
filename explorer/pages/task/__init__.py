"""The page on which a visitor does the approval task."""

from sociometer.explorer.pages.task.page import Task

__all__ = ["Task"]
