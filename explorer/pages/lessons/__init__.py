"""Short lessons: predict, run, and read why."""

from sociometer.explorer.pages.lessons.page import Lessons

__all__ = ["Lessons"]
