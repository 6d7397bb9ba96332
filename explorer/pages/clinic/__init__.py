"""The page about one person at a time."""

from sociometer.explorer.pages.clinic.page import Clinic

__all__ = ["Clinic"]
