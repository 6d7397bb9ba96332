"""The Participants page: people side by side."""

from sociometer.explorer.pages.participants.page import Participants

__all__ = ["Participants"]
